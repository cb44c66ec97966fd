"""Logging set-up. Logs go to stderr and never hold chat text."""

import logging
import re
import sys

import structlog

# These log what they send and receive.
_LIBRARIES = ("aiokafka", "discord", "uvicorn")
_SECONDS_BETWEEN_REPEATS = 60


class _WordingOnly(logging.Handler):
    """Passes on a record's wording, once a minute at most. Its arguments may hold anything."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._last_logged: dict[tuple[str, int], float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        place = record.pathname, record.lineno
        if record.created - self._last_logged.get(place, 0) < _SECONDS_BETWEEN_REPEATS:
            return
        self._last_logged[place] = record.created
        parts = (*(record.args or ()), *(record.exc_info or ()))
        errors = [type(part).__name__ for part in parts if isinstance(part, Exception)]
        wording = re.sub(r"%[sdr]", "…", str(record.msg).partition("\n")[0])
        structlog.get_logger().warning(wording, library=record.name, errors=errors)


def configure_logging() -> None:
    for logger in map(logging.getLogger, _LIBRARIES):
        logger.setLevel(logging.WARNING)
        logger.handlers, logger.propagate = [_WordingOnly()], False
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="%H:%M:%S", utc=False),
            # The default formatter prints local variables, and those hold chat text.
            structlog.dev.ConsoleRenderer(
                colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
            ),
        ],
        logger_factory=lambda *_: structlog.PrintLogger(sys.stderr),
    )
