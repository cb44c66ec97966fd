"""The training set for names: gathered, cleaned with the lexicon, and split by root term."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from chatwarden.names.lexicon import Hit, Lexicon, Placement
from chatwarden.names.model_files import GradedTerms
from chatwarden.names.spelling import Spelling
from chatwarden.text.vocabulary import COMMON, KNOWN

from ..data.written import WRITTEN, half_of
from ..progress import track
from .generator import NameGenerator
from .recipe import NameRecipe
from .rows import NameRow, Split, identity, split_of
from .sources import LISTS, Listed, evaluation_names, written_names, written_phrases
from .terms import LEXICONS, build_terms, own_grades, root_of

GENERATED = "generated"
_NUMERIC_CODE_SHARE = 0.005


class Corpus(msgspec.Struct, frozen=True):
    rows: list[NameRow]
    terms: GradedTerms
    counts: dict[str, int]


def build_corpus(recipe: NameRecipe, data_dir: Path, own: Iterable[NameRow] = ()) -> Corpus:
    """A name that several sources hold takes the first one's label, and a studio's comes first."""
    used = [name for name, rate in recipe.sources.items() if rate]
    share = recipe.held_out_share
    labelled = [
        msgspec.structs.replace(row, split=split_of(identity(row.text), share)) for row in own
    ]
    labelled += [
        msgspec.structs.replace(row, split=half_of(row.text))
        for row in written_names("names_held_out")
    ]
    written = [*written_names(), *written_phrases()] if WRITTEN in used else []
    harmless = [row.text for row in labelled + written if not row.toxic and row.split == "train"]
    terms, term_counts = build_terms(
        [name for name in used if name in LEXICONS], data_dir, harmless
    )
    sorter = _Sorter(terms, share)

    rows = [*labelled, *map(sorter.by_root, written)]
    for name in track([name for name in used if name in LISTS], "Cleaning lists", len(LISTS)):
        listed = _sample(LISTS[name](data_dir), recipe.sources[name], recipe.seed)
        rows += filter(None, (sorter.cleaned(each, name) for each in listed))
    if GENERATED in used:
        rows += sorter.generated(recipe, harmless)

    has_real_names = any(name.startswith(("names-", "plates-")) for name in used)
    reserved = set(map(identity, evaluation_names(data_dir))) if has_real_names else set()
    distinct = {identity(row.text): row for row in labelled[::-1]}
    for row in rows:
        if (key := identity(row.text)) and key not in reserved:
            distinct.setdefault(key, row)
    counts = Counter(row.source for row in distinct.values() if row.split == "train")
    return Corpus(list(distinct.values()), terms, dict(counts) | term_counts)


def _sample(listed: Iterable[Listed], rate: float, seed: int) -> Iterator[Listed]:
    """Few refusals survive cleaning, so all of them are looked at."""
    chance = random.Random(seed)
    return (each for each in listed if each.refused or chance.random() < rate)


def _commonness(term: str) -> int:
    """Rare terms are the lexicon's job. To the LSTM, too many of them are noise."""
    if term in own_grades():
        return 40
    return 4 if root_of(term) in own_grades() or KNOWN.issuperset(term.split()) else 1


class _Sorter:
    """Uses the lexicon to give names their labels and splits."""

    def __init__(self, terms: GradedTerms, held_out_share: float) -> None:
        self._terms = terms
        self._lexicon = Lexicon(terms.by_letters(), terms.innocent)
        self._share = held_out_share

    def _offensive_hits(self, name: str) -> list[Hit]:
        hits = self._lexicon.find(Spelling(name))
        return [hit for hit in hits if self._terms.grades[hit.term] > 1]

    def _split_of_term(self, term: str) -> Split:
        # The shipped model cannot do without the commonest terms, so those are never held out.
        root = root_of(term)
        return (
            "train"
            if own_grades().get(root) or term in own_grades()
            else split_of(root, self._share)
        )

    def by_root(self, row: NameRow) -> NameRow:
        """A toxic name follows its terms, so that training never sees a held-out root."""
        hits = self._offensive_hits(row.text) if row.toxic else []
        held_out = {self._split_of_term(hit.term) for hit in hits} - {"train"}
        return msgspec.structs.replace(row, split=min(held_out)) if held_out else row

    def cleaned(self, listed: Listed, source: str) -> NameRow | None:
        """Keep a name only if list and lexicon agree.

        Accepted names include offensive ones, and plates are refused for many reasons besides.
        """
        name = listed.name.strip()
        hits = self._offensive_hits(name)
        if listed.refused:
            return self.by_root(NameRow(name, True, source)) if hits else None
        if any(
            hit.placement >= Placement.JOINED or self._terms.grades[hit.term] > 2 for hit in hits
        ):
            return None
        return NameRow(name, False, source, split_of(identity(name), self._share))

    def generated(self, recipe: NameRecipe, harmless_names: list[str]) -> Iterator[NameRow]:
        chance = random.Random(recipe.seed)
        terms = {term.replace(" ", "") for term in self._terms.grades}
        used_words = (word for name in harmless_names for word in Spelling(name).words)
        fillers = [
            word for word in (*used_words, *sorted(COMMON)) if word.isascii() and word not in terms
        ]
        generator = NameGenerator(recipe.seed, fillers)
        bad = [term for term, grade in self._terms.grades.items() if grade > 1]
        weights = [_commonness(term) for term in bad]
        toxic_count = int(recipe.generated_names / (1 + recipe.harmless_per_toxic) * 1.25)
        for term in chance.choices(bad, weights, k=toxic_count):
            if chance.random() < _NUMERIC_CODE_SHARE:
                yield NameRow(generator.with_numeric_code(), True, GENERATED)
            else:
                yield NameRow(generator.around(term), True, GENERATED, self._split_of_term(term))
        for _ in range(recipe.generated_names - toxic_count):
            pool = self._terms.innocent if chance.random() < 0.2 else None
            name = generator.around(chance.choice(pool or fillers))
            if row := self.cleaned(Listed(name), GENERATED):
                yield row
