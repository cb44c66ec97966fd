"""The training rows: read, normalised, merged, and kept apart from evaluation data."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from chatwarden.scoring.windows import WINDOW
from chatwarden.text import normalise

from ..data.catalogue import read_rows
from ..data.written import WRITTEN
from ..errors import TrainingError
from ..own_labels import OWN
from .examples import Example, Labels
from .recipe import Recipe
from .sources import SOURCES, written_held_out
from .teacher import Teacher

_MOST_COPIES = 4
# No public source marks self-harm, so these must not be taught as its absence.
_MAYBE_SELF_HARM = re.compile(r"(?:kill|hang|hurt)\w* my ?self|suicid|\bkms\b|wan(?:t to|na) die")


class Row(msgspec.Struct, frozen=True):
    """A normalised example. `attributions` has a line for each word, or is unknown."""

    text: str
    labels: Labels
    self_harm: bool | None
    source: str
    copies: int = 1
    attributions: NDArray[np.float32] | None = None


def load_rows(recipe: Recipe, data_dir: Path, own: Iterable[Example] = ()) -> list[Row]:
    """A text that several sources hold takes the label of the first, and `own` comes first."""
    names = [name for name in SOURCES if recipe.sources.get(name)]
    if not names:
        raise TrainingError("Every source is left out. Keep at least one.")
    reserved = {_fingerprint(normalise(text).text) for text in _evaluation_texts(names, data_dir)}
    rows: dict[str, Row] = {}
    for name, examples in (OWN, own), *((name, SOURCES[name].read(data_dir)) for name in names):
        for row in _merge_repeats(examples, name):
            if 0 < len(row.text) <= WINDOW and not _is_reserved(row, reserved):
                rows.setdefault(row.text, row)
    return list(rows.values())


def add_attributions(rows: list[Row], teacher: Teacher) -> list[Row]:
    # The teacher's scores are cached, which is no place for a studio's players' text.
    taught = [row.text for row in rows if row.source != OWN and SOURCES[row.source].taught]
    attributions = dict(zip(taught, teacher.attributions(taught), strict=True))
    return [msgspec.structs.replace(row, attributions=attributions.get(row.text)) for row in rows]


def _merge_repeats(examples: Iterable[Example], source: str) -> Iterator[Row]:
    """Clashing labels go to the majority, and a frequent text counts a few times at most."""
    repeats = defaultdict(list)
    for example in examples:
        repeats[normalise(example.text).text].append(example)
    for text, same in repeats.items():
        labels = Counter(example.labels for example in same).most_common(1)[0][0]
        copies = min(_MOST_COPIES, 1 + int(math.log2(len(same))))
        unmarked = source != WRITTEN and _MAYBE_SELF_HARM.search(text)
        yield Row(text, labels, None if unmarked else same[0].self_harm, source, copies)


def _evaluation_texts(names: list[str], data_dir: Path) -> Iterator[str]:
    for example in (*written_held_out("validation"), *written_held_out("test")):
        yield example.text
    if names != [WRITTEN]:
        for row in read_rows(data_dir, "hatecheck/test_suite_cases.csv"):
            yield row["test_case"]
    if "hatemoji" in names:
        for row in read_rows(data_dir, "hatemoji/check_test.csv"):
            yield row["text"]


def _fingerprint(text: str) -> str:
    return re.sub(r"[\s.,!?'\"]+", "", text)


def _is_reserved(row: Row, reserved: set[str]) -> bool:
    # Stock phrases of a word or two, such as "kys", belong to everybody.
    return row.text.count(" ") > 1 and _fingerprint(row.text) in reserved
