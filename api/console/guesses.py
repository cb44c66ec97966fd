"""Slows down whoever guesses at keys."""

from threading import Lock

from cachetools import TTLCache

MOST_GUESSES = 10
PAUSE_SECONDS = 5 * 60
_MOST_ADDRESSES = 100_000


class Guesses:
    def __init__(self) -> None:
        self._by_address: TTLCache[str, int] = TTLCache(_MOST_ADDRESSES, PAUSE_SECONDS)
        self._lock = Lock()

    def admit(self, address: str) -> bool:
        """An attempt counts before its result is known, so that many at once gain nothing."""
        with self._lock:
            if (made := self._by_address.get(address, 0)) < MOST_GUESSES:
                self._by_address[address] = made + 1
        return made < MOST_GUESSES

    def was_right(self, address: str) -> None:
        """Only this attempt is taken back, or one's own key would pay for guesses at another's."""
        with self._lock:
            self._by_address[address] = self._by_address.get(address, 1) - 1
