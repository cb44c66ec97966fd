"""Timeouts as effects, and what follows a strike that a moderator has upheld."""

from msgspec.structs import replace

from ..clock import to_datetime
from ..policy.strikes import Sanction, Step, Strike, StrikeRules, describe_minutes
from ..verdicts import Effect, Target, Timeout
from .players import lifted
from .record import Record


def timeout_for(sanction: Sanction, target: Target) -> Timeout:
    seconds = round(60 * sanction.step.timeout_minutes)
    return Timeout(*target, seconds=seconds, until=to_datetime(sanction.until))


def tell_of(step: Step) -> str:
    """What a step of the ladder adds to the player's notice."""
    if step.timeout_minutes:
        return f" You are timed out for {describe_minutes(step.timeout_minutes)}."
    return "" if step.case else " More of this may lead to a timeout."


def time_out(
    record: Record, strike: Strike, minutes: float, target: Target
) -> tuple[list[Effect], str]:
    """A moderator's own timeout. `strike` has the time of their decision."""
    effects: list[Effect] = [
        *lifted(record.end_timeouts_of(strike.case, strike.at), record.community)
    ]
    sanction = Sanction(strike, Step(0, minutes))
    if not record.is_outlasted_by(sanction, strike.at):
        return effects, ""
    record.impose(sanction)
    effects.append(timeout_for(sanction, target))
    return effects, f" A moderator has timed you out for {describe_minutes(minutes)}."


def follow_strike(
    record: Record, strike: Strike, rules: StrikeRules | None, target: Target
) -> tuple[list[Effect], str]:
    """With `rules` the strike is new, and climbs their ladder. Without, it has come back.

    `strike` has the time of the decision: counted from the message, a short timeout would often
    be over before a moderator had looked.
    """
    if rules and (step := record.climb(strike, rules.ladder)):
        timeouts = [timeout_for(Sanction(strike, step), target)] if step.timeout_minutes else []
        return [*timeouts], tell_of(step)
    if sanction := record.reinstate(strike.account, strike.at):
        rest = replace(timeout_for(sanction, target), seconds=round(sanction.until - strike.at))
        return [rest], " The rest of your timeout applies again."
    return [], ""
