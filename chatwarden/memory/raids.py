"""Near-identical abuse from several accounts in a short time."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import msgspec
from rapidfuzz import fuzz, process

from ..events import Event, is_from_discord
from ..policy.rules import ContextRules
from ..store.store import Shelf, Store, Transaction
from ..text import normalise
from .context import LIFETIME

_MOST_SIGHTINGS = 128
_MOST_RAIDS = 32
_LEAST_SIMILARITY = 75
_COMPARED_CHARACTERS = 160
# Strangers in different matches type the same short insults all day.
_DISTINCTIVE_FROM = 20
_NOT_LETTERS = re.compile(r"[\W\d_]+")


class Sighting(msgspec.Struct, frozen=True, gc=False, array_like=True):
    gist: str
    author: str
    at: float
    case: str


class Raid(msgspec.Struct, gc=False, array_like=True):
    gist: str
    # Whose text `gist` is.
    author: str
    # Of its latest message.
    at: float
    case: str
    channel: str | None
    is_everywhere: bool


class Match(NamedTuple):
    raid: str
    # For a new raid, the cases of the messages that led up to it.
    forerunners: Sequence[str] = ()


SIGHTINGS = Shelf("sightings", list[Sighting])
RAIDS = Shelf("raids", list[Raid])

Seen = TypeVar("Seen", Sighting, Raid)


def keys_for(store: Store, community: str, channel: str | None) -> tuple[str, str, str]:
    """The keys of the raids, and of the sightings in the channel and in the whole community."""
    return (
        store.key(RAIDS, community),
        store.key(SIGHTINGS, community, channel),
        store.key(SIGHTINGS, community),
    )


def watch(
    transaction: Transaction, event: Event, sighting: Sighting, rules: ContextRules, new_raid: str
) -> Match | None:
    """Note an abusive message, and return the raid that it belongs to or starts."""
    raids_key, *places = keys_for(transaction.store, event.community, event.channel)
    raids = transaction.get(RAIDS, raids_key) or []
    for raid in _alike(sighting, raids, rules.raid_seconds):
        if raid.is_everywhere or raid.channel == event.channel:
            raid.at = max(raid.at, sighting.at)
            transaction.put(raids_key, _current(raids, sighting.at, _MOST_RAIDS), LIFETIME)
            return Match(raid.case)
    # A Discord server's channels have one audience.
    is_everywhere = len(sighting.gist) >= _DISTINCTIVE_FROM or is_from_discord(event.source)
    alike: dict[Sighting, None] = {}
    for key in places if is_everywhere else places[:1]:
        sightings = transaction.get(SIGHTINGS, key) or []
        alike.update(dict.fromkeys(_alike(sighting, sightings, rules.raid_seconds)))
        # Unchecked, or all workers would queue up here. A lost sighting only delays the alarm.
        kept = _current([*sightings, sighting], sighting.at, _MOST_SIGHTINGS)
        transaction.put(key, kept, LIFETIME, checked=False)
    if len({sighting.author, *(each.author for each in alike)}) < rules.raid_accounts:
        return None
    raid = Raid(sighting.gist, sighting.author, sighting.at, new_raid, event.channel, is_everywhere)
    transaction.put(raids_key, _current([*raids, raid], sighting.at, _MOST_RAIDS), LIFETIME)
    return Match(new_raid, [each.case for each in alike])


def gist_of(text: str) -> str:
    """What is left when disguises, counters and punctuation are gone."""
    normalised = normalise(text[: 4 * _COMPARED_CHARACTERS]).text
    return (_NOT_LETTERS.sub(" ", normalised).strip() or normalised)[:_COMPARED_CHARACTERS]


def _alike(sighting: Sighting, others: list[Seen], seconds: float) -> list[Seen]:
    if not others:
        return []
    found = process.extract(
        sighting.gist,
        [other.gist for other in others],
        scorer=fuzz.ratio,
        score_cutoff=_LEAST_SIMILARITY,
        limit=None,
    )
    return [
        others[place] for _, _, place in found if abs(sighting.at - others[place].at) <= seconds
    ]


def _current(entries: list[Seen], at: float, most: int) -> list[Seen]:
    """Rewriting a list must not keep its old text alive."""
    return [each for each in entries[-most:] if each.at > at - LIFETIME]
