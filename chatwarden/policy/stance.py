"""What the German signals call for. Pure, like the rest of the policy."""

from typing import NamedTuple

from ..scoring.scores import Stance
from ..verdicts import Signal
from .rules import Rules

CALL_TO_VIOLENCE = "call_to_violence"
# The gravest first.
DESCRIPTIONS = {
    CALL_TO_VIOLENCE: "a call to violence",
    "subversive": "a wish to overthrow the democratic order",
    "violence": "approval of violence",
    "agitation": "agitation against the democratic order",
    "call_to_action": "a call to action",
}


class Referral(NamedTuple):
    """A moderator should look. Unless it `hides`, nothing happens until they have."""

    topic: str
    evidence: float
    hides: bool


def signals_of(stance: Stance) -> dict[str, Signal]:
    return {
        "call_to_action": _yes_or_no(stance.call),
        "violence": _yes_or_no(stance.violence),
        "democratic_order": Signal(stance.order_label, max(stance.order)),
    }


def _yes_or_no(score: float) -> Signal:
    return Signal("yes" if score >= 0.5 else "no", score)


def refer(stance: Stance, rules: Rules) -> Referral | None:
    evidence = {CALL_TO_VIOLENCE: stance.call_to_violence, "violence": stance.violence}
    # Criticism of politics is never acted on, even where it calls on others to join in.
    if stance.order_label != "criticism":
        evidence |= {"call_to_action": stance.call, stance.order_label: max(stance.order)}
    referrals = [
        Referral(topic, evidence[topic], evidence[topic] >= limits.escalate)
        for topic in DESCRIPTIONS
        if topic in evidence
        and evidence[topic] >= min((limits := rules.signals[topic]).review, limits.escalate)
    ]
    return max(referrals, key=lambda referral: referral.hides, default=None)
