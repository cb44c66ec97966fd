from chatwarden.errors import ChatwardenError


class TrainingError(ChatwardenError):
    """Data, a recipe or a run folder cannot be used."""
