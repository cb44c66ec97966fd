"""Builds the graded lexicon from public word lists, which are noisy in different ways."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from ahocorasick_rs import AhoCorasick

from chatwarden.names.model_files import GradedTerms
from chatwarden.names.spelling import Spelling
from chatwarden.text.vocabulary import COMMON, KNOWN

from ..data.catalogue import catalogue, data_file, read_rows
from ..data.written import FOLDER

Graded = Iterator[tuple[str, int]]

_LONGEST_PHRASE_IN_WORDS = 3
_FEWEST_USES_OF_A_COMPOUND = 300


@cache
def own_grades() -> dict[str, int]:
    lines = (FOLDER / "name_terms.txt").read_text(encoding="utf-8").splitlines()
    return {
        " ".join(Spelling(term).words): int(line[0])
        for line in lines
        if not line.startswith("#")
        for term in line[2:].split(", ")
    }


def _surge(data_dir: Path) -> Graded:
    for row in read_rows(data_dir, "lex-surge/profanity_en.csv"):
        yield row["text"], 2 if float(row["severity_rating"]) > 1.3 else 1


def _sojevic(data_dir: Path) -> Graded:
    for entry in json.loads(data_file(data_dir, "lex-dsojevic/en.json").read_bytes()):
        for term in entry["match"].replace("*", "").split("|"):
            yield term, 2 if entry["severity"] > 1 else 1


def _ldnoobw(data_dir: Path) -> Graded:
    for file in catalogue()["lex-ldnoobw"].files:
        if file.name.endswith(".txt") and file.name != "tlh.txt":
            content = data_file(data_dir, f"lex-ldnoobw/{file.name}").read_text(encoding="utf-8")
            # The lists are ungraded. A short word is often innocent in some other language.
            for term in content.splitlines():
                yield term, 1 if len(term) < 7 and Spelling(term).letters.isascii() else 2


def _rustrict(data_dir: Path) -> Graded:
    for row in read_rows(data_dir, "lex-rustrict/profanity.csv"):
        if weight := max(int(row[kind]) for kind in ("profane", "offensive", "sexual")):
            yield row["word"], min(2, weight)


def _compounds(data_dir: Path) -> Graded:
    for row in read_rows(data_dir, "lex-pejorative-compounds/counts.csv"):
        if float(row["count"]) >= _FEWEST_USES_OF_A_COMPOUND:
            worst = max(own_grades().get(row[part], 0) for part in ("pre", "suff"))
            yield row["pre"] + row["suff"], min(2, worst)


LEXICONS: dict[str, Callable[[Path], Graded]] = {
    "lex-surge": _surge,
    "lex-dsojevic": _sojevic,
    "lex-ldnoobw": _ldnoobw,
    "lex-rustrict": _rustrict,
    "lex-pejorative-compounds": _compounds,
}


def _is_short(term: str) -> bool:
    return len(term.encode()) < 5


def build_terms(
    lexicons: Collection[str], data_dir: Path, harmless_names: Iterable[str]
) -> tuple[GradedTerms, dict[str, int]]:
    """Return the lexicon, and how many of its terms each list gave."""
    uses = Counter(word for name in harmless_names for word in set(Spelling(name).words))
    terms = {term.replace(" ", ""): (term, grade) for term, grade in own_grades().items()}
    grave = [key for key, (_, grade) in terms.items() if grade == 3]
    counts = dict.fromkeys(lexicons, 0)
    listed = [
        (name, Spelling(written.strip().lower()), grade)
        for name in lexicons
        for written, grade in LEXICONS[name](data_dir)
    ]
    votes = Counter(
        key for _, key in {(name, each.letters) for name, each, grade in listed if grade > 1}
    )
    for name, spelling, listed_grade in sorted(listed, key=lambda entry: -entry[2]):
        key, term = spelling.letters, " ".join(spelling.words)
        if key not in terms and (grade := _checked(spelling, listed_grade, uses, votes[key])):
            terms[key] = term, 3 if any(root in key for root in grave) else grade
            counts[name] += 1
    grades = dict(sorted(entry for entry in terms.values() if entry[1]))
    innocent = set(uses)
    if "lex-rustrict" in lexicons:
        cleared = data_file(data_dir, "lex-rustrict/false_positives.txt").read_text(
            encoding="utf-8"
        )
        innocent.update(word for word in cleared.splitlines() if len(word) > 4)
    finder = AhoCorasick([term.replace(" ", "") for term in grades if len(term) > 2])
    look_alikes = (
        word
        for word in innocent - KNOWN - terms.keys()
        if word.isalpha() and finder.find_matches_as_indexes(word)
    )
    return GradedTerms(grades, tuple(sorted(look_alikes))), counts


def _checked(spelling: Spelling, grade: int, harmless_uses: Counter[str], votes: int) -> int:
    """Lower a list's grade where the term has an innocent life, unless several lists agree."""
    key, words = spelling.letters, spelling.words
    # Leetspeak is undone when a name is read, so the lists' samples of it add only accidents.
    if not key.isalpha() or len(key.encode()) < 4 or len(words) > _LONGEST_PHRASE_IN_WORDS:
        return 0
    if key in COMMON or harmless_uses[key] > 1:
        return 0
    if votes > 1 and len(key) > 6 and not harmless_uses[key]:
        return grade
    has_offensive_word = any(own_grades().get(word, 0) > 1 for word in words)
    everyday_phrase = len(words) > 1 and KNOWN.issuperset(words) and not has_offensive_word
    is_derived = any(key.startswith(root) for root in _long_offensive_roots())
    if harmless_uses[key] or everyday_phrase or _is_short(key) or (key in KNOWN and not is_derived):
        return min(grade, 1)
    return grade


@cache
def _long_offensive_roots() -> tuple[str, ...]:
    return tuple(term for term, grade in own_grades().items() if grade > 1 and len(term) > 3)


def root_of(term: str) -> str:
    """Terms that share a root share a split: our own term inside it, or its first letters."""
    key = term.replace(" ", "")
    inside = (root for root in _long_offensive_roots() if root in key)
    return min(inside, key=len, default=key[:5])
