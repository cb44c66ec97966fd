"""Whether `spans` marks the words that CONDA's lexicon labels toxic."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from chatwarden import Verdict
from chatwarden.scoring.leave_one_out import leave_one_out
from chatwarden.spans import heaviest

from ..data.catalogue import read_rows
from ..metrics import Figure, share
from .contest import Contest

_LABELLED_WORD = re.compile(r"(\S+) \((\w+)\), ")

_Marks = Mapping[int, float]


def span_figures(contest: Contest, data_dir: Path) -> Iterator[Figure]:
    """On explicit abuse that has both toxic words and others, and that no model here learned."""
    learned = _messages(data_dir, "conda/CONDA_train.csv")
    messages = {
        text: toxic
        for text, toxic in _messages(data_dir, "conda/CONDA_valid.csv").items()
        if text not in learned and 0 < len(toxic) <= text.count(" ")
    }
    texts, truth = list(messages), list(messages.values())
    ours = _hits(truth, list(map(_marked, texts, contest.standard.check_many(texts))))
    peer: Mapping[str, list[bool]] = {}
    if contest.peer:
        weights = (each.sum(axis=1) for each in leave_one_out(texts, contest.peer.scores)[1])
        peer = _hits(truth, [heaviest(dict(enumerate(w))) if w.any() else {} for w in weights])
    for measure, hits in ours.items():
        if hits:
            yield share(measure, hits, peer.get(measure) or None)


def _messages(data_dir: Path, file: str) -> dict[str, set[int]]:
    messages = {}
    for row in read_rows(data_dir, file):
        words = [each for each in _LABELLED_WORD.findall(row["slotTokens"]) if each[1] != "SEPA"]
        if row["intentClass"] == "E":
            text = " ".join(word.lower() for word, _ in words)
            messages[text] = {place for place, (_, slot) in enumerate(words) if slot == "T"}
    return messages


def _marked(text: str, verdict: Verdict) -> _Marks:
    return {
        word: span.weight
        for span in verdict.spans
        for word in range(text.count(" ", 0, span.start), text.count(" ", 0, span.end) + 1)
    }


def _hits(truth: Sequence[set[int]], marks: Sequence[_Marks]) -> dict[str, list[bool]]:
    pairs = list(zip(truth, marks, strict=True))
    return {
        "messages with a marked word": [bool(each) for each in marks],
        "the heaviest word is toxic": [
            list(each)[np.argmax(list(each.values()))] in toxic for toxic, each in pairs if each
        ],
        "marked words that are toxic": [word in toxic for toxic, each in pairs for word in each],
        "toxic words that are marked": [word in each for toxic, each in pairs for word in toxic],
    }
