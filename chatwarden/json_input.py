"""JSON from another program."""

from typing import Any

import msgspec

from .errors import EventError


def decode_json(content: bytes, name: str) -> Any:
    try:
        return msgspec.json.decode(content.removeprefix(b"\xef\xbb\xbf"))
    except msgspec.DecodeError as error:
        raise EventError(f"{error}. Send a JSON object.") from None
    except UnicodeError:
        raise EventError(f"The {name} is not UTF-8. Send it as UTF-8.") from None
    except RecursionError:
        raise EventError("The JSON is nested too deeply. Send a flat object.") from None
