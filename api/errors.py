"""Why a request gets no answer."""

from typing import Any

from chatwarden.errors import (
    CaseError,
    ChatwardenError,
    EventError,
    InputError,
    ScorerUnavailableError,
    StoreError,
)


class RefusedError(ChatwardenError):
    """`code` is for programs. `detail` holds what a vendor's form of error adds."""

    def __init__(self, status: int, code: str, message: str, **detail: Any) -> None:
        super().__init__(message)
        self.status, self.code, self.detail = status, code, detail


class InvalidRequestError(RefusedError):
    def __init__(self, message: str, **detail: Any) -> None:
        super().__init__(400, "invalid_request", message, **detail)


class WrongKeyError(RefusedError):
    def __init__(self) -> None:
        message = "The key is missing or wrong. Send it as `Authorization: Bearer KEY`."
        super().__init__(401, "invalid_api_key", message)


class OverloadError(RefusedError):
    """The request was not judged, so it is safe to send again."""

    def __init__(self, cause: str, status: int = 429) -> None:
        super().__init__(status, "overloaded", f"{cause} Try again in a second.")


_STATUSES: dict[type[Exception], tuple[int, str]] = {
    EventError: (400, "invalid_request"),
    InputError: (400, "invalid_request"),
    CaseError: (409, "conflict"),
    ScorerUnavailableError: (503, "scorer_unavailable"),
    StoreError: (503, "store_unavailable"),
    ChatwardenError: (503, "unavailable"),
}


def refusal_for(error: Exception) -> RefusedError:
    if isinstance(error, RefusedError):
        return error
    for kind, (status, code) in _STATUSES.items():
        if isinstance(error, kind):
            return RefusedError(status, code, str(error))
    return RefusedError(500, "internal", "chatwarden failed on this request. Its log says where.")
