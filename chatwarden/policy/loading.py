"""Reads a policy from a preset's name or a TOML file, and names the key at fault."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ..errors import PolicyError
from ..german.detection import primary_tag
from ..names.impersonation import ReservedNames
from ..text import normalise
from ..toml_file import read_toml, suggest
from . import memory_tables
from .presets import MAY_ESCALATE, NAME_PRESETS, PRESETS, SELF_HARM, SIGNAL_PRESETS
from .rules import NEVER, NameRules, NameThresholds, Policy, Rules, SignalThresholds, Thresholds
from .tables import table
from .terms import Terms

_RULE_KEYS = (
    "preset",
    "thresholds",
    "self_harm",
    "allowed_terms",
    "blocked_terms",
    "reserved_names",
    "language",
    "exempt",
)
_SECTION_KINDS = ("channels", "profiles")

Ladder = TypeVar("Ladder", Thresholds, NameThresholds, SignalThresholds)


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


def build_policy(document: dict[str, Any], name: str, over: Policy | None = None) -> Policy:
    """A channel's section changes the top level's rules, and a profile's changes those.

    At each of these levels, `document` changes what the policy that it lies `over` says.
    """
    table(document, "", (*_RULE_KEYS, *_SECTION_KINDS, *memory_tables.NAMES))
    documents = (*over.documents, document) if over else (document,)
    names = NameRules(NAME_PRESETS["standard"], ReservedNames())
    base = Rules(PRESETS["standard"], SELF_HARM, Terms(), names, SIGNAL_PRESETS["standard"])
    base = _apply_all(documents, "", base)
    channels, profiles = (_sections(documents, kind) for kind in _SECTION_KINDS)
    by_channel: dict[str | None, Rules] = {None: base}
    for channel, sections in channels.items():
        by_channel[channel] = _apply_all(sections, f"channels.{channel}.", base)
    rules: dict[tuple[str | None, str | None], Rules] = {}
    for key, channel_rules in by_channel.items():
        rules[key, None] = channel_rules
        for profile, sections in profiles.items():
            rules[key, profile] = _apply_all(sections, f"profiles.{profile}.", channel_rules)
    strikes, context = memory_tables.read(documents, _RULE_KEYS)
    digest = _digest([{repr(key): value for key, value in rules.items()}, strikes, context])
    return Policy(name, f"{name}-{digest}", documents, strikes, context, rules)


def _digest(rules: object) -> str:
    """The version changes with the rules in force, not with the file's layout."""
    content = msgspec.json.encode(
        rules,
        enc_hook=lambda part: (
            [part.allowed, part.blocked] if isinstance(part, Terms) else part.names
        ),
        order="sorted",
    )
    return hashlib.sha256(content).hexdigest()[:8]


def _sections(documents: Iterable[dict[str, Any]], kind: str) -> dict[str, list[dict[str, Any]]]:
    sections = defaultdict(list)
    for document in documents:
        for name, value in table(document.get(kind, {}), f"{kind}.").items():
            sections[name].append(table(value, f"{kind}.{name}.", _RULE_KEYS))
    return sections


def _apply_all(sections: Iterable[dict[str, Any]], at: str, rules: Rules) -> Rules:
    for section in sections:
        rules = _apply(section, at, rules)
    return rules


def _apply(section: dict[str, Any], at: str, rules: Rules) -> Rules:
    chat, names, signals = rules.thresholds, rules.names.thresholds, rules.signals
    if "preset" in section:
        if (preset := str(section["preset"]).strip().lower()) not in PRESETS:
            raise PolicyError(f"{at}preset names no preset. {suggest(preset, PRESETS)}")
        chat, names, signals = PRESETS[preset], NAME_PRESETS[preset], SIGNAL_PRESETS[preset]
    given = table(
        section.get("thresholds", {}), f"{at}thresholds.", [*chat, *signals, "name"], _RULE_KEYS
    )
    chat = {label: _ladder(given, label, at, inherited) for label, inherited in chat.items()}
    signals = {row: _ladder(given, row, at, inherited) for row, inherited in signals.items()}
    for row, limits in signals.items():
        if limits.escalate != NEVER and row not in MAY_ESCALATE:
            raise PolicyError(
                f"{at}thresholds.{row}.escalate would punish an opinion that no person has "
                "judged. Use review."
            )
    reserved = rules.names.reserved
    if added := _term_list(section, at, "reserved_names"):
        reserved = ReservedNames([*reserved.names, *added.values()])
    self_harm = rules.self_harm
    if "self_harm" in section:
        self_harm = _threshold(section["self_harm"], f"{at}self_harm")
    name_rules = NameRules(_ladder(given, "name", at, names), reserved)
    if not isinstance(exempt := section.get("exempt", rules.exempt), bool):
        raise PolicyError(f"{at}exempt must be true or false, without quotes. Correct it.")
    language = _language(section.get("language", rules.language), f"{at}language")
    terms = _terms(section, at, rules.terms)
    return Rules(chat, self_harm, terms, name_rules, signals, language, exempt)


def _language(value: object, key: str) -> str:
    if not isinstance(value, str) or not re.fullmatch("[a-z]{2,3}|auto", tag := primary_tag(value)):
        raise PolicyError(f'{key} must be a language code, such as "de", or "auto". Correct it.')
    return tag


def _ladder(thresholds: dict[str, Any], row: str, section_at: str, inherited: Ladder) -> Ladder:
    at, actions = f"{section_at}thresholds.{row}.", inherited.__struct_fields__
    given = table(thresholds.get(row, {}), at, actions, _RULE_KEYS)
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
