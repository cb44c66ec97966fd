"""Google's keys and errors. Clients match on messages, so ours begin as Perspective's did."""

from typing import Any

import msgspec
from starlette.requests import Request

from ..dialects import Dialect
from ..errors import RefusedError

_DETAIL = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"
_WRONG_KEY = "API key not valid. Send chatwarden's key as ?key=KEY, or in X-Goog-Api-Key."
_STATUS_NAMES = {429: "RESOURCE_EXHAUSTED", 500: "INTERNAL", 503: "UNAVAILABLE"}


class GoogleError(msgspec.Struct):
    error: dict[str, Any]


def key_of(request: Request) -> str:
    return request.query_params.get("key") or request.headers.get("x-goog-api-key", "")


def _word(refusal: RefusedError) -> tuple[int, GoogleError]:
    status = refusal.status if refusal.status in _STATUS_NAMES else 400
    error: dict[str, Any] = {
        "code": status,
        "message": _WRONG_KEY if refusal.status == 401 else str(refusal),
        "status": _STATUS_NAMES.get(status, "INVALID_ARGUMENT"),
    }
    if status == 400:
        error["details"] = [{"@type": _DETAIL, "errorType": "INVALID_REQUEST", **refusal.detail}]
    return status, GoogleError(error)


GOOGLE = Dialect(
    key_of,
    _word,
    GoogleError,
    {
        "googleQuery": {"type": "apiKey", "in": "query", "name": "key"},
        "googleHeader": {"type": "apiKey", "in": "header", "name": "X-Goog-Api-Key"},
    },
)
