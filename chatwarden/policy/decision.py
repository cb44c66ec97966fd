"""From scores to an action, with reasons and effects. Pure: no clock, store or network."""

from collections.abc import Sequence
from typing import NamedTuple

from ..events import Event
from ..labels import ABUSE, Label
from ..verdicts import SEVERITY, Action, Decision, Delete, Effect, Notify, OpenCase, target_of
from . import stance
from .rules import Rules, Thresholds
from .stance import Referral

SUPPORT = (
    "It sounds like you may be going through something hard. You are not in trouble. Please talk "
    "to someone you trust, or find a free helpline at findahelpline.com. If you are in danger "
    "now, call your local emergency number."
)
_DESCRIPTIONS = {
    Label.INSULT: "an insult",
    Label.OTHER_OFFENSIVE: "offensive language",
    Label.HATE: "hate or harassment",
    Label.THREAT: "a threat or a wish of harm",
    Label.EXTREMISM: "extremism",
}
_URGENT = {"self_harm", Label.THREAT, stance.CALL_TO_VIOLENCE}


class Judgement(NamedTuple):
    """What the model's scores call for. `evidence` is what the threshold was held against."""

    action: Action
    label: Label
    evidence: float


_NOTHING_TO_DO = Decision(Action.ALLOW)


def judge(classes: Sequence[float], rules: Rules) -> Judgement:
    """The likeliest kind of abuse picks the thresholds, and all kinds together must reach them.

    A message that is half insult and half hate is surely abuse, though neither class is sure.
    """
    non_toxic, insult, other_offensive, hate, threat, extremism = classes
    kinds = (insult, hate, threat, extremism)
    likeliest = max(kinds)
    label, abuse = ABUSE[kinds.index(likeliest)], sum(kinds)
    action = _action(abuse, rules.thresholds[label])
    if other_offensive > likeliest:
        swearing = _action(1 - non_toxic, rules.thresholds[Label.OTHER_OFFENSIVE])
        if SEVERITY[swearing] > SEVERITY[action] or action is Action.ALLOW:
            return Judgement(swearing, Label.OTHER_OFFENSIVE, 1 - non_toxic)
    return Judgement(action, label, abuse)


def _action(evidence: float, thresholds: Thresholds) -> Action:
    if evidence >= thresholds.escalate:
        return Action.ESCALATE
    if evidence >= thresholds.hide:
        return Action.HIDE
    return Action.WARN if evidence >= thresholds.warn else Action.ALLOW


def decide(
    event: Event,
    judgement: Judgement,
    *,
    self_harm: bool,
    blocked_terms: Sequence[str] = (),
    referral: Referral | None = None,
) -> Decision:
    action, label, evidence = judgement
    is_flagged = self_harm or blocked_terms or referral
    if action is Action.ALLOW and evidence < 0.5 and not is_flagged:
        return _NOTHING_TO_DO
    reasons = [f"Holds the blocked term “{term}”." for term in blocked_terms]
    topic, finding = str(label), _DESCRIPTIONS[label]
    if action is not Action.ALLOW:
        reasons.append(f"Reads as {finding} ({min(evidence, 1):.0%}).")
    elif not is_flagged:
        reasons.append(f"May be {finding} ({min(evidence, 1):.0%}), which the policy lets pass.")
    if blocked_terms and SEVERITY[action] < SEVERITY[Action.HIDE]:
        action, finding = Action.HIDE, "a term that is not allowed here"
    if referral:
        reasons.append(f"May be {stance.DESCRIPTIONS[referral.topic]} ({referral.evidence:.0%}).")
        if action is not Action.ESCALATE:
            topic = referral.topic
            if referral.hides:
                action, finding = Action.ESCALATE, stance.DESCRIPTIONS[topic]
    if self_harm:
        # People in crisis swear and lash out. A moderator sees the other reasons in the case.
        action, topic = Action.ALLOW, "self_harm"
        reasons.insert(0, "The author may be speaking of harming themselves.")
    if event.dry_run:
        return Decision(action, tuple(reasons))
    effects = _effects(event, action, topic, finding)
    if action is Action.ESCALATE or self_harm or referral:
        effects += (OpenCase(*target_of(event), topic=topic, urgent=topic in _URGENT),)
    return Decision(action, tuple(reasons), effects)


def _effects(event: Event, action: Action, topic: str, finding: str) -> tuple[Effect, ...]:
    target = target_of(event)
    if topic == "self_harm":
        return (Notify(*target, notice="support", text=SUPPORT),)
    if action is Action.ALLOW:
        return ()
    if action is Action.WARN:
        text = f"Your message came across as {finding}. Please keep it friendly."
        return (Notify(*target, notice="warning", text=text),)
    text = f"Your message was hidden because it seemed to hold {finding}."
    return Delete(*target), Notify(*target, notice="hidden", text=text)
