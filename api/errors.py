"""Why a request gets no answer."""

from chatwarden.errors import ChatwardenError


class OverloadError(ChatwardenError):
    """The request was not judged, so it is safe to send again."""
