"""Reads a run of one player's messages as one."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from ..events import Event
from ..policy.rules import PolicyOf
from ..text import normalise
from ..text.vocabulary import COMMON, KNOWN
from ..verdicts import SEVERITY, Action, Delete, Span, Verdict
from ..warden import Warden
from .arrival import Arrival
from .case import Message
from .context import Piece

# Neighbours meet by chance, so together they must read as far worse than any of them alone.
_SURE = 0.8
_LEAST_RISE = 0.2
# For the linear model's guess.
_SUSPECT = 0.7

# The identity of a new message, then those of the pieces of its run.
Key = tuple[str, ...]


class Run(NamedTuple):
    """A new message, and the pieces that it makes a run with."""

    arrival: Arrival
    pieces: list[Piece]


class Split(NamedTuple):
    verdict: Verdict
    messages: tuple[Message, ...]


def abuse_in(verdict: Verdict) -> float:
    """Swearing at nobody does not count, and a blocked term does."""
    if verdict.score == 1 and verdict.action != Action.ALLOW:
        return 1.0
    return verdict.score - verdict.scores["other_offensive"]


def join(run: Sequence[Piece]) -> tuple[str, list[int]]:
    """Return the run as one text, and where each piece starts. A word cut in two is mended."""
    text, starts = "", []
    texts = [piece.text for piece in run]
    glued_until = 0
    for place, piece in enumerate(texts):
        if place >= glued_until:
            text += " " if place else ""
            glued_until = place
        starts.append(len(text))
        text += piece
        if place + 1 >= glued_until:
            glued_until = _end_of_cut_word(texts, place)
    return text, starts


def _end_of_cut_word(texts: Sequence[str], first: int) -> int:
    """Return the place after the last piece of a word that starts at the end of this one."""
    fragments, end = [texts[first].rpartition(" ")[2].lower()], 0
    for place in range(first + 1, len(texts)):
        fragment, more, _ = texts[place].lower().partition(" ")
        fragments.append(fragment)
        if "".join(fragments) in COMMON and not all(map(_is_word, fragments)):
            end = place + 1
        if more:
            break
    return end


def _is_word(fragment: str) -> bool:
    return fragment in COMMON or (len(fragment) > 3 and fragment in KNOWN)


class SplitReader:
    """Judges one batch's runs together, and each only once, however often the batch is tried.

    `find` takes a run that has not been judged for harmless, and leaves it to `judge_wanted`.
    """

    def __init__(self, warden: Warden, policy_of: PolicyOf) -> None:
        self._warden = warden
        self._policy_of = policy_of
        # None for a run that is no worse than its pieces.
        self._verdicts: dict[Key, Verdict | None] = {}
        self._wanted: dict[Key, Run] = {}

    def find(self, run: Run) -> Split | None:
        """Return the gravest stretch around the new message, and of those the shortest."""
        # What came before may dilute a word that is being spelled out.
        if not any(self._known([run, *_tails(run)])):
            return None
        arrival, pieces = run
        own = [piece.identity for piece in pieces].index(arrival.identity)
        ends = range(own + 1, len(pieces) + 1)
        stretches = sorted((pieces[start:end] for start in range(own + 1) for end in ends), key=len)
        parts = [Run(arrival, stretch) for stretch in stretches[1:]]
        judged = zip(self._known(parts), parts, strict=True)
        abusive = ((verdict, part) for verdict, part in judged if verdict)
        return _split(*max(abusive, key=lambda each: _gravity(each[0])))

    def _known(self, runs: list[Run]) -> list[Verdict | None]:
        verdicts = []
        for run in runs:
            key = (run.arrival.identity, *[piece.identity for piece in run.pieces])
            if key not in self._verdicts:
                self._wanted[key] = run
            verdicts.append(self._verdicts.get(key))
        return verdicts

    def judge_wanted(self) -> set[tuple[str, str | None]]:
        """Return the community and author of each run that turned out to be abuse."""
        runs, self._wanted = self._wanted, {}
        suspects = self._screen(runs) if runs else {}
        verdicts = self._warden.check_under(suspects.values(), self._policy_of)
        abusive = {
            key: verdict
            for key, verdict in zip(suspects, verdicts, strict=True)
            if _is_worse_together(verdict, runs[key])
        }
        self._verdicts.update(dict.fromkeys(runs) | abusive)
        return {(verdict.community, verdict.author) for verdict in abusive.values()}

    def _screen(self, runs: dict[Key, Run]) -> dict[Key, Event]:
        """Two in five messages end a run, which is too many for the network."""
        texts = [join(run.pieces)[0] for run in runs.values()]
        readings = [normalise(text).text for text in texts]
        suspicions = self._warden.screen.suspicion(readings)
        suspects = {}
        for (key, run), text, reading, suspicion in zip(
            runs.items(), texts, readings, suspicions, strict=True
        ):
            event = run.arrival.event
            terms = run.arrival.policy.rules_for(event).terms
            worst_alone = max([piece.abuse for piece in run.pieces])
            is_suspect = suspicion >= max(_SUSPECT, worst_alone + _LEAST_RISE)
            if is_suspect or (terms.blocked and terms.find(reading)[1]):
                suspects[key] = replace(event, text=text)
        return suspects


def _tails(run: Run) -> list[Run]:
    """The run's last lone words, and the last of those that are only fragments."""
    arrival, pieces = run
    if len(pieces) < 3 or pieces[-1].identity != arrival.identity:
        return []
    lone = [piece.text.lower() for piece in takewhile(_is_lone, reversed(pieces))]
    fragments = list(takewhile(lambda text: len(text) == 1 or not _is_word(text), lone))
    sizes = {len(lone), len(fragments)}
    return [Run(arrival, pieces[-size:]) for size in sizes if 1 < size < len(pieces)]


def _is_lone(piece: Piece) -> bool:
    return " " not in piece.text


def _gravity(verdict: Verdict) -> int:
    return len(SEVERITY) if verdict.speaks_of_self_harm else SEVERITY[verdict.action]


def _is_worse_together(joined: Verdict, run: Run) -> bool:
    if _gravity(joined) <= _gravity(run.arrival.alone):
        return False
    if joined.speaks_of_self_harm:
        return joined.signals["self_harm"].score >= _SURE
    abuse = abuse_in(joined)
    return abuse >= _SURE and abuse - max(piece.abuse for piece in run.pieces) >= _LEAST_RISE


def _split(joined: Verdict, run: Run) -> Split:
    messages = {
        piece.identity: Message(piece.id, piece.text, _within(joined.spans, start, len(piece.text)))
        for piece, start in zip(run.pieces, join(run.pieces)[1], strict=True)
    }
    effects = tuple(
        each
        for effect in joined.effects
        for each in (
            [replace(effect, message=piece.id) for piece in run.pieces]
            if isinstance(effect, Delete)
            else [effect]
        )
    )
    reasons = (*joined.reasons, f"It was split over {len(messages)} messages.")
    spans = messages[run.arrival.identity].spans
    return Split(
        replace(joined, spans=spans, reasons=reasons, effects=effects), tuple(messages.values())
    )


def _within(spans: Iterable[Span], start: int, length: int) -> tuple[Span, ...]:
    return tuple(
        Span(max(span.start - start, 0), min(span.end - start, length), span.weight)
        for span in spans
        if span.end > start and span.start < start + length
    )
