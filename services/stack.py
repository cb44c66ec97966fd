"""The three servers together, and the settings that lead a worker to them."""

import re
import secrets
from pathlib import Path

from .installing import exclusively
from .kafka import Kafka
from .redis import Redis
from .triton import Triton


class Stack:
    def __init__(self, folder: Path) -> None:
        self.kafka = Kafka(folder / "kafka")
        self.triton = Triton(folder / "triton")
        self.redis = Redis(folder / "redis")
        self.servers = self.kafka, self.triton, self.redis
        self.settings_file = folder / "env"
        self._lock = folder / "lock"

    def up(self) -> None:
        with exclusively(self._lock):
            # All are installed first, so that a missing one leaves none running.
            for server in self.servers:
                server.install()
            for server in self.servers:
                # Triton stays up, and useless, when the process of one of its models dies.
                if server.is_running and not server.answers():
                    server.kill()
                server.launch()
            for server in self.servers:
                server.start()
            self._write_settings()

    def down(self) -> None:
        with exclusively(self._lock):
            for server in self.servers:
                server.stop()

    def _write_settings(self) -> None:
        settings = {
            "KAFKA": self.kafka.address,
            "TRITON": self.triton.address,
            "STORE": self.redis.url,
            "STORE_KEY": self._kept_store_key() or secrets.token_hex(32),
        }
        partial = self.settings_file.with_suffix(".partial")
        partial.touch(mode=0o600)
        partial.write_text("".join(f"CHATWARDEN_{name}={v}\n" for name, v in settings.items()))
        partial.replace(self.settings_file)

    def _kept_store_key(self) -> str | None:
        """What Redis holds can be read only with the key that it was written with."""
        kept = self.settings_file.read_text() if self.settings_file.exists() else ""
        key = re.search(r"^CHATWARDEN_STORE_KEY=(.+)$", kept, re.MULTILINE)
        return key[1] if key else None
