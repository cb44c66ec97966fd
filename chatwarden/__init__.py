"""Self-hosted, real-time moderation of game chat."""

from .errors import (
    CaseError,
    ChatwardenError,
    EventError,
    ModelError,
    PolicyError,
    ScorerUnavailableError,
    SettingsError,
    StoreError,
    StoreUnavailableError,
)
from .events import Event
from .verdicts import Signal, Span, Verdict
from .warden import Warden

__all__ = [
    "CaseError",
    "ChatwardenError",
    "Event",
    "EventError",
    "ModelError",
    "PolicyError",
    "ScorerUnavailableError",
    "SettingsError",
    "Signal",
    "Span",
    "StoreError",
    "StoreUnavailableError",
    "Verdict",
    "Warden",
]
