"""From a request's bytes to values, or to one line that says what is wrong."""

from typing import Any, TypeVar

import msgspec
from starlette.requests import ClientDisconnect, Request

from chatwarden.json_input import decode_json

from . import limits
from .errors import InvalidRequestError, RefusedError

Value = TypeVar("Value")


async def read_body(request: Request) -> bytes:
    size, chunks = 0, []
    _check_size(int(request.headers.get("content-length", 0)))
    try:
        async for chunk in request.stream():
            _check_size(size := size + len(chunk))
            chunks.append(chunk)
    except ClientDisconnect:
        raise InvalidRequestError("The body was cut short. Send it again.") from None
    return b"".join(chunks)


def _check_size(size: int) -> None:
    if size > limits.LARGEST_BODY:
        message = f"The body has over {limits.LARGEST_BODY:,} bytes. Send a smaller one."
        raise RefusedError(413, "too_large", message)


def decode(body: bytes, kind: type[Value]) -> Value:
    """No body is an empty object."""
    return convert(decode_json(body or b"{}", "body"), kind, strict=True)


def convert(fields: Any, kind: type[Value], *, strict: bool = False) -> Value:
    """Unless `strict`, it takes "true" for true and "5" for 5."""
    try:
        return msgspec.convert(fields, kind, strict=strict)
    except msgspec.ValidationError as error:
        cause = str(error)[:300].replace("$.", "")
        raise InvalidRequestError(f"{cause}. See /docs, and correct it.") from None
