"""Our classes exclude each other and the vendors' overlap, so each of theirs is a sum of ours."""

from collections.abc import Iterable

from chatwarden.labels import Label
from chatwarden.verdicts import Verdict

HATE = (Label.HATE, Label.EXTREMISM)
THREAT = (Label.THREAT,)


def chance_of(labels: Iterable[Label], verdict: Verdict) -> float:
    return min(1.0, round(sum((verdict.scores[label] for label in labels), 0.0), 4))
