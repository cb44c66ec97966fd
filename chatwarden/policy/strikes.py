"""Points and the ladder. Pure: times are the events' own, in seconds since 1970."""

from collections.abc import Iterable, Sequence
from math import inf

import msgspec

from ..clock import DAY
from ..verdicts import Action

# Discord's limit.
LONGEST_TIMEOUT_MINUTES = 28 * 24 * 60


class Scale(msgspec.Struct, frozen=True):
    """The points for each action."""

    warn: float = 1
    hide: float = 3
    escalate: float = 4
    half_life_days: float = 7


class Step(msgspec.Struct, frozen=True):
    """A step with neither a timeout nor a case is a last warning."""

    points: float
    timeout_minutes: float = 0
    case: bool = False


class StrikeRules(msgspec.Struct, frozen=True):
    scale: Scale = Scale()
    ladder: tuple[Step, ...] = (
        Step(5),
        Step(10, 10),
        Step(16, 60),
        Step(22, 6 * 60),
        Step(28, 24 * 60, case=True),
    )


class Strike(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    case: str
    account: str
    at: float
    action: str
    shadow: bool = False


class Sanction(msgspec.Struct, frozen=True, gc=False):
    """A step that a strike set off."""

    strike: Strike
    step: Step

    @property
    def until(self) -> float:
        """A case with no timeout is not opened again for a day."""
        return self.strike.at + (60 * self.step.timeout_minutes or DAY)


def worth(strike: Strike, at: float, scale: Scale) -> float:
    """Decay runs both ways, so that an event from long ago does not meet today's points."""
    half_lives = abs(at - strike.at) / (DAY * scale.half_life_days)
    points: float = getattr(scale, strike.action) * 0.5**half_lives
    return points


def points_at(strikes: Iterable[Strike], at: float, scale: Scale, *, shadow: bool) -> float:
    """All warnings together count as one hidden message at most."""
    warnings = others = 0.0
    for strike in strikes:
        if strike.shadow is not shadow:
            continue
        if strike.action == "warn":
            warnings += worth(strike, at, scale)
        else:
            others += worth(strike, at, scale)
    return others + min(warnings, scale.hide)


def step_set_off(
    strike: Strike, points: float, sanctions: Iterable[Sanction], ladder: Sequence[Step]
) -> Step | None:
    """Return the highest step reached, unless it or a higher one is still in force."""
    reached = [step for step in ladder if points >= step.points]
    if not reached or strike.action == Action.WARN:
        return None
    step = reached[-1]
    # A moderator's timeout is on no step, and outranks any that would end sooner.
    end = inf if step.case else strike.at + 60 * step.timeout_minutes
    in_force = (
        (sanction.step.points >= step.points or sanction.until >= end)
        and sanction.until > strike.at
        and (sanction.strike.account, sanction.strike.shadow) == (strike.account, strike.shadow)
        for sanction in sanctions
    )
    return None if any(in_force) else step


def describe_minutes(minutes: float) -> str:
    size, unit = next(
        (size, unit)
        for size, unit in ((24 * 60, "day"), (60, "hour"), (1, "minute"))
        if size == 1 or minutes % size == 0
    )
    return f"{minutes / size:g} {unit}{'' if minutes == size else 's'}"
