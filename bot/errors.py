from chatwarden.errors import ChatwardenError


class StartError(ChatwardenError):
    """Discord does not let the bot in."""


class NeedsFixError(ChatwardenError):
    """Something that a server's staff must put right. Trying again will not help."""


class RefusedError(ChatwardenError):
    """Someone asked for what they may not have, or for what cannot be done."""
