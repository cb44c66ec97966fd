"""What moderation remembers: settings, strikes, context, cases and the outbox."""

from .case import Case, Status
from .communities import Community
from .identity import case_id
from .memory import Memory, open_memory, temporary_memory
from .outbox import Announcement
from .recording import RecordingWarden

__all__ = [
    "Announcement",
    "Case",
    "Community",
    "Memory",
    "RecordingWarden",
    "Status",
    "case_id",
    "open_memory",
    "temporary_memory",
]
