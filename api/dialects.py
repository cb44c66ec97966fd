"""The native API and each vendor's carry keys, and word errors, in their own ways."""

from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec
from starlette.requests import Request

from .errors import RefusedError


class Dialect(NamedTuple):
    key_of: Callable[[Request], str]
    # The status and body of the reply.
    word: Callable[[RefusedError], tuple[int, Any]]
    # For the reference: the type of that body, and the ways to send a key.
    error_type: type
    security: dict[str, dict[str, str]]


class Problem(msgspec.Struct):
    code: str
    message: str


class Error(msgspec.Struct):
    error: Problem


def _bearer(request: Request) -> str:
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


def _word(refusal: RefusedError) -> tuple[int, Error]:
    return refusal.status, Error(Problem(refusal.code, str(refusal)))


NATIVE = Dialect(_bearer, _word, Error, {"bearer": {"type": "http", "scheme": "bearer"}})
