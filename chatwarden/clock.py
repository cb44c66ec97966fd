"""Times as seconds since 1970."""

from datetime import UTC, datetime, timedelta

DAY = 24 * 60 * 60
EPOCH = datetime.fromtimestamp(0, UTC)


def to_datetime(seconds: float) -> datetime:
    """Unlike `datetime.fromtimestamp`, it takes times before 1970 on every platform."""
    return EPOCH + timedelta(seconds=seconds)
