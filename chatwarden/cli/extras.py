from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import MissingExtraError


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """For a command that loads a part: it logs, and its libraries may be missing."""
    from ..logs import configure_logging

    configure_logging()
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(extra, error.name) from None
