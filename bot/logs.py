"""Logging a failure without the messages and tokens that its error may hold."""

import traceback
from pathlib import Path

import discord
import structlog

from chatwarden.errors import ChatwardenError

_log = structlog.get_logger()


def log_failure(job: str, error: BaseException) -> None:
    """Only our own errors are known to quote nobody. Of any other, log its type and its path."""
    if isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, ChatwardenError):
        _log.warning(f"Could not {job}", cause=str(error))
        return
    if isinstance(error, discord.HTTPException):
        _log.warning(f"Could not {job}", status=error.status, code=error.code)
        return
    frames = traceback.extract_tb(error.__traceback__)
    path = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    _log.error(f"Could not {job}", error=type(error).__name__, at=path)
