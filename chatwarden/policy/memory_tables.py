"""Reads a policy's [strikes] and [context] tables."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

from ..errors import PolicyError
from .rules import ContextRules
from .strikes import LONGEST_TIMEOUT_MINUTES, Scale, Step, StrikeRules
from .tables import table

NAMES = ("strikes", "context")

_RANGES = {
    "warn": (0, 1000),
    "hide": (0, 1000),
    "escalate": (0, 1000),
    "half_life_days": (0.001, 365),
    "points": (0.001, 100_000),
    "timeout_minutes": (0, LONGEST_TIMEOUT_MINUTES),
    # The context itself is gone after five minutes.
    "split_seconds": (0, 120),
    "raid_seconds": (0, 240),
    "raid_accounts": (2, 100),
}


def read(
    documents: Sequence[dict[str, Any]], top_keys: Collection[str]
) -> tuple[StrikeRules, ContextRules]:
    def merged(name: str, keys: Collection[str]) -> dict[str, Any]:
        tables = (table(each.get(name, {}), f"{name}.", keys, top_keys) for each in documents)
        return {key: value for each in tables for key, value in each.items()}

    strikes = merged("strikes", (*Scale.__struct_fields__, "ladder"))
    ladder = _ladder(strikes.pop("ladder")) if "ladder" in strikes else StrikeRules().ladder
    context = _checked(merged("context", ContextRules.__struct_fields__), "context.")
    return StrikeRules(Scale(**_checked(strikes, "strikes.")), ladder), ContextRules(**context)


def _ladder(steps: object) -> tuple[Step, ...]:
    at = "strikes.ladder."
    if not isinstance(steps, list) or not all(
        isinstance(step, dict) and "points" in step for step in steps
    ):
        raise PolicyError(
            "strikes.ladder must be a list of steps. Write [{points = 10, timeout_minutes = 10}]."
        )
    ladder = [Step(**_checked(table(step, at, Step.__struct_fields__), at)) for step in steps]
    if any(lower.points >= higher.points for lower, higher in pairwise(ladder)):
        raise PolicyError("strikes.ladder is out of order. Give each step more points.")
    return tuple(ladder)


def _checked(values: dict[str, Any], at: str) -> dict[str, Any]:
    for key, value in values.items():
        if key not in _RANGES:
            if not isinstance(value, bool):
                raise PolicyError(f"{at}{key} must be true or false, without quotes. Correct it.")
            continue
        least, most = _RANGES[key]
        if type(value) not in {int, float} or not least <= value <= most:
            raise PolicyError(f"{at}{key} must be a number from {least} to {most:,}. Correct it.")
    return values
