"""Logging without the messages and tokens that libraries and errors may hold."""

import logging
import traceback
from pathlib import Path

import discord
import structlog

from chatwarden.errors import ChatwardenError

_log = structlog.get_logger()


class _WordingOnly(logging.Handler):
    """Pass on a record's fixed wording. Its arguments and its error's text may hold anything."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[0] if record.exc_info else None
        details = {"error": error.__name__} if error else {}
        _log.warning(str(record.msg).partition("\n")[0], library=record.name, **details)


def guard_library_logs() -> None:
    for logger in map(logging.getLogger, ("discord", "aiokafka")):
        logger.setLevel(logging.WARNING)
        logger.handlers, logger.propagate = [_WordingOnly(logging.WARNING)], False
    # The bot never joins a call, and needs none of the libraries for that.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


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
