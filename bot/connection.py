"""Where Discord is, and why it may not let the bot in."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord
from discord.gateway import DiscordWebSocket
from discord.http import Route
from yarl import URL

from chatwarden.errors import SettingsError
from chatwarden.settings import Settings

from .errors import StartError

_PORTAL = "on the Bot page of your application at discord.com/developers/applications"
_BAD_TOKEN = f"Discord refused the token. Reset it {_PORTAL}, and put it in DISCORD_TOKEN."
_CLOSE_CODES = {
    4004: _BAD_TOKEN,
    4011: "The bot is in too many servers for one connection. Keep it under 2,500.",
}


def read_token() -> str:
    """From the environment alone: a flag shows in the process list, and a file gets committed."""
    if not (token := os.environ.get("DISCORD_TOKEN", "").strip()):
        raise SettingsError(f"DISCORD_TOKEN is not set. Set it to the token {_PORTAL}.")
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise SettingsError("DISCORD_TOKEN holds more than a token. Set it to the token alone.")
    return token


def point_at(settings: Settings) -> None:
    """discord.py keeps both addresses for the whole process."""
    if api := settings.discord_api.rstrip("/"):
        if not api.startswith(("http://", "https://")) or not api.endswith("/api/v10"):
            raise SettingsError(
                "CHATWARDEN_DISCORD_API is no API address. Give one like https://HOST/api/v10."
            )
        Route.BASE = api
    if gateway := settings.discord_gateway:
        if not gateway.startswith(("ws://", "wss://")):
            raise SettingsError(
                "CHATWARDEN_DISCORD_GATEWAY is no WebSocket address. Give one like wss://HOST."
            )
        DiscordWebSocket.DEFAULT_GATEWAY = URL(gateway)


@contextmanager
def explaining_failure() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise StartError(_BAD_TOKEN) from None
    except discord.PrivilegedIntentsRequired:
        raise StartError(
            "Discord refused the bot's intents. Switch on Message Content Intent and Server "
            f"Members Intent {_PORTAL}."
        ) from None
    except discord.ConnectionClosed as error:
        unknown = f"Discord closed the connection for good (code {error.code}). Upgrade chatwarden."
        raise StartError(_CLOSE_CODES.get(error.code, unknown)) from None
    except discord.HTTPException as error:
        raise StartError(
            f"Discord answered {error.status} while the bot was starting. Try again in a while."
        ) from None
    except (aiohttp.ClientError, OSError):
        raise StartError(
            f"Discord did not answer at {URL(Route.BASE).host}. Check the network, and "
            "CHATWARDEN_DISCORD_API if it is set."
        ) from None
