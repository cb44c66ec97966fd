"""Who may call: game servers, and moderators by name."""

import hashlib
import secrets
from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from chatwarden.errors import SettingsError
from chatwarden.settings import Settings
from chatwarden.store.backend import FOREVER
from chatwarden.store.store import Shelf, Store, Transaction

_DIGESTS = Shelf("api_key", str)
_SHORTEST_SAFE_KEY = 16
_REMEDY = "Make each key with `openssl rand -hex 32`."
# A game's key can strike and erase any player, and the API answers guesses as fast as they come.
SHORT_KEY = (
    f"A key in CHATWARDEN_API_KEY has under {_SHORTEST_SAFE_KEY} characters, so it serves only "
    f"on 127.0.0.1 with no proxy. {_REMEDY}"
)


class Role(StrEnum):
    GAME = "game"
    MODERATOR = "moderator"


class Caller(NamedTuple):
    role: Role
    # A moderator's is what the history of a case shows.
    name: str


GAME_SERVER = Caller(Role.GAME, "game")
FIRST_MODERATOR = Caller(Role.MODERATOR, "admin")
_SETTING_OF = {GAME_SERVER: "CHATWARDEN_API_KEY", FIRST_MODERATOR: "CHATWARDEN_MODERATOR_KEYS"}


def digest_of(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def is_short(key: str) -> bool:
    return len(key) < _SHORTEST_SAFE_KEY


class Keys:
    """Holds digests alone, so the time that a look-up takes says nothing about a key."""

    def __init__(self, callers: dict[str, Caller], warning: str = "") -> None:
        self.by_digest = callers
        self.warning = warning

    def identify(self, key: str) -> Caller | None:
        return self.by_digest.get(digest_of(key))

    def has_moderator(self, name: str) -> bool:
        return Caller(Role.MODERATOR, name) in self.by_digest.values()


def configured_keys(settings: Settings) -> Keys:
    given = [(key, GAME_SERVER) for key in _listed(settings.api_key)]
    for place, entry in enumerate(_listed(settings.moderator_keys), 1):
        name, _, key = map(str.strip, entry.partition(":"))
        if not (name and key and name.isprintable()):
            raise SettingsError(
                f"CHATWARDEN_MODERATOR_KEYS is not of the form NAME:KEY,NAME:KEY. {_REMEDY}"
            )
        if is_short(key):
            # It opens players' messages, and the API answers guesses as fast as they come.
            # The name is not quoted: written the wrong way round, it is the key.
            raise SettingsError(
                f"The key of entry {place} in CHATWARDEN_MODERATOR_KEYS (NAME:KEY,NAME:KEY) has "
                f"under {_SHORTEST_SAFE_KEY} characters. {_REMEDY}"
            )
        given.append((key, Caller(Role.MODERATOR, name)))
    if not all(key.isascii() and key.isprintable() for key, _ in given):
        raise SettingsError(f"A key has characters that HTTP cannot carry. {_REMEDY}")
    callers = {digest_of(key): caller for key, caller in given}
    if len(callers) < len(set(given)):
        raise SettingsError(
            f"One key is given twice in CHATWARDEN_API_KEY and CHATWARDEN_MODERATOR_KEYS. {_REMEDY}"
        )
    if any(is_short(key) for key, _ in given):
        return Keys(callers, SHORT_KEY)
    return Keys(callers)


def load_keys(
    settings: Settings,
    store: Store,
    show: Callable[[str], None],
    *,
    renew: bool = False,
    is_exposed: bool = False,
) -> Keys:
    """A role with no key set gets one that is made once, shown once, and stored as a digest."""
    configured = configured_keys(settings)
    if configured.warning:
        if is_exposed:
            raise SettingsError(configured.warning)
        show(configured.warning)
    callers = configured.by_digest
    for caller, setting in _SETTING_OF.items():
        if all(caller.role is not each.role for each in callers.values()):
            key = secrets.token_hex(32)
            digest = _keep_first(store, caller.role, digest_of(key), renew=renew)
            callers[digest] = caller
            if digest == digest_of(key):
                show(f"{setting} is not set, so here is a {caller.role} key, shown once: {key}")
            else:
                show(f"The {caller.role} key is the one shown before. --new-keys replaces it.")
    return Keys(callers)


def _keep_first(store: Store, role: Role, digest: str, *, renew: bool) -> str:
    place = store.key(_DIGESTS, role.value)

    def work(transaction: Transaction) -> str:
        if not renew and (stored := transaction.get(_DIGESTS, place)):
            return stored
        transaction.put(place, digest, FOREVER)
        return digest

    return store.run(work)


def _listed(setting: str) -> list[str]:
    return [each.strip() for each in setting.split(",") if each.strip()]
