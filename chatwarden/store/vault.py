"""Keyed hashes for names, and authenticated encryption for values."""

import hashlib
import os

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCMSIV
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from ..errors import StoreError
from .backend import STAMP_SIZE


class Vault:
    def __init__(self, key: str) -> None:
        derived = HKDF(SHA256(), 64, None, b"chatwarden store").derive(os.fsencode(key))
        # Plain GCM allows 2**32 random nonces a key, which a busy stream uses up in a week.
        self._cipher = AESGCMSIV(derived[:32])
        self._hash = hashlib.blake2b(key=derived[32:], digest_size=16)

    def hash(self, *parts: object) -> str:
        digest = self._hash.copy()
        digest.update(ascii(parts).encode())
        return digest.hexdigest()

    def seal(self, key: str, content: bytes) -> bytes:
        """The value is bound to its key, so that it cannot be passed off as another's."""
        nonce = os.urandom(STAMP_SIZE)
        return nonce + self._cipher.encrypt(nonce, content, key.encode())

    def open(self, key: str, sealed: bytes) -> bytes:
        try:
            return self._cipher.decrypt(sealed[:STAMP_SIZE], sealed[STAMP_SIZE:], key.encode())
        except (InvalidTag, ValueError):
            raise StoreError(
                f"The stored value {key} is damaged. Restore the store from a backup."
            ) from None
