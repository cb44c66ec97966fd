"""The name scorer: the LSTM, n-grams, a lexicon with context and the chat model, as one score."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..scoring import model_folder
from ..scoring.blend import sigmoid
from ..scoring.chat import ChatScorer
from ..scoring.grouping import rows_of_one_length
from ..scoring.ngrams import NgramModel
from ..scoring.runtime import device_of, open_session, run_side_by_side
from .bigrams import BigramEncoder
from .lexicon import Hit, Lexicon, Placement
from .model_files import LEXICON, GradedTerms, NameManifest
from .spelling import Spelling
from .spoonerisms import unswapped

GRADES = (1, 2, 3)
FEATURES = (
    *("lstm", "ngrams", "chat_hate", "chat_threat", "chat_toxic", "other_script"),
    *(f"grade_{grade}_{placement.name.lower()}" for grade in GRADES for placement in Placement),
)
_FIRST_LEXICON_FEATURE = FEATURES.index("grade_1_partial")
_NAMES_PER_RUN = 128
_SUREST_SWAP = 0.8
# Narrower below, since harmless words around a bad one must not excuse it.
_LOGIT_RANGE = (-3, 6)
# The chat model has nothing to say about most names, so only its suspicion counts.
_CHAT_COUNTS_FROM = 0.2


class NameScore(NamedTuple):
    score: float
    # The terms that weighed, gravest first.
    hits: list[Hit]
    # For a score that no term explains: the letters of the one word that does, or else all.
    suspect: tuple[int, int]
    model: str


class NameScorer:
    def __init__(self, chat: ChatScorer, folder: Path) -> None:
        manifest = model_folder.read_manifest(folder, NameManifest)
        self.version = f"{manifest.version}+{chat.version}"
        self._chat = chat
        self._encoder = BigramEncoder(manifest.bigrams)
        self._weights = np.array(manifest.weights)
        with model_folder.loading(folder):
            self._lstm = open_session(folder / model_folder.NETWORK, chat.device)
            self._ngrams = NgramModel.load(folder / model_folder.LINEAR)
            terms = msgspec.json.decode((folder / LEXICON).read_bytes(), type=GradedTerms)
        self.device = device_of(self._lstm)
        self._grades = terms.grades
        self._lexicon = Lexicon(terms.by_letters(), terms.innocent)

    def score(self, spellings: Sequence[Spelling]) -> list[NameScore]:
        if not spellings:
            return []
        swaps = {row: other for row, each in enumerate(spellings) if (other := unswapped(each))}
        features, hits = self.evidence([*spellings, *swaps.values()])
        logits = (features * self._weights[:-1]).sum(axis=1) + self._weights[-1]
        scores = sigmoid(logits).round(4).tolist()
        results = [
            NameScore(scores[row], hits[row], suspect, self.version)
            for row, suspect in enumerate(self._most_suspect_words(spellings))
        ]
        for (row, other), score in zip(swaps.items(), scores[len(spellings) :], strict=True):
            if score >= 0.5 > results[row].score:
                # A swap may be chance, so it is never enough to refuse a name unseen.
                whole = Hit(ngram_text(other), Placement.WHOLE, 0, len(spellings[row].letters))
                results[row] = results[row]._replace(score=min(score, _SUREST_SWAP), hits=[whole])
        return results

    def evidence(
        self, spellings: Sequence[Spelling]
    ) -> tuple[NDArray[np.float64], list[list[Hit]]]:
        """Return a row of `FEATURES` for each name, and its hits."""
        features = np.zeros((len(spellings), len(FEATURES)))
        features[:, 0] = self.lstm_logits(spellings)
        features[:, 1] = self._ngrams.logits([ngram_text(each) for each in spellings])[:, 0]
        chat = np.array([each.classes for each in self._chat.score([s.phrase for s in spellings])])
        features[:, 2] = _suspicion(chat[:, 3] + chat[:, 5])
        features[:, 3] = _suspicion(chat[:, 4])
        features[:, 4] = _suspicion(1 - chat[:, 0])
        # Little harmless training text is in other scripts, so the models suspect it all a little.
        features[:, 5] = [-_share_in_other_scripts(each.letters) for each in spellings]
        hits = [self._hits(spelling) for spelling in spellings]
        for row, found in enumerate(hits):
            for hit in found:
                # A placement includes the weaker ones, so that a clearer hit never weighs less.
                first = _FIRST_LEXICON_FEATURE + (self._grades[hit.term] - 1) * len(Placement)
                features[row, first : first + hit.placement + 1] = 1
        return features.clip(*_LOGIT_RANGE), hits

    def _most_suspect_words(self, spellings: Sequence[Spelling]) -> list[tuple[int, int]]:
        words = [word for spelling in spellings for word in spelling.words]
        logits = iter(self._ngrams.logits(words)[:, 0].tolist() if words else ())
        return [_most_suspect(each, list(islice(logits, len(each.words)))) for each in spellings]

    def _hits(self, spelling: Spelling) -> list[Hit]:
        """Of hits that overlap, keep the gravest, and of those the longest."""
        found = [*self._lexicon.find(spelling), *self._lexicon.find_reversed(spelling)]
        found.sort(key=self._gravity, reverse=True)
        kept: list[Hit] = []
        for hit in found:
            if all(hit.end <= other.start or other.end <= hit.start for other in kept):
                kept.append(hit)
        return kept

    def _gravity(self, hit: Hit) -> tuple[int, int]:
        is_clear = hit.placement >= Placement.JOINED
        return self._grades[hit.term] + 2 * is_clear, hit.end - hit.start

    def lstm_logits(self, spellings: Sequence[Spelling]) -> NDArray[np.float32]:
        encoded = [self._encoder.encode(spelling) for spelling in spellings]
        logits = np.empty(len(encoded), np.float32)

        def run(rows: list[int]) -> None:
            bigrams = np.array([encoded[row] for row in rows], np.int64)
            (logits[rows],) = self._lstm.run(None, {"bigrams": bigrams})

        run_side_by_side(run, rows_of_one_length(map(len, encoded), lambda _: _NAMES_PER_RUN))
        return logits


def ngram_text(spelling: Spelling) -> str:
    return " ".join(spelling.words)


def _most_suspect(spelling: Spelling, word_logits: list[float]) -> tuple[int, int]:
    if (highest := max(word_logits, default=0)) > 0:
        word = word_logits.index(highest)
        if len(spelling.words[word]) > 3:
            return spelling.breaks[word], spelling.breaks[word + 1]
    return 0, len(spelling.letters)


def _share_in_other_scripts(letters: str) -> float:
    return 0 if letters.isascii() else sum(not each.isascii() for each in letters) / len(letters)


def _suspicion(probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.maximum(0, probabilities - _CHAT_COUNTS_FROM) / (1 - _CHAT_COUNTS_FROM)
