"""Measures a model through the engine, as users would run it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from chatwarden.labels import ABUSE, LABELS, Label
from chatwarden.policy.presets import PRESETS
from chatwarden.scoring import model_folder

from ..checks import read_checks
from ..data.catalogue import read_rows
from ..metrics import Figure, Report, bootstrapped, share
from .class_figures import action_figures, class_figures
from .contest import Contest
from .disguises import disguise_figures
from .examples import Example
from .hatecheck import hatecheck_figures
from .sources import gametox, languages_held_out, written_held_out
from .span_quality import span_figures

_CYRILLIC = re.compile("[Ѐ-ӿ]")


def evaluate(
    folder: Path, data_dir: Path | None, checks: Sequence[Path] = (), *, peer: bool = False
) -> Report:
    """Without `data_dir`, only the text that ships in this package is used."""
    contest = Contest(folder, peer)
    recipe = model_folder.read_manifest(folder, model_folder.Manifest).recipe
    report = {}
    tanks = []
    if data_dir and recipe.get("data") != "train_and_validation":
        tanks = list(gametox(data_dir, "val"))
        report["GameTox validation"] = list(_gametox(contest, tanks, data_dir))
    if data_dir:
        report["HateCheck"] = list(hatecheck_figures(contest, data_dir))
        report["Dota 2 chat from GOSU.AI"] = [_dota(contest, data_dir)]
        report["`spans` against CONDA's word labels"] = list(span_figures(contest, data_dir))
    report["Held-out model-written text"] = list(_written(contest))
    report["By language"] = list(_languages(contest, tanks))
    abuse = [each.text for each in tanks + written_held_out("test") if each.label in ABUSE]
    report["Caught abuse that is still caught in disguise"] = list(disguise_figures(contest, abuse))
    report["Checks"] = [figure for path in checks for figure in _checks(contest, path)]
    return {title: figures for title, figures in report.items() if figures}


def _gametox(contest: Contest, examples: list[Example], data_dir: Path) -> Iterator[Figure]:
    texts = [example.text for example in examples]
    answers = [LABELS.index(Label(verdict.label)) for verdict in contest.standard.check_many(texts)]
    seen = {example.text.lower() for example in gametox(data_dir)}
    new = np.array([text.lower() not in seen for text in texts])
    peer = contest.peer_flags(texts)
    yield from class_figures(examples, np.array(answers), new, peer)
    acted = {preset: contest.acted_on(texts, preset) for preset in PRESETS}
    yield from action_figures(examples, acted, peer)


def _dota(contest: Contest, data_dir: Path) -> Figure:
    rows = list(read_rows(data_dir, "dota-gosu/gosu_ai_english_dota_2_game_chats.csv"))
    texts = [row["text"] for row in rows]
    return bootstrapped(
        "average precision of `score`",
        average_precision_score,
        np.array([row["target"] == "1" for row in rows]),
        np.array([verdict.score for verdict in contest.standard.check_many(texts)]),
        contest.peer_scores(texts),
    )


def _languages(contest: Contest, tanks: list[Example]) -> Iterator[Figure]:
    sets: dict[str, list[Example]] = {}
    for example in languages_held_out():
        sets.setdefault(f"{example.group.title()}, model-written", []).append(example)
    sets["GameTox validation in Cyrillic"] = [each for each in tanks if _CYRILLIC.search(each.text)]
    for name, examples in sets.items():
        for kind, is_abuse in ("abuse", True), ("the rest", False):
            if texts := [each.text for each in examples if (each.label in ABUSE) == is_abuse]:
                yield contest.flagged(f"{name}: {kind} acted on", texts)


def _written(contest: Contest) -> Iterator[Figure]:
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
        verdicts = contest.standard.check_many(texts)
        raised = [verdict.signals["self_harm"].label == "yes" for verdict in verdicts]
        yield share(f"`self_harm` signal: {measure}", raised)


def _checks(contest: Contest, path: Path) -> Iterator[Figure]:
    checks = [check for check in read_checks(path) if check.kind == "chat"]
    for expect, name in ("pass", "harmless"), ("flag", "abuse"):
        if texts := [check.text for check in checks if check.expect == expect]:
            yield contest.flagged(f"{path.name}: {name} acted on", texts)
