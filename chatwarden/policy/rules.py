"""A policy, as values."""

import math
from collections.abc import Callable
from typing import Any

import msgspec

from ..events import Event
from ..labels import Label
from ..names.impersonation import ReservedNames
from .strikes import StrikeRules
from .terms import Terms

NEVER = math.inf


class Thresholds(msgspec.Struct, frozen=True):
    """The least evidence for each action."""

    warn: float = NEVER
    hide: float = NEVER
    escalate: float = NEVER


class SignalThresholds(msgspec.Struct, frozen=True):
    """`review` leaves the message as it is, and asks a moderator."""

    review: float = NEVER
    escalate: float = NEVER


class NameThresholds(msgspec.Struct, frozen=True):
    review: float = NEVER
    block: float = NEVER


class NameRules(msgspec.Struct, frozen=True):
    thresholds: NameThresholds
    reserved: ReservedNames


class Rules(msgspec.Struct, frozen=True):
    thresholds: dict[Label, Thresholds]
    self_harm: float
    terms: Terms
    names: NameRules
    signals: dict[str, SignalThresholds]
    # A primary tag. It holds for events that name no language.
    language: str = "auto"
    exempt: bool = False


class ContextRules(msgspec.Struct, frozen=True):
    """The longest pause inside a split message, and what makes a raid. No seconds, no check."""

    split_seconds: float = 20
    raid_seconds: float = 60
    raid_accounts: int = 5


class Policy(msgspec.Struct, frozen=True):
    name: str
    version: str
    # What it was built from, each laid over the one before.
    documents: tuple[dict[str, Any], ...]
    strikes: StrikeRules
    context: ContextRules
    # By channel and profile, with None for any that the policy does not name.
    rules: dict[tuple[str | None, str | None], Rules]

    def rules_for(self, event: Event) -> Rules:
        channel = event.channel if (event.channel, None) in self.rules else None
        return self.rules.get((channel, event.profile)) or self.rules[channel, None]


PolicyOf = Callable[[Event], Policy]
