"""Names that pose as staff."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from .lexicon import Hit, Lexicon, Placement
from .spelling import Spelling

RESERVED_NAMES = ("admin", "administrator", "moderator", "game master")

# Everyday words, which claim a role only as a badge, or when the name is nothing but such words.
_ROLES = ("gm", "mod", "dev", "developer", "staff", "system", "official", "sysop")
_OFFICES = (
    *("support", "server", "console", "security", "helpdesk", "customer", "account", "tech"),
    *("steam", "valve", "discord", "xbox", "psn", "twitch", "verified", "community", "manager"),
)
_TRIMMINGS = ("the", "real", "head", "senior", "team", "game", "bot", "message", "service")
_LOOK_ALIKES = (("i", "l"), ("l", "i"), ("m", "rn"), ("w", "vv"))


class Claim(NamedTuple):
    hit: Hit
    # The name is nothing but the claim, or wears it as a badge.
    is_outright: bool


def _with_look_alikes(terms: Iterable[str]) -> dict[str, str]:
    keys = {key: term for term in terms if (key := Spelling(term).letters)}
    for plain, disguised in _LOOK_ALIKES:
        for key, term in list(keys.items()):
            for spelt in key.replace(plain, disguised), key.replace(plain, disguised, 1):
                keys.setdefault(spelt, term)
    return keys


class ReservedNames:
    def __init__(self, names: Iterable[str] = RESERVED_NAMES) -> None:
        self.names = frozenset(names)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(_with_look_alikes([*_TRIMMINGS, *_OFFICES, *_ROLES, *sorted(self.names)]))

    def claims(self, spelling: Spelling) -> Iterator[Claim]:
        hits = [hit for hit in self._lexicon.find(spelling) if hit.placement >= Placement.JOINED]
        if not hits:
            return
        letters = spelling.letters
        covered = {place for hit in hits for place in range(hit.start, hit.end)}
        rest = {at for at, each in enumerate(letters) if each.isalpha() and each != "x"} - covered
        offices = {hit.term for hit in hits if hit.term in _OFFICES}
        for hit in hits:
            is_badge = (hit.start, hit.end) in spelling.tags
            if hit.term in self.names:
                # "Admin Sam" claims the role. "Ask an admin first" and "Admin's Bane" do not.
                at_edge = not rest or hit.end <= min(rest) or hit.start > max(rest)
                _, end = spelling.locate(hit.start, hit.end)
                possessive = spelling.name.startswith(("'s", "’s"), end)
                if is_badge or (at_edge and not possessive):
                    yield Claim(hit, is_badge or not rest)
            elif (hit.term in _ROLES and (is_badge or not rest)) or (len(offices) > 1 and not rest):
                yield Claim(hit, is_outright=False)
