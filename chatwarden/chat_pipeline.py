"""The pipeline for chat: normalise, score, decide."""

import re
from collections.abc import Sequence

from .events import Event
from .german.detection import primary_tag
from .german.routing import ByLanguage
from .labels import LABELS, Label
from .policy import terms
from .policy.decision import Judgement, decide, judge
from .policy.rules import Policy, PolicyOf, Rules
from .policy.stance import refer, signals_of
from .scoring.scores import Scores
from .spans import heaviest, to_spans
from .text import Normalised, normalise
from .text.vocabulary import COMMON
from .verdicts import SEVERITY, Action, Decision, Signal, Verdict, subject_of

_LABEL_NAMES = tuple(map(str, LABELS))
# Swearing with no other word is aimed at nobody, though GameTox often labels it an insult.
_OUTBURST = re.compile(r"(?:(?:oh|ah|holy|shit|fuck|damn|crap|hell)\b\W*)+")
_NO_MATCHES: tuple[list[terms.Match], list[terms.Match]] = [], []


class ChatPipeline:
    def __init__(self, scorer: ByLanguage) -> None:
        self._scorer = scorer

    def judge(self, events: Sequence[Event], policy_of: PolicyOf) -> list[Verdict]:
        texts = [normalise(event.text) for event in events]
        policies = list(map(policy_of, events))
        rules = list(map(Policy.rules_for, policies, events))
        matches = [
            rule.terms.find(text.text) if rule.terms else _NO_MATCHES
            for text, rule in zip(texts, rules, strict=True)
        ]
        # An allowed term excuses only itself: what is left is scored on its own.
        remainders = {
            row: terms.without(texts[row].text, allowed)
            for row, (allowed, _) in enumerate(matches)
            if allowed
        }
        languages = [
            primary_tag(event.language) if event.language else rule.language
            for event, rule in zip(events, rules, strict=True)
        ]
        scores = self._scorer.score(
            [*(text.text for text in texts), *remainders.values()],
            languages + [languages[row] for row in remainders],
        )
        remainder_scores = dict(zip(remainders, scores[len(events) :], strict=True))
        return [
            self._verdict(
                event,
                texts[row],
                policies[row].version,
                rules[row],
                scores[row],
                remainder_scores.get(row),
                *matches[row],
            )
            for row, event in enumerate(events)
        ]

    def _verdict(
        self,
        event: Event,
        text: Normalised,
        policy_version: str,
        rules: Rules,
        scores: Scores,
        remainder: Scores | None,
        allowed: list[terms.Match],
        blocked: list[terms.Match],
    ) -> Verdict:
        counted, judgement = scores, judge(scores.classes, rules)
        if judgement.action is not Action.ALLOW and _OUTBURST.fullmatch(text.text):
            harmless = scores.classes[0]
            judgement = judge((harmless, 0, 1 - harmless, 0, 0, 0), rules)
        excuse: tuple[str, ...] = ()
        if remainder and not _is_threat_in_plain_words(judgement, text, allowed):
            excused = judge(remainder.classes, rules)
            if SEVERITY[excused.action] <= SEVERITY[judgement.action]:
                if excused.action != judgement.action:
                    excuse = (
                        f"The allowed term “{allowed[0].term}” was left out of the judgement.",
                    )
                counted, judgement = remainder, excused
        self_harm = scores.self_harm >= rules.self_harm and not rules.exempt
        blocked_terms = list(dict.fromkeys(match.term for match in blocked)) if blocked else ()
        signals = {"self_harm": Signal("yes" if self_harm else "no", scores.self_harm)}
        referral = None
        if scores.stance:
            signals |= signals_of(scores.stance)
            referral = refer(counted.stance or scores.stance, rules)
        action, reasons, effects = (
            Decision(Action.ALLOW)
            if rules.exempt
            else decide(
                event,
                judgement,
                self_harm=self_harm,
                blocked_terms=blocked_terms,
                referral=referral,
            )
        )
        score = round(1 - counted.classes[0], 4)
        weights: dict[int, float] = {}
        if score >= 0.5 or judgement.action is not Action.ALLOW or referral:
            weights = heaviest(counted.word_weights)
        for match in blocked:
            first, last = (text.text.count(" ", 0, place) for place in (match.start, match.end))
            weights.update(dict.fromkeys(range(first, last + 1), 1.0))
        return Verdict(
            *subject_of(event),
            action=action.value,
            label=_LABEL_NAMES[scores.classes.index(max(scores.classes))],
            score=1.0 if blocked else score,
            scores=dict(zip(_LABEL_NAMES, scores.classes, strict=True)),
            signals=signals,
            spans=to_spans(text, weights) if weights else (),
            reasons=reasons + excuse,
            effects=effects,
            model=scores.model,
            policy=policy_version,
        )


def _is_threat_in_plain_words(
    judgement: Judgement, text: Normalised, allowed: list[terms.Match]
) -> bool:
    """Threats are made of everyday words: allowing "kill" must not allow "kill yourself"."""
    return judgement.label is Label.THREAT and all(
        text.text[match.start : match.end] in COMMON for match in allowed
    )
