from typing import Any

from discord import app_commands

Listed = tuple[app_commands.Command[Any, ..., None] | app_commands.Group, ...]
