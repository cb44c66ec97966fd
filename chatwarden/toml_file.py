"""Reading the TOML files that people write."""

import difflib
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .errors import ChatwardenError


def read_toml(path: Path, error_type: type[ChatwardenError]) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise error_type(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise error_type(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise error_type(f"{path} is nested too deeply. Flatten its lists and tables.") from None
    # Not only TOMLDecodeError: a number of thousands of digits gives a bare ValueError.
    except ValueError as error:
        raise error_type(f"{path} is not valid TOML: {error}. Correct that line.") from None


def suggest(given: str, choices: Iterable[str]) -> str:
    """The remedy for a name that is not among the choices."""
    names = list(choices)
    if close := difflib.get_close_matches(given.lower(), names, n=1):
        return f"Did you mean {close[0]}?"
    return f"Use one of {', '.join(names)}."
