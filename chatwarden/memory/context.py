"""A player's last few messages, to catch abuse that is split among them."""

from bisect import insort
from operator import attrgetter

import msgspec

from ..store.store import Shelf

LIFETIME = 300
_MOST_PIECES = 16
_MOST_SEEN = 32
_LONGEST_PIECE = 40
_LONGEST_RUN = 80
_time = attrgetter("at")


class Piece(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """With no text, it stands for a message that parts those around it."""

    identity: str
    id: str | None
    revision: int
    channel: str | None
    at: float
    text: str
    # How much like abuse it read alone.
    abuse: float


class Context(msgspec.Struct, gc=False, array_like=True):
    pieces: list[Piece] = []
    # The identities of the latest events, whether or not they are pieces.
    seen: list[str] = []

    def add(self, piece: Piece, longest_pause: float) -> list[Piece]:
        """Take a message in, and return the unbroken run of pieces that holds it."""
        self.seen.append(piece.identity)
        del self.seen[:-_MOST_SEEN]
        if len(piece.text) > _LONGEST_PIECE:
            piece = msgspec.structs.replace(piece, text="")
        pieces = self.pieces
        # Twice the pause leaves room for a piece that comes late.
        if not pieces or piece.at - pieces[-1].at > 2 * longest_pause:
            self.pieces = [piece]
            return self.pieces[:]
        place = piece.id, piece.channel
        earlier = next((each for each in pieces if (each.id, each.channel) == place), None)
        if earlier and piece.id is not None and earlier.revision != piece.revision:
            if earlier.revision > piece.revision:
                return []
            pieces.remove(earlier)
            piece = msgspec.structs.replace(piece, at=earlier.at)
        insort(pieces, piece, key=_time)
        oldest = pieces[-1].at - LIFETIME
        self.pieces = [each for each in pieces[-_MOST_PIECES:] if each.at > oldest]
        in_channel = [each for each in pieces[-_MOST_PIECES:] if each.channel == piece.channel]
        return _run_around(piece, in_channel, longest_pause)

    def spend(self, messages: set[str | None], channel: str | None) -> None:
        """Pieces that have been acted on are not read again."""
        self.pieces = [
            msgspec.structs.replace(each, text="")
            if each.id in messages and each.channel == channel
            else each
            for each in self.pieces
        ]


CONTEXTS = Shelf("context", Context)


def _run_around(piece: Piece, pieces: list[Piece], longest_pause: float) -> list[Piece]:
    if not piece.text or piece not in pieces:
        return []
    first = last = pieces.index(piece)
    room = _LONGEST_RUN - len(piece.text)

    def joins(other: int, neighbour: int) -> bool:
        pause = abs(pieces[other].at - pieces[neighbour].at)
        return 0 < len(pieces[other].text) < room and pause <= longest_pause

    while last + 1 < len(pieces) and joins(last + 1, last):
        last += 1
        room -= len(pieces[last].text) + 1
    while first and joins(first - 1, first):
        first -= 1
        room -= len(pieces[first].text) + 1
    return pieces[first : last + 1]
