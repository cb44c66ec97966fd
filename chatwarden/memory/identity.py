"""When two deliveries are one event, and two events one message. Part of the stored format."""

import hashlib
import secrets
from datetime import UTC

from ..events import Event
from ..verdicts import Verdict

# Leaves room to count back from, whatever a broken clock says.
_EARLIEST = -1e9


def _digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


def case_id(message: Event | Verdict) -> str:
    """The id of the case that a message has or would get. The message needs an id of its own."""
    # Games often count ids by match or by player, so an id alone may name several messages.
    return _digest(message.community, message.kind, message.channel, message.author, message.id)


def raid_id(identity: str) -> str:
    """A raid is named after the event that gave it away."""
    return _digest("raid", identity)


def identify(event: Event) -> tuple[str, str]:
    """Return the id of the message's case, and the event's identity."""
    case = case_id(event)
    if event.id is None and event.sent_at is None:
        # Nothing can show that such an event came before.
        case = secrets.token_hex(8)
    elif event.id is None or event.id_is_line_number:
        case = _digest(case, time_of(event, float("inf")), event.text)
    return case, _digest(case, event.revision, event.text)


def time_of(event: Event, now: float) -> float:
    """A missing or future time is the time of receipt, and one with no zone is in UTC."""
    if (sent_at := event.sent_at) is None:
        return now
    if sent_at.tzinfo is None:
        sent_at = sent_at.replace(tzinfo=UTC)
    return max(_EARLIEST, min(sent_at.timestamp(), now))


def answer_name(community: str, event_id: str) -> str:
    """Where in the store a worker leaves an event's answer, under a name that a game can build."""
    return f"answer:{community.replace('%', '%25').replace(':', '%3A')}:{event_id}"
