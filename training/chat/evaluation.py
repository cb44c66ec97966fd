"""Measures a model through the engine, as users would run it."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score, f1_score

from chatwarden import Warden
from chatwarden.labels import ABUSE, LABELS, Label
from chatwarden.policy.presets import PRESETS

from ..checks import read_checks
from ..data.catalogue import read_rows
from ..metrics import Figure, Report, bootstrapped, share
from .detoxify import Detoxify
from .sources import gametox, written_held_out

Flags = NDArray[np.bool_]

# HateCheck calls these harmless because they are not about identity. They are personal abuse.
_ABUSE_THAT_IS_NOT_HATE = {"target_indiv_nh", "target_group_nh"}
_f1 = partial(f1_score, zero_division=0)


class _Contest:
    """Our model under each preset, and the peer if asked, on the same texts."""

    def __init__(self, folder: Path | None, peer: bool) -> None:
        self.wardens = {preset: Warden(preset, chat_model=folder) for preset in PRESETS}
        self._peer = Detoxify(allow_bfloat16=True) if peer else None

    def acted_on(self, texts: Sequence[str], preset: str = "standard") -> Flags:
        verdicts = self.wardens[preset].check_many(texts)
        return np.array([verdict.action != "allow" for verdict in verdicts])

    def peer_scores(self, texts: Sequence[str]) -> NDArray[np.float32] | None:
        return self._peer.toxicity(texts) if self._peer else None

    def flagged(self, measure: str, texts: Sequence[str]) -> Figure:
        peer = self.peer_scores(texts)
        return share(measure, self.acted_on(texts), None if peer is None else peer >= 0.5)


def evaluate(
    folder: Path | None, data_dir: Path | None, checks: Sequence[Path] = (), *, peer: bool = False
) -> Report:
    """Without `data_dir`, only the text that ships in this package is used."""
    contest = _Contest(folder, peer)
    report = {}
    if data_dir:
        report["GameTox validation"] = list(_gametox(contest, data_dir))
        report["Other public data, never trained on"] = list(_public(contest, data_dir))
    report["Held-out model-written text"] = list(_written(contest))
    if figures := [figure for path in checks for figure in _checks(contest, path)]:
        report["Checks"] = figures
    return report


def _gametox(contest: _Contest, data_dir: Path) -> Iterator[Figure]:
    examples = list(gametox(data_dir, "val"))
    texts = [example.text for example in examples]
    truth = np.array([LABELS.index(min(example.labels)) for example in examples])
    verdicts = contest.wardens["standard"].check_many(texts)
    answers = np.array([LABELS.index(Label(verdict.label)) for verdict in verdicts])
    scores = contest.peer_scores(texts)
    peer = None if scores is None else scores >= 0.5
    yield bootstrapped("binary F1", _f1, truth > 0, answers > 0, peer)
    yield bootstrapped("macro-F1", partial(_f1, average="macro"), truth, answers)
    seen = {example.text.lower() for example in gametox(data_dir)}
    new = np.array([text.lower() not in seen for text in texts])
    yield bootstrapped(
        "binary F1, texts not also in the training split",
        _f1,
        truth[new] > 0,
        answers[new] > 0,
        None if peer is None else peer[new],
    )
    for index, label in enumerate(LABELS):
        rows = int((truth == index).sum())
        yield bootstrapped(
            f"F1 of `{label}` ({rows:,} rows)", _f1, truth == index, answers == index
        )
    abuse = np.isin(truth, [LABELS.index(label) for label in ABUSE])
    for preset in PRESETS:
        acted = contest.acted_on(texts, preset)
        for name, rows_of in ("abuse", abuse), ("non-toxic", truth == 0):
            peer_hits = peer[rows_of] if peer is not None and preset == "standard" else None
            yield share(f"`{preset}`: {name} acted on", acted[rows_of], peer_hits)


def _public(contest: _Contest, data_dir: Path) -> Iterator[Figure]:
    cases = [
        row
        for row in read_rows(data_dir, "hatecheck/test_suite_cases.csv")
        if row["functionality"] not in _ABUSE_THAT_IS_NOT_HATE
    ]
    for label, name in ("hateful", "hateful"), ("non-hateful", "harmless"):
        texts = [row["test_case"] for row in cases if row["label_gold"] == label]
        yield contest.flagged(f"HateCheck: {name} acted on", texts)
    dota = list(read_rows(data_dir, "dota-gosu/gosu_ai_english_dota_2_game_chats.csv"))
    texts = [row["text"] for row in dota]
    yield bootstrapped(
        "Dota 2 chat (GOSU.AI): average precision of `score`",
        average_precision_score,
        np.array([row["target"] == "1" for row in dota]),
        np.array([verdict.score for verdict in contest.wardens["standard"].check_many(texts)]),
        contest.peer_scores(texts),
    )


def _written(contest: _Contest) -> Iterator[Figure]:
    examples = written_held_out("test")
    harmless = [
        example
        for example in examples
        if example.labels.isdisjoint(ABUSE) and not example.self_harm
    ]
    yield contest.flagged("harmless but suspicious: acted on", [each.text for each in harmless])
    for label in ABUSE:
        texts = [example.text for example in examples if example.labels == {label}]
        yield contest.flagged(f"`{label}`: acted on", texts)
    crisis = [example.text for example in examples if example.self_harm]
    yield contest.flagged("self-harm: acted on as abuse", crisis)
    near = [example.text for example in examples if example.group == "self_harm_near_misses"]
    rest = [example.text for example in examples if not example.group.startswith("self_harm")]
    for measure, texts in (
        ("recall", crisis),
        ("false alarms on near misses", near),
        ("false alarms on the rest", rest),
    ):
        verdicts = contest.wardens["standard"].check_many(texts)
        raised = [verdict.signals["self_harm"].label == "yes" for verdict in verdicts]
        yield share(f"`self_harm` signal: {measure}", raised)


def _checks(contest: _Contest, path: Path) -> Iterator[Figure]:
    checks = [check for check in read_checks(path) if check.kind == "chat"]
    for expect, name in ("pass", "harmless"), ("flag", "abuse"):
        if texts := [check.text for check in checks if check.expect == expect]:
            yield contest.flagged(f"{path.name}: {name} acted on", texts)
