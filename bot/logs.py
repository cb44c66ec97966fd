"""discord.py's log, without the messages and tokens that it holds."""

import logging

import structlog

_log = structlog.get_logger()


class _WordingOnly(logging.Handler):
    """Pass on a record's fixed wording. Its arguments and its error's text may hold anything."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[0] if record.exc_info else None
        details = {"error": error.__name__} if error else {}
        _log.warning(str(record.msg).partition("\n")[0], library=record.name, **details)


def guard_library_logs() -> None:
    logger = logging.getLogger("discord")
    logger.setLevel(logging.WARNING)
    logger.handlers, logger.propagate = [_WordingOnly(logging.WARNING)], False
