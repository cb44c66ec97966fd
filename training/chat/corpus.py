"""The training rows: read, normalised, merged, and kept apart from evaluation data."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from chatwarden.labels import Label
from chatwarden.scoring.blend import Floats
from chatwarden.scoring.leave_one_out import leave_one_out
from chatwarden.scoring.windows import WINDOW
from chatwarden.text import normalise

from ..data.catalogue import read_rows
from ..errors import TrainingError
from ..own_labels import OWN
from .examples import Example
from .recipe import Recipe
from .rows import Row
from .sources import MODEL_WRITTEN, SOURCES, languages_held_out, written_held_out
from .teacher import Teacher

_MOST_COPIES = 4
# The teacher needs a pass for each word, so its cost grows with the square of the length.
_MOST_WORDS_TAUGHT = 9
# No public source marks self-harm, so these must not be taught as its absence.
_MAYBE_SELF_HARM = re.compile(r"(?:kill|hang|hurt)\w* my ?self|suicid|\bkms\b|wan(?:t to|na) die")


def load_rows(recipe: Recipe, data_dir: Path, own: Iterable[Example] = ()) -> list[Row]:
    """A text that several sources hold takes the label of the first, and `own` comes first."""
    names = [name for name in SOURCES if recipe.sources.get(name)]
    if not names:
        raise TrainingError("Every source is left out. Keep at least one.")
    reserved = {_fingerprint(normalise(text).text) for text in _evaluation_texts(names, data_dir)}
    rows: dict[str, Row] = {}
    for name, examples in (OWN, own), *((name, SOURCES[name].read(data_dir)) for name in names):
        for row in merge_repeats(normalised(examples), name):
            if 0 < len(row.text) <= WINDOW and not _is_reserved(row, reserved):
                rows.setdefault(row.text, row)
    return list(rows.values())


def normalised(examples: Iterable[Example]) -> list[Example]:
    return [msgspec.structs.replace(each, text=normalise(each.text).text) for each in examples]


def add_attributions(rows: list[Row], teacher: Teacher) -> list[Row]:
    # The teacher's scores are cached, which is no place for a studio's players' text.
    taught = [
        row.text
        for row in rows
        if row.source != OWN
        and SOURCES[row.source].is_taught
        and row.text.count(" ") < _MOST_WORDS_TAUGHT
    ]
    attributions = dict(zip(taught, leave_one_out(taught, teacher.scores)[1], strict=True))
    return [with_attributions(row, attributions.get(row.text)) for row in rows]


def with_attributions(row: Row, attributions: Floats | None) -> Row:
    # Where the teacher missed the abuse, its zeros would teach the head to miss it too.
    if attributions is None or not (Label.NON_TOXIC in row.labels or attributions.any()):
        return row
    return msgspec.structs.replace(row, attributions=attributions)


def merge_repeats(examples: Iterable[Example], source: str) -> Iterator[Row]:
    """Clashing labels go to the majority, and a frequent text counts a few times at most."""
    repeats = defaultdict(list)
    for example in examples:
        repeats[example.text].append(example)
    for text, same in repeats.items():
        labels = Counter(example.labels for example in same).most_common(1)[0][0]
        copies = min(_MOST_COPIES, 1 + int(math.log2(len(same))))
        unmarked = source not in MODEL_WRITTEN and _MAYBE_SELF_HARM.search(text)
        yield Row(text, labels, None if unmarked else same[0].self_harm, source, copies)


def _evaluation_texts(names: list[str], data_dir: Path) -> Iterator[str]:
    for example in (
        *written_held_out("validation"),
        *written_held_out("test"),
        *languages_held_out(),
    ):
        yield example.text
    if not MODEL_WRITTEN.issuperset(names):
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
