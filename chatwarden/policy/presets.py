"""The presets. The model card gives what each catches and costs."""

from ..labels import Label
from .rules import NameThresholds, SignalThresholds, Thresholds

SELF_HARM = 0.4

NAME_PRESETS = {
    "relaxed": NameThresholds(review=0.3, block=0.995),
    "standard": NameThresholds(review=0.04, block=0.97),
    "strict": NameThresholds(review=0.02, block=0.9),
}

# Only what speaks of violence may be hidden on a signal alone. The rest is for a person to judge.
MAY_ESCALATE = ("call_to_violence", "violence")
_UNUSED = dict.fromkeys(
    (*MAY_ESCALATE, "call_to_action", "agitation", "subversive"), SignalThresholds()
)
SIGNAL_PRESETS = {
    "relaxed": _UNUSED
    | {
        "call_to_violence": SignalThresholds(review=0.7, escalate=0.9),
        "subversive": SignalThresholds(review=0.8),
    },
    # A label is the likeliest of four, so a quarter lets every `subversive` through.
    "standard": _UNUSED
    | {
        "call_to_violence": SignalThresholds(review=0.5, escalate=0.8),
        "subversive": SignalThresholds(review=0.25),
    },
    "strict": _UNUSED
    | {
        "call_to_violence": SignalThresholds(review=0.35, escalate=0.6),
        "violence": SignalThresholds(review=0.7),
        "agitation": SignalThresholds(review=0.7),
        "subversive": SignalThresholds(review=0.25),
    },
}

PRESETS: dict[str, dict[Label, Thresholds]] = {
    "relaxed": {
        Label.OTHER_OFFENSIVE: Thresholds(),
        Label.INSULT: Thresholds(warn=0.9),
        Label.HATE: Thresholds(warn=0.8, hide=0.9),
        Label.THREAT: Thresholds(warn=0.8, hide=0.85, escalate=0.9),
        Label.EXTREMISM: Thresholds(warn=0.8, hide=0.85, escalate=0.9),
    },
    "standard": {
        Label.OTHER_OFFENSIVE: Thresholds(),
        Label.INSULT: Thresholds(warn=0.63, hide=0.85),
        Label.HATE: Thresholds(warn=0.58, hide=0.75),
        Label.THREAT: Thresholds(warn=0.6, hide=0.7, escalate=0.8),
        Label.EXTREMISM: Thresholds(warn=0.65, hide=0.7, escalate=0.8),
    },
    "strict": {
        Label.OTHER_OFFENSIVE: Thresholds(warn=0.5),
        Label.INSULT: Thresholds(warn=0.35, hide=0.6),
        Label.HATE: Thresholds(warn=0.35, hide=0.5, escalate=0.9),
        Label.THREAT: Thresholds(warn=0.35, hide=0.5, escalate=0.6),
        Label.EXTREMISM: Thresholds(warn=0.35, hide=0.5, escalate=0.6),
    },
}
