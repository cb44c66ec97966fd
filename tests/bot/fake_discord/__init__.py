"""A Discord on loopback, gateway and REST API, for the real discord.py client."""

from .fake import FakeDiscord
from .permissions import Permission

__all__ = ["FakeDiscord", "Permission"]
