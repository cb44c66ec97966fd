"""Errors that name a cause and a remedy in one line, and never hold chat text."""


class ChatwardenError(Exception):
    """The root of every error that chatwarden raises on purpose."""


class EventError(ChatwardenError):
    """One event cannot be judged."""


class InputError(ChatwardenError):
    """A whole file cannot be read."""


class PolicyError(ChatwardenError):
    """A policy cannot be used."""


class SettingsError(ChatwardenError):
    """The settings cannot be used."""


class ModelError(ChatwardenError):
    """A model folder is missing, damaged or too new."""


class StoreError(ChatwardenError):
    """The store cannot be used as it is set up."""


class StoreUnavailableError(StoreError):
    """The store is down, full or busy. It is safe to try the same events again."""


class NoStoreError(StoreError):
    """An empty store in its place would seem to hold nothing on anybody."""

    def __init__(self, place: str) -> None:
        self.place = place
        super().__init__(
            f"There is no store at {place}, so nothing was done. Name the one that your other "
            "processes use, with --store or CHATWARDEN_STORE."
        )


class StreamError(ChatwardenError):
    """Kafka cannot be used."""


class CaseError(ChatwardenError):
    """A case is unknown, or cannot take this step."""


class ScorerUnavailableError(ChatwardenError):
    """Nothing was scored, so the caller must wait or fail, never allow."""

    def __init__(self, address: str, cause: str) -> None:
        super().__init__(
            f"Triton at {address} {cause}. Start it with chatwarden's models, or remove the "
            "Triton setting (CHATWARDEN_TRITON) to score in process."
        )


class MissingExtraError(ChatwardenError):
    def __init__(self, extra: str, module: str | None) -> None:
        super().__init__(
            f"This command needs the {extra} extra ({module} is missing). In the chatwarden "
            f"checkout, run: pip install '.[{extra}]' to get chatwarden[{extra}]."
        )
