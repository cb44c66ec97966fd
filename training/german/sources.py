"""The German sources, each mapped onto the model's heads."""

import csv
import html
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from chatwarden.german.heads import CALL, CLASSES, ORDER, SELF_HARM, VIOLENCE
from chatwarden.labels import ORDER_LABELS, Label

from ..data.catalogue import read_rows
from ..data.written import WRITTEN, half_of, read_written
from .posts import Post, Split, preprocess, split_of
from .tasks import GERMEVAL_2025, TASKS, read_task

GAHD, GERMEVAL_2018, GERMEVAL_2021, ENGLISH = "gahd", "germeval2018", "germeval2021", "english"

_NO, _YES = frozenset({"no"}), frozenset({"yes"})
_HARMLESS = frozenset({Label.NON_TOXIC})
_PASSING = _HARMLESS | {Label.OTHER_OFFENSIVE}
_FINE_CLASSES = {
    "OTHER": _HARMLESS,
    "PROFANITY": frozenset({Label.OTHER_OFFENSIVE}),
    "INSULT": frozenset({Label.INSULT}),
    "ABUSE": frozenset({Label.INSULT, Label.HATE, Label.THREAT}),
}
_TWEET_MARKS = re.compile(r"\|LBR\||@\w+")
_ENGLISH_GROUPS = {
    *("game_violence", "hate", "identity", "insults", "jargon", "ordinary", "self_harm"),
    *("self_mockery", "swearing", "terse", "threats"),
}


def _post(text: str, classes: frozenset[str], source: str, split: Split, group: str = "") -> Post:
    text = preprocess(" ".join(_TWEET_MARKS.sub(" ", html.unescape(text)).split()))
    return Post(text, {CLASSES: classes, SELF_HARM: _NO}, source, split, group)


def _germeval_2025(data_dir: Path) -> Iterator[Post]:
    """One row for each text, with the labels of every task that has it."""
    labels: dict[tuple[str, Split], dict[str, frozenset[str]]] = {}
    for task in TASKS:
        for posts in read_task(task, data_dir).values():
            for post in posts:
                labels.setdefault((post.text, post.split), {SELF_HARM: _NO}).update(post.labels)
    for (text, split), known in labels.items():
        if known.get(ORDER) == frozenset({"criticism"}) and known.get(VIOLENCE) != _YES:
            # Harsh words on politics are no insult. Some of this network's criticism is hate.
            known[CLASSES] = _PASSING | {Label.HATE}
        yield Post(text, known, GERMEVAL_2025, split)


def _part_of_training_file(text: str) -> Split:
    return "validation" if split_of(text) == "validation" else "train"


def germeval_2018(data_dir: Path) -> Iterator[Post]:
    for file in "training", "test":
        name = f"{GERMEVAL_2018}/germeval2018.{file}.txt"
        for row in read_rows(data_dir, name, "\t", csv.QUOTE_NONE, ("text", "coarse", "fine")):
            split = "test" if file == "test" else _part_of_training_file(row["text"])
            yield _post(row["text"], _FINE_CLASSES[row["fine"]], GERMEVAL_2018, split, row["fine"])


def _germeval_2021(data_dir: Path) -> Iterator[Post]:
    # Sarcasm counts as toxic there, so the model may take a toxic row for mere rudeness.
    toxic = frozenset({Label.OTHER_OFFENSIVE, Label.INSULT, Label.HATE})
    for file in "Train", "Test":
        for row in read_rows(data_dir, f"{GERMEVAL_2021}/GermEval21_{file}Data.csv"):
            text = row["comment_text"]
            split = "test" if file == "Test" else _part_of_training_file(text)
            yield _post(
                text, toxic if row["Sub1_Toxic"] == "1" else _HARMLESS, GERMEVAL_2021, split
            )


def gahd(data_dir: Path) -> Iterator[Post]:
    splits: dict[str, Split] = {"train": "train", "dev": "validation", "test": "test"}
    hateful = frozenset({Label.HATE, Label.THREAT, Label.EXTREMISM})
    for row in read_rows(data_dir, f"{GAHD}/gahd.csv"):
        yield _post(
            row["text"], hateful if row["label"] == "1" else _PASSING, GAHD, splits[row["split"]]
        )


def _written(label: str, text: str, source: str, split: Split, group: str) -> Post:
    """A label is a class and tags, as in `threat+call+violence`."""
    kind, *tags = label.split("+")
    labels = {
        CLASSES: _PASSING if kind == SELF_HARM else frozenset({Label(kind)}),
        SELF_HARM: _YES if kind == SELF_HARM else _NO,
        CALL: _YES if "call" in tags else _NO,
        VIOLENCE: _YES if "violence" in tags or kind == Label.THREAT else _NO,
        ORDER: frozenset(tags).intersection(ORDER_LABELS) or frozenset({"nothing"}),
    }
    return Post(text, labels, source, split, group)


def written(_: Path | None = None) -> Iterator[Post]:
    for group, label, text in read_written("german"):
        yield _written(label, text, WRITTEN, "train", group)
    for group, label, text in read_written("chat"):
        if group == "german" and label != Label.EXTREMISM:
            yield _written(label, text, WRITTEN, "train", group)
    for group, label, text in read_written("german_held_out"):
        yield _written(label, text, WRITTEN, half_of(text), group)
    for group, label, text in read_written("languages_held_out"):
        if group == "german":
            yield _written(label, text, WRITTEN, "test", "mixed")


def _english(_: Path) -> Iterator[Post]:
    """German players write half of their words in English."""
    for group, label, text in read_written("chat"):
        if group in _ENGLISH_GROUPS:
            yield _written(label, text, ENGLISH, "train", group)


SOURCES: dict[str, Callable[[Path], Iterator[Post]]] = {
    GERMEVAL_2025: _germeval_2025,
    GERMEVAL_2018: germeval_2018,
    GERMEVAL_2021: _germeval_2021,
    GAHD: gahd,
    WRITTEN: written,
    ENGLISH: _english,
}
