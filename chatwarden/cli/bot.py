"""The Discord bot's command. The bot's package loads only when it runs."""

import typer

from ..settings import load_settings
from . import options
from .extras import needing


def bot(policy: options.Policy = None, store: options.Store = None) -> None:
    """Moderate Discord servers. The token comes from DISCORD_TOKEN."""
    with needing("bot"):
        from chatwarden.bot.running import run

        run(load_settings(policy=policy, store=store), typer.echo)
