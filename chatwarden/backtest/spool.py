"""A log and its scores in a nameless temporary file, to go over them again without a model."""

import os
import pickle
from collections.abc import Iterable, Iterator
from typing import IO

from .rows import Row
from .scoring_once import ScoringOnce


class Spool:
    """It unpickles only what it has written itself."""

    def __init__(self, warden: ScoringOnce, file: IO[bytes]) -> None:
        self._warden, self._file = warden, file
        self._places: list[int] = []

    def keeping(self, batches: Iterable[list[Row]]) -> Iterator[list[Row]]:
        """Keep each batch when the next is asked for, with the scores that it got meanwhile."""
        for rows in batches:
            yield rows
            self._places.append(self._keep(rows))

    def replay(self) -> Iterator[list[Row]]:
        for number, place in enumerate(self._places):
            self._file.seek(place)
            rows, known = pickle.load(self._file)
            self._warden.known.clear()
            self._warden.known.update(known)
            yield rows
            # Unlabelled rows and joined texts are first scored in a replay.
            if len(self._warden.known) > len(known):
                self._places[number] = self._keep(rows)

    def _keep(self, rows: list[Row]) -> int:
        place = self._file.seek(0, os.SEEK_END)
        pickle.dump((rows, self._warden.known), self._file)
        return place
