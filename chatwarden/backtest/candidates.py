"""A policy's variants, in a row from the one that acts on most to the one that acts on least."""

import copy
from collections.abc import Iterator
from functools import reduce
from typing import Any

from msgspec.structs import asdict

from ..events import Kind
from ..policy.loading import build_policy
from ..policy.rules import NEVER, Policy, Rules
from .report import Both

# Finer at the ends, where a small step moves many messages.
_LEVELS = [each / 1000 for each in (*range(5, 50), *range(50, 950, 5), *range(950, 1001))]

# A threshold's place in a policy file, and its value before and after.
Edit = tuple[tuple[str, ...], float, float]


class Candidates:
    """Those before `own` warn sooner, and punish no sooner. Those after it have a floor."""

    def __init__(self, policy: Policy, kind: Kind, name: str) -> None:
        self._policy, self._kind, self._name = policy, kind, name
        (self._document,) = policy.documents
        sooner = [edits for level in _LEVELS if (edits := tuple(self._warning_from(level)))]
        later = [edits for level in _LEVELS if (edits := tuple(self._floored_at(level)))]
        self._edits = [*sooner, (), *later]
        self._built: dict[int, Policy] = {}
        self.own = len(sooner)

    def __len__(self) -> int:
        return len(self._edits)

    def __getitem__(self, place: int) -> Policy:
        if place not in self._built:
            document = copy.deepcopy(self._document)
            for (*tables, key), _, value in self._edits[place]:
                reduce(lambda outer, name: outer.setdefault(name, {}), tables, document)[key] = (
                    value
                )
            self._built[place] = build_policy(document, self._name)
        return self._built[place]

    def changes(self, place: int) -> dict[str, Both[float]]:
        return {".".join(key): Both(old, new) for key, old, new in self._edits[place] if old != new}

    def _warning_from(self, level: float) -> Iterator[Edit]:
        """A section that has thresholds of its own keeps them, and "never" stays."""
        for row, ladder in self._ladders(self._policy.rules[None, None]):
            (mildest, own), *harsher = ladder.items()
            if own == NEVER or level >= min(ladder.values()):
                continue
            yield ("thresholds", row, mildest), own, level
            # These may have been raised by the mildest, and must not sink with it.
            for action, value in harsher:
                if value == own:
                    yield ("thresholds", row, action), own, own

    def _floored_at(self, level: float) -> Iterator[Edit]:
        for at, section, rules in self._sections():
            for row, ladder in self._ladders(rules):
                written = section.get("thresholds", {}).get(row, {})
                for action, value in ladder.items():
                    is_inherited = at and "preset" not in section and action not in written
                    if value < level and not is_inherited:
                        yield (*at, "thresholds", row, action), value, level

    def _sections(self) -> Iterator[tuple[tuple[str, ...], dict[str, Any], Rules]]:
        rules = self._policy.rules
        yield (), self._document, rules[None, None]
        for name, section in self._document.get("channels", {}).items():
            yield ("channels", name), section, rules[name, None]
        for name, section in self._document.get("profiles", {}).items():
            yield ("profiles", name), section, rules[None, name]

    def _ladders(self, rules: Rules) -> list[tuple[str, dict[str, float]]]:
        if self._kind == "name":
            return [("name", asdict(rules.names.thresholds))]
        return [(label.value, asdict(ladder)) for label, ladder in rules.thresholds.items()]
