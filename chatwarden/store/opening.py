"""From settings to an open store, with its key."""

import os
import secrets
from pathlib import Path

from filelock import FileLock

from ..clock import DAY
from ..errors import MissingExtraError, NoStoreError, SettingsError, StoreError
from ..settings import Settings
from .backend import ABSENT, FOREVER, Backend, Write
from .sqlite import SqliteBackend
from .store import HEADER_KEY, Store
from .vault import Vault

_SHORTEST_KEY = 16
_LONGEST_RETENTION_DAYS = 3650
_MAKE_A_KEY = "Make one with `openssl rand -hex 32`, and give every process the same."


def is_redis(store: str) -> bool:
    return store.startswith(("redis://", "rediss://", "unix://"))


def open_store(settings: Settings, *, create: bool = True) -> Store:
    retention, key = _retention(settings), settings.store_key.strip()
    if 0 < len(key) < _SHORTEST_KEY:
        raise StoreError(
            f"CHATWARDEN_STORE_KEY has under {_SHORTEST_KEY} characters. {_MAKE_A_KEY}"
        )
    if is_redis(settings.store):
        if not key:
            raise StoreError(f"A Redis store needs CHATWARDEN_STORE_KEY. {_MAKE_A_KEY}")
        return _claimed(_redis(settings.store), key, retention, create=create)
    if "://" in settings.store:
        raise StoreError("CHATWARDEN_STORE is an unknown kind of URL. Give a path or redis://….")
    path = Path(settings.store).expanduser().resolve()
    try:
        return _open_file(path, key, retention, create=create)
    except OSError as error:
        raise StoreError(
            f"The store {path} cannot be opened: {error.strerror}. Set CHATWARDEN_STORE to a file "
            "that this user can write."
        ) from None


def temporary_store() -> Store:
    """A store that ends with the process, under a key that is never written down."""
    return _claimed(SqliteBackend(None), secrets.token_hex(32), _LONGEST_RETENTION_DAYS * DAY)


def _retention(settings: Settings) -> float:
    try:
        if 0 < (days := float(settings.retention_days)) <= _LONGEST_RETENTION_DAYS:
            return days * DAY
    except ValueError:
        pass
    raise SettingsError(
        f"retention_days must be a number above 0 and up to {_LONGEST_RETENTION_DAYS}. Correct it."
    )


def _redis(url: str) -> Backend:
    try:
        from .redis import RedisBackend
    except ModuleNotFoundError as error:
        raise MissingExtraError("redis", error.name) from None
    return RedisBackend(url)


def _open_file(path: Path, key: str, retention: float, *, create: bool) -> Store:
    if not create and not path.exists():
        raise NoStoreError(str(path))
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    if not path.is_file():
        open(path, "ab", opener=_for_owner_alone).close()
    # Two first uses at once must end with one schema and one key.
    with FileLock(f"{path}.lock"):
        backend = SqliteBackend(path)
        return _claimed(backend, key or _key_beside(path, backend), retention, create=create)


def _key_beside(path: Path, backend: Backend) -> str:
    file = Path(f"{path}.key")
    if file.exists() and (key := os.fsdecode(file.read_bytes()).strip()):
        return key
    if backend.read([HEADER_KEY])[0]:
        raise StoreError(
            f"The key of the store {path} is missing. Put {file.name} back beside it, or set "
            "CHATWARDEN_STORE_KEY to the key that it was made with."
        )
    file.unlink(missing_ok=True)
    with open(file, "x", opener=_for_owner_alone) as stream:
        print(key := secrets.token_hex(32), file=stream, flush=True)
        os.fsync(stream.fileno())
    return key


def _for_owner_alone(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _claimed(backend: Backend, key: str, retention: float, *, create: bool = True) -> Store:
    store = Store(backend, Vault(key), retention)
    try:
        while not (header := backend.read([HEADER_KEY])[0]):
            if not create:
                # A Redis that is too old to become a store says so first.
                backend.commit([], [])
                raise NoStoreError(backend.name)
            backend.commit([Write(HEADER_KEY, ABSENT, store.header, FOREVER)], [])
        store.check_header(header)
        # An empty commit lets SQLite drop what expired while nothing ran.
        backend.commit([], [])
    except StoreError:
        backend.close()
        raise
    return store
