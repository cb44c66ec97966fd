from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import redis

from .installing import program
from .server import HOST, Server


class Redis(Server):
    port_names = ("client",)

    def __init__(self, folder: Path, password: str = "") -> None:
        super().__init__(folder)
        self._password = password

    @property
    def url(self) -> str:
        credentials = f":{quote(self._password, safe='')}@" if self._password else ""
        return f"redis://{credentials}{self.address}"

    @classmethod
    def install(cls) -> Path:
        return program("redis-server", "redis-server")

    def _prepare(self) -> Sequence[str | Path]:
        return [
            self.install(),
            *("--bind", HOST, "--port", str(self.ports["client"]), "--dir", self.folder),
            *("--appendonly", "yes", "--save", "", "--requirepass", self._password),
        ]

    def _probe(self) -> None:
        with redis.Redis.from_url(self.url, socket_timeout=5) as client:
            # Unlike PING in some versions, this fails until the data is loaded.
            client.exists("ready")
