"""JSON from another program."""

import re
from typing import Any

import msgspec

from .errors import EventError

_SURROGATE = re.compile(rb"(?i)\\ud[89a-f]")
# An escaped backslash, a whole pair, or half of one.
_ESCAPES = re.compile(rb"(?i)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f][\da-f]{2}")


def decode_json(content: bytes, name: str, remedy: str = "Send a JSON object.") -> Any:
    try:
        return msgspec.json.decode(without_half_characters(content.removeprefix(b"\xef\xbb\xbf")))
    except msgspec.DecodeError as error:
        raise EventError(f"{error}. {remedy}") from None
    except UnicodeError:
        raise EventError(f"The {name} is not UTF-8. Send it as UTF-8.") from None
    except RecursionError:
        raise EventError("The JSON is nested too deeply. Send a flat object.") from None


def without_half_characters(json: bytes) -> bytes:
    """A game that cuts chat to a length may cut an emoji in two. It must still be judged."""
    if not _SURROGATE.search(json):
        return json
    return _ESCAPES.sub(lambda escape: escape[1] or rb"\ufffd", json)
