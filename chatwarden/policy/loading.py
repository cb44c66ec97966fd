"""Reads a policy from a preset's name or a TOML file, and names the key at fault."""

import hashlib
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ..errors import PolicyError
from ..names.impersonation import ReservedNames
from ..text import normalise
from ..toml_file import read_toml, suggest
from .presets import NAME_PRESETS, PRESETS, SELF_HARM
from .rules import NEVER, NameRules, NameThresholds, Policy, Rules, Thresholds
from .terms import Terms

_RULE_KEYS = (
    "preset",
    "thresholds",
    "self_harm",
    "allowed_terms",
    "blocked_terms",
    "reserved_names",
)
_SECTION_KINDS = ("channels", "profiles")

Ladder = TypeVar("Ladder", Thresholds, NameThresholds)


def load_policy(name_or_path: str) -> Policy:
    if (name := name_or_path.strip().lower()) in PRESETS:
        return build_policy({"preset": name}, name)
    path = Path(name_or_path)
    if not path.suffix and not path.exists():
        raise PolicyError(f"The policy {path} is no preset and no file. {suggest(name, PRESETS)}")
    document = read_toml(path, PolicyError)
    try:
        return build_policy(document, path.stem)
    except PolicyError as error:
        raise PolicyError(f"{path}: {error}") from None


def build_policy(document: dict[str, Any], name: str) -> Policy:
    """A channel's section changes the top level's rules, and a profile's changes those."""
    _table(document, "", (*_RULE_KEYS, *_SECTION_KINDS))
    names = NameRules(NAME_PRESETS["standard"], ReservedNames())
    base = _apply(document, "", Rules(PRESETS["standard"], SELF_HARM, Terms(), names))
    channels, profiles = (_sections(document, kind) for kind in _SECTION_KINDS)
    by_channel: dict[str | None, Rules] = {None: base}
    for channel, section in channels.items():
        by_channel[channel] = _apply(section, f"channels.{channel}.", base)
    rules: dict[tuple[str | None, str | None], Rules] = {}
    for key, channel_rules in by_channel.items():
        rules[key, None] = channel_rules
        for profile, section in profiles.items():
            rules[key, profile] = _apply(section, f"profiles.{profile}.", channel_rules)
    return Policy(f"{name}-{_digest(rules)}", rules)


def _digest(rules: dict[tuple[str | None, str | None], Rules]) -> str:
    """The version changes with the rules in force, not with the file's layout."""
    content = msgspec.json.encode(
        {repr(key): value for key, value in rules.items()},
        enc_hook=lambda part: (
            [part.allowed, part.blocked] if isinstance(part, Terms) else part.names
        ),
        order="sorted",
    )
    return hashlib.sha256(content).hexdigest()[:8]


def _sections(document: dict[str, Any], kind: str) -> dict[str, dict[str, Any]]:
    sections = _table(document.get(kind, {}), f"{kind}.")
    return {name: _table(value, f"{kind}.{name}.", _RULE_KEYS) for name, value in sections.items()}


def _table(value: object, at: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise PolicyError(f"{at[:-1]} must be a table. Write [{at[:-1]}] with its keys below.")
    for key in value:
        if keys is not None and key not in keys:
            hint = suggest(key, keys)
            if key in _RULE_KEYS:
                hint = "Move it above the first [table]."
            raise PolicyError(f"{at}{key} is not a known key. {hint}")
    return value


def _apply(section: dict[str, Any], at: str, rules: Rules) -> Rules:
    chat, names = rules.thresholds, rules.names.thresholds
    if "preset" in section:
        if (preset := str(section["preset"]).strip().lower()) not in PRESETS:
            raise PolicyError(f"{at}preset names no preset. {suggest(preset, PRESETS)}")
        chat, names = PRESETS[preset], NAME_PRESETS[preset]
    given = _table(section.get("thresholds", {}), f"{at}thresholds.", [*chat, "name"])
    chat = {label: _ladder(given, label, at, inherited) for label, inherited in chat.items()}
    reserved = rules.names.reserved
    if added := _term_list(section, at, "reserved_names"):
        reserved = ReservedNames([*reserved.names, *added.values()])
    self_harm = rules.self_harm
    if "self_harm" in section:
        self_harm = _threshold(section["self_harm"], f"{at}self_harm")
    name_rules = NameRules(_ladder(given, "name", at, names), reserved)
    return Rules(chat, self_harm, _terms(section, at, rules.terms), name_rules)


def _ladder(thresholds: dict[str, Any], row: str, section_at: str, inherited: Ladder) -> Ladder:
    at, actions = f"{section_at}thresholds.{row}.", inherited.__struct_fields__
    given = _table(thresholds.get(row, {}), at, actions)
    values = {
        action: _threshold(given[action], at + action) for action in actions if action in given
    }
    floor = 0.0
    for action, value in values.items():
        if value < floor:
            raise PolicyError(
                f"{at}{action} is {value}, below a milder action's {floor}. Raise it, or set the "
                'milder action to "never".'
            )
        floor = floor if value == NEVER else value
    # Whoever raises `warn` does not mean an inherited `hide` to fire below it.
    floor = 0.0
    for action in actions:
        if values.setdefault(action, max(floor, getattr(inherited, action))) != NEVER:
            floor = values[action]
    return type(inherited)(**values)


def _threshold(value: object, key: str) -> float:
    if isinstance(value, str) and value.lower() == "never":
        return NEVER
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= 1:
        raise PolicyError(f'{key} must be a number above 0 and up to 1, or "never". Correct it.')
    return float(value)


def _terms(section: dict[str, Any], at: str, inherited: Terms) -> Terms:
    allowed, blocked = (_term_list(section, at, key) for key in ("allowed_terms", "blocked_terms"))
    if not allowed and not blocked:
        return inherited
    if both := allowed.keys() & blocked.keys():
        raise PolicyError(
            f"{at}allowed_terms and {at}blocked_terms both hold {allowed[min(both)]!r}. Remove one."
        )
    return Terms(
        [*allowed.values(), *_not_among(inherited.allowed, blocked)],
        [*blocked.values(), *_not_among(inherited.blocked, allowed)],
    )


def _not_among(terms: Collection[str], readings: Collection[str]) -> list[str]:
    return [term for term in terms if normalise(term).text not in readings]


def _term_list(section: dict[str, Any], at: str, key: str) -> dict[str, str]:
    """Return the terms by their normalised readings."""
    terms = section.get(key, [])
    if not isinstance(terms, list) or not all(isinstance(term, str) for term in terms):
        raise PolicyError(f'{at}{key} must be a list of quoted terms. Write ["one", "two"].')
    readings = {normalise(term).text: term for term in terms}
    if "" in readings:
        raise PolicyError(f"{at}{key} holds a blank term. Remove it.")
    for term in terms:
        if re.fullmatch(r"\*?[^*]{3,}\*|\*[^*]{3,}", term):
            raise PolicyError(f"{at}{key} holds {term!r}, but * is no wildcard. List each form.")
    return readings
