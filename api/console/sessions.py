"""Who is signed in. Sessions are in the store, so they hold across restarts and servers."""

import secrets

from chatwarden.store.store import Shelf, Store

from ..keys import Keys, Role, digest_of

SESSION_SECONDS = 12 * 60 * 60
# A session holds its key's digest, so it ends when the key is withdrawn.
_SESSIONS = Shelf("session", str)


class Sessions:
    def __init__(self, store: Store, keys: Keys) -> None:
        self._store, self._keys = store, keys

    def begin(self, key: str) -> str | None:
        """Return a new session's token, if the key is a moderator's."""
        if not self._moderator_with(digest := digest_of(key.strip())):
            return None
        place = self._store.key(_SESSIONS, token := secrets.token_urlsafe(32))
        self._store.run(lambda transaction: transaction.put(place, digest, SESSION_SECONDS))
        return token

    def moderator_of(self, token: str) -> str | None:
        digests = self._store.read(_SESSIONS, [self._store.key(_SESSIONS, token)])
        return self._moderator_with(digests[0]) if digests else None

    def end(self, token: str) -> None:
        self._store.run(lambda transaction: transaction.delete(self._store.key(_SESSIONS, token)))

    def form_token(self, token: str) -> str:
        """What only this session's own pages know."""
        return self._store.vault.hash("form", token)

    def _moderator_with(self, digest: str) -> str | None:
        caller = self._keys.by_digest.get(digest)
        return caller.name if caller and caller.role is Role.MODERATOR else None
