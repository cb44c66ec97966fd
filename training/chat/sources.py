"""Readers for the labelled chat sources, each mapped onto GameTox's classes."""

import csv
import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean
from typing import Literal

import msgspec

from chatwarden.labels import LABELS, Label
from chatwarden.text import normalise
from chatwarden.text.vocabulary import RUDE

from ..data.catalogue import read_rows
from ..data.written import WRITTEN, Half, half_of, read_written
from .examples import Example, Labels

GAMETOX = "gametox"
PAIRS = "pairs"
MODEL_WRITTEN = frozenset({WRITTEN, PAIRS})

_HARMLESS = frozenset({Label.NON_TOXIC})
_MAYBE_SWEARING = _HARMLESS | {Label.OTHER_OFFENSIVE}
_MAYBE_INSULT = _MAYBE_SWEARING | {Label.INSULT}
_RUDE = frozenset({Label.OTHER_OFFENSIVE, Label.INSULT, Label.HATE})
_PERSONAL = frozenset({Label.INSULT, Label.HATE, Label.THREAT})
_HATEFUL = frozenset({Label.HATE, Label.THREAT, Label.EXTREMISM})

_SPREADSHEET_ERRORS = {"#ERROR!", "#NAME?"}
_PLACEHOLDERS = re.compile(
    r"\[(?:SEPA|linebreak|USER|URL|removed|deleted)\]|<\w+>|\bRT\b|@\w+:?|https?://\S+|/?\b[ur]/\w+"
)


def _clean(text: str) -> str:
    return " ".join(_PLACEHOLDERS.sub(" ", html.unescape(text)).split())


def passed(text: str, if_rude: Labels = _MAYBE_SWEARING) -> Labels:
    """Most sources let through swearing, and some insults, that GameTox marks."""
    return _HARMLESS if RUDE.isdisjoint(re.findall(r"\w+", normalise(text).text)) else if_rude


def gametox(data_dir: Path, split: Literal["train", "val"] = "train") -> Iterator[Example]:
    for row in read_rows(data_dir, f"gametox/{split}.csv"):
        if split == "val" or row["message"] not in _SPREADSHEET_ERRORS:
            yield Example(row["message"], frozenset({LABELS[int(float(row["label"]))]}))


def _conda(data_dir: Path) -> Iterator[Example]:
    for row in read_rows(data_dir, "conda/CONDA_train.csv"):
        text = _clean(row["utterance"])
        if row["intentClass"] == "E":
            yield Example(text, _RUDE | {Label.THREAT})
        elif row["intentClass"] == "I":
            yield Example(text, passed(text, _MAYBE_INSULT) | {Label.OTHER_OFFENSIVE})
        else:
            yield Example(text, passed(text, _MAYBE_INSULT))


def _cad(data_dir: Path) -> Iterator[Example]:
    for row in read_rows(data_dir, "cad/cad_v1_1_train.tsv", delimiter="\t"):
        text = _clean(row["text"])
        if row["labels"] in {"Neutral", "CounterSpeech"}:
            yield Example(text, passed(text, _MAYBE_INSULT), self_harm=None)
        elif passed(text) != _HARMLESS:
            # The rest of its abuse was judged with the thread in view.
            yield Example(text, _PERSONAL)


def _convabuse(data_dir: Path) -> Iterator[Example]:
    votes = defaultdict(list)
    for row in read_rows(data_dir, "convabuse/ConvAbuseEMNLPfull.csv"):
        votes[row["user"]].append(row["is_abuse.1"] == "1")
    for text, harmless in votes.items():
        if mean(harmless) > 0.9:
            yield Example(text, passed(text), self_harm=None)
        elif mean(harmless) < 0.2:
            yield Example(text, _RUDE | {Label.THREAT})


def _davidson(data_dir: Path) -> Iterator[Example]:
    # Its "offensive" class mostly marks dialect and casual swearing, so it is left out.
    for row in read_rows(data_dir, "davidson/labeled_data.csv"):
        text = _clean(row["tweet"])
        if row["class"] == "0":
            yield Example(text, _PERSONAL)
        elif row["neither"] == row["count"]:
            yield Example(text, passed(text, _MAYBE_INSULT))


def _dynahate(data_dir: Path) -> Iterator[Example]:
    for row in read_rows(data_dir, "dynahate/db_dev.csv"):
        text = row["text"]
        yield Example(text, _HATEFUL if row["label"] == "hate" else passed(text, _MAYBE_INSULT))


def _edos(data_dir: Path) -> Iterator[Example]:
    for row in read_rows(data_dir, "edos/edos_labelled_aggregated.csv"):
        text = _clean(row["text"])
        if row["split"] == "test":
            continue
        if row["label_sexist"] == "sexist":
            yield Example(text, _PERSONAL)
        elif passed(text) == _HARMLESS:
            yield Example(text, _HARMLESS, self_harm=None)


def _hatemoji(data_dir: Path) -> Iterator[Example]:
    for row in read_rows(data_dir, "hatemoji/build_train.csv"):
        text = row["text"]
        yield Example(text, _HATEFUL if row["label_gold"] == "1" else passed(text, _MAYBE_INSULT))


def _hatexplain(data_dir: Path) -> Iterator[Example]:
    # Its "normal" class is full of slurs, so only hate speech is taken.
    for row in read_rows(data_dir, "hatexplain/train.csv", "\t", csv.QUOTE_NONE):
        if row["label"] == "hatespeech":
            yield Example(_clean(row["text"]), _HATEFUL)


def _read_written(folder: str) -> Iterator[Example]:
    for group, label, text in read_written(folder):
        self_harm = label == "self_harm"
        labels = passed(text) if self_harm else frozenset({Label(label)})
        yield Example(text, labels, self_harm, group)


def written_held_out(half: Half) -> list[Example]:
    return [each for each in _read_written("chat_held_out") if half_of(each.text) == half]


def languages_held_out() -> list[Example]:
    """For measuring alone. Each example's group is its language."""
    return list(_read_written("languages_held_out"))


class Source(msgspec.Struct, frozen=True):
    """A source is a folder of the catalogue, or the model-written text in this package."""

    read: Callable[[Path], Iterator[Example]]
    # Rather than posts. Chat is also shown inside other chat.
    is_chat: bool = False
    is_taught: bool = False


SOURCES = {
    GAMETOX: Source(gametox, is_chat=True, is_taught=True),
    WRITTEN: Source(lambda _: _read_written("chat"), is_chat=True, is_taught=True),
    "conda": Source(_conda, is_chat=True, is_taught=True),
    "cad": Source(_cad),
    "convabuse": Source(_convabuse),
    "davidson": Source(_davidson),
    "dynahate": Source(_dynahate),
    "edos": Source(_edos),
    "hatemoji": Source(_hatemoji),
    "hatexplain": Source(_hatexplain),
    PAIRS: Source(lambda _: _read_written(PAIRS), is_chat=True),
}
