"""The back end that processes on several machines can share."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from typing import Any, cast
from urllib.parse import urlsplit

import msgspec
import redis

from ..errors import StoreError, StoreUnavailableError
from .backend import Listing, Write

PREFIX = "chatwarden:"
_SECONDS_TO_ANSWER = 10


class RedisBackend:
    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            self.name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
            # It never retries, so no commit runs twice unseen.
            self.client: Any = redis.from_url(
                url, socket_timeout=_SECONDS_TO_ANSWER, socket_connect_timeout=_SECONDS_TO_ANSWER
            )
        except ValueError:
            raise StoreError(
                "CHATWARDEN_STORE is no Redis URL. Write redis://:PASSWORD@HOST:PORT/DATABASE, "
                "with any special character of the password percent-encoded."
            ) from None
        self._commit = self.client.register_script((files(__package__) / "commit.lua").read_text())

    @contextmanager
    def guarded(self) -> Iterator[None]:
        try:
            yield
        except (redis.AuthenticationError, redis.exceptions.NoPermissionError):
            raise StoreError(
                f"Redis at {self.name} refused the login. Check the user and the password in "
                "CHATWARDEN_STORE."
            ) from None
        except redis.RedisError as error:
            raise StoreUnavailableError(
                f"Redis at {self.name} cannot be used: {str(error).rstrip('.')}. Check that it "
                "runs, is version 7 or later, and has free memory and disk."
            ) from None

    def read(self, keys: Sequence[str]) -> list[bytes | None]:
        with self.guarded():
            return cast(list[bytes | None], self.client.mget([PREFIX + key for key in keys]))

    def commit(self, writes: Sequence[Write], listings: Sequence[Listing]) -> bool:
        # A few packed arguments cost far less than thousands of plain ones.
        sizes = [
            (key, None if expected is None else len(expected), len(value or b""), lifetime)
            for key, expected, value, lifetime in map(msgspec.structs.astuple, writes)
        ]
        stamps = b"".join([write.expected for write in writes if write.expected])
        values = b"".join([write.value for write in writes if write.value])
        arguments = PREFIX, msgspec.msgpack.encode([sizes, listings]), stamps, values
        with self.guarded():
            return bool(self._commit(args=arguments))

    def listed(self, name: str, start: int, count: int, *, newest_first: bool) -> list[str]:
        first, last = ("+inf", time.time()) if newest_first else (time.time(), "+inf")
        with self.guarded():
            keys = self.client.zrange(
                PREFIX + name, first, last, newest_first, byscore=True, offset=start, num=count
            )
        return [key.decode() for key in keys]

    def count(self, name: str) -> int:
        with self.guarded():
            return int(self.client.zcount(PREFIX + name, time.time(), "+inf"))

    def scrub(self) -> None:
        """Redis drops what has expired by itself, and rewrites its files when it chooses."""

    def close(self) -> None:
        self.client.close()
