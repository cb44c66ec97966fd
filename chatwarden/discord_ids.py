"""How events name things on Discord, alike from the bot and from an export."""

SOURCE = "discord"
# A webhook shows any name it likes, a member's id included. These keep the kinds apart.
WEBHOOK, APP = "webhook:", "app:"


def in_thread(thread: int | str, message: int | str) -> str:
    """The event's id. Its channel is the one that the thread belongs to."""
    return f"{thread}/{message}"
