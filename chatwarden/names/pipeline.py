"""The pipeline for names: spell, score, decide."""

from collections.abc import Sequence

from ..events import Event
from ..policy.name_decision import Finding, FindingKind, decide_name
from ..policy.rules import Policy, PolicyOf, Rules
from ..scorers import NameScoring
from ..spans import merged
from ..verdicts import Decision, NameAction, Span, Verdict, subject_of
from .lexicon import Hit, Placement
from .scorer import NameScore
from .spelling import Spelling


class NamePipeline:
    def __init__(self, scorer: NameScoring) -> None:
        self._scorer = scorer

    def judge(self, events: Sequence[Event], policy_of: PolicyOf) -> list[Verdict]:
        policies = list(map(policy_of, events))
        rules = list(map(Policy.rules_for, policies, events))
        spellings = [Spelling(event.text) for event in events]
        remainders = list(map(_without_allowed_terms, spellings, rules))
        scores = self._scorer.score(remainders)
        return list(map(self._verdict, events, policies, rules, spellings, remainders, scores))

    def _verdict(
        self,
        event: Event,
        policy: Policy,
        rules: Rules,
        whole: Spelling,
        remainder: Spelling,
        scored: NameScore,
    ) -> Verdict:
        _, blocked = rules.terms.in_names
        thresholds = rules.names.thresholds
        score = scored.score if remainder.letters else 0.0
        findings = [
            _finding("blocked_term", remainder, hit)
            for hit in blocked.find(remainder)
            if hit.placement >= Placement.JOINED
        ]
        findings += [
            _finding("impersonation" if is_outright else "possible_impersonation", remainder, hit)
            for hit, is_outright in rules.names.reserved.claims(remainder)
        ]
        if score >= min(thresholds.review, thresholds.block):
            findings += self._explain(remainder, scored)
        decision = (
            Decision(NameAction.ALLOW)
            if rules.exempt
            else decide_name(event, score, findings, thresholds, is_blank=whole.is_blank)
        )
        return Verdict(
            *subject_of(event),
            action=decision.action.value,
            label="toxic" if score >= 0.5 else "non_toxic",
            score=1.0 if any(each.kind == "blocked_term" for each in findings) else score,
            scores={"non_toxic": round(1 - score, 4), "toxic": score},
            signals={},
            spans=_spans(findings, score),
            reasons=decision.reasons,
            effects=decision.effects,
            model=scored.model,
            policy=policy.version,
        )

    def _explain(self, spelling: Spelling, scored: NameScore) -> list[Finding]:
        clear = [hit for hit in scored.hits if hit.placement > Placement.PARTIAL]
        if hits := clear or scored.hits:
            return [_finding("offensive", spelling, hit) for hit in hits]
        start, end = spelling.locate(*scored.suspect)
        return [Finding("suspect", start, end, Spelling(spelling.name[start:end]).phrase)]


def _finding(kind: FindingKind, spelling: Spelling, hit: Hit) -> Finding:
    return Finding(kind, *spelling.locate(hit.start, hit.end), hit.term)


def _without_allowed_terms(spelling: Spelling, rules: Rules) -> Spelling:
    """Blank the allowed terms out, so that the rest keeps its offsets and is judged alone."""
    allowed_terms, blocked_terms = rules.terms.in_names
    allowed = [hit for hit in allowed_terms.find(spelling) if hit.placement >= Placement.JOINED]
    if not allowed:
        return spelling
    name, blocked = spelling.name, blocked_terms.find(spelling)
    for hit in allowed:
        if not any(each.start <= hit.start and hit.end <= each.end for each in blocked):
            start, end = spelling.locate(hit.start, hit.end)
            name = name[:start] + " " * (end - start) + name[end:]
    return spelling if name == spelling.name else Spelling(name)


def _spans(findings: list[Finding], score: float) -> tuple[Span, ...]:
    return merged(
        Span(each.start, each.end, score if each.kind in {"offensive", "suspect"} else 1.0)
        for each in findings
    )
