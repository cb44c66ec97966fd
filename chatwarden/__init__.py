"""Self-hosted, real-time moderation of game chat."""

from .errors import (
    ChatwardenError,
    EventError,
    ModelError,
    PolicyError,
    ScorerUnavailableError,
    SettingsError,
)
from .events import Event
from .verdicts import Signal, Span, Verdict
from .warden import Warden

__all__ = [
    "ChatwardenError",
    "Event",
    "EventError",
    "ModelError",
    "PolicyError",
    "ScorerUnavailableError",
    "SettingsError",
    "Signal",
    "Span",
    "Verdict",
    "Warden",
]
