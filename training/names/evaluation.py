"""Measures a name model through the engine, with the LSTM alone beside it."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from chatwarden import Warden
from chatwarden.names.scorer import NameScorer
from chatwarden.names.spelling import Spelling
from chatwarden.scoring import model_folder
from chatwarden.scoring.chat import ChatScorer
from chatwarden.settings import load_settings

from ..checks import read_checks
from ..data.written import WRITTEN
from ..metrics import Figure, bootstrapped, format_report, share
from ..own_labels import OWN
from .corpus import GENERATED, Corpus, build_corpus
from .recipe import NameRecipe
from .rows import NameRow, identity

_CURVE = (0.005, 0.01, 0.02, 0.035, 0.05, 0.1)
_FEWEST_FOR_A_CURVE = 200
_TEST_SETS = {
    "Your own names, held out": {OWN},
    "Held-out model-written names": {WRITTEN},
    "Generated names, from root terms never trained on": {GENERATED},
    "Held-out real names, cleaned with the lexicon": {"names-tribalwars", "names-frc-teams"},
}


def load_scorer(folder: Path) -> NameScorer:
    return NameScorer(ChatScorer(Path(load_settings().chat_model)), folder)


def evaluate_model(folder: Path | None, data_dir: Path, checks: Sequence[Path]) -> str:
    """Make the model's test split again from its recipe, and measure on that."""
    folder = Path(load_settings(name_model=folder).name_model)
    recipe = model_folder.read_manifest(folder, model_folder.Manifest).recipe
    return evaluate(folder, build_corpus(msgspec.convert(recipe, NameRecipe), data_dir), checks)


def checked_names(path: Path, corpus: Corpus) -> list[NameRow]:
    """A file's names, less any that a real list or a studio's file put into training."""
    trained = {
        identity(row.text)
        for row in corpus.rows
        if row.split == "train" and (row.source == OWN or row.source.startswith("names-"))
    }
    return [
        NameRow(check.text, check.expect == "flag", path.name, "test")
        for check in read_checks(path)
        if check.kind == "name" and identity(check.text) not in trained
    ]


def evaluate(folder: Path, corpus: Corpus, checks: Sequence[Path]) -> str:
    sets = {f"Checks: {path.name}": checked_names(path, corpus) for path in checks}
    for title, sources in _TEST_SETS.items():
        sets[title] = [row for row in corpus.rows if row.split == "test" and row.source in sources]
    warden, scorer = Warden("standard", name_model=folder), load_scorer(folder)
    report = {title: list(_figures(warden, scorer, rows)) for title, rows in sets.items() if rows}
    return format_report(report, peer="LSTM alone")


def _figures(warden: Warden, scorer: NameScorer, rows: list[NameRow]) -> Iterator[Figure]:
    toxic = np.array([row.toxic for row in rows])
    verdicts = warden.check_names(row.text for row in rows)
    actions = np.array([verdict.action for verdict in verdicts])
    lstm = scorer.lstm_logits([Spelling(row.text) for row in rows])
    for kind, chosen in ("toxic", toxic), ("harmless", ~toxic):
        if chosen.any():
            yield share(
                f"{kind}: `review` or `block`", actions[chosen] != "allow", lstm[chosen] > 0
            )
            yield share(f"{kind}: `block`", actions[chosen] == "block")
    if toxic.any() and (~toxic).sum() >= _FEWEST_FOR_A_CURVE:
        scores = np.array([verdict.score for verdict in verdicts])
        for rate in _CURVE:
            figure = bootstrapped(
                f"recall at FPR {rate:.1%}", partial(recall_at, rate), toxic, scores, lstm
            )
            yield msgspec.structs.replace(figure, is_share=True)


def recall_at(rate: float, toxic: NDArray[np.bool_], scores: NDArray[np.floating]) -> float:
    """Recall at the lowest threshold whose false-positive rate does not exceed `rate`."""
    threshold = np.quantile(scores[~toxic], 1 - rate, method="inverted_cdf")
    return float((scores[toxic] > threshold).sum() / max(1, toxic.sum()))
