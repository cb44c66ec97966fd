"""Figures with their 95% intervals."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binomtest

_RESAMPLES = 1000


class Figure(msgspec.Struct, frozen=True):
    measure: str
    value: float
    low: float
    high: float
    rows: int
    is_share: bool = False
    peer: float | None = None

    def cells(self) -> list[str]:
        def show(value: float) -> str:
            return f"{value:.1%}" if self.is_share else f"{value:.3f}"

        return [
            self.measure,
            show(self.value),
            f"{show(self.low)} to {show(self.high)}",
            f"{self.rows:,}",
            "" if self.peer is None else show(self.peer),
        ]


def share(measure: str, hits: ArrayLike, peer_hits: ArrayLike | None = None) -> Figure:
    """A proportion, with Wilson's interval."""
    rows, count = np.size(hits), int(np.sum(hits))
    low, high = binomtest(count, rows).proportion_ci(method="wilson")
    peer = None if peer_hits is None else float(np.mean(np.asarray(peer_hits)))
    return Figure(measure, count / rows, float(low), float(high), rows, is_share=True, peer=peer)


def macro_f1(truth: NDArray[np.intp], answers: NDArray[np.intp]) -> float:
    """Over the classes that occur in either. scikit-learn's is too slow to resample."""
    classes = max(truth.max(), answers.max()) + 1
    right = np.bincount(truth[truth == answers], minlength=classes)
    named = np.bincount(truth, minlength=classes) + np.bincount(answers, minlength=classes)
    return float(np.mean(2 * right[named > 0] / named[named > 0]))


def binary_f1(truth: NDArray[np.bool_], answers: NDArray[np.bool_]) -> float:
    return float(2 * (truth & answers).sum() / max(1, truth.sum() + answers.sum()))


Metric = Callable[[NDArray[Any], NDArray[Any]], float]


def interval(metric: Metric, truth: NDArray[Any], answers: NDArray[Any]) -> tuple[float, float]:
    chance = np.random.default_rng(0)
    resamples = (chance.integers(len(truth), size=len(truth)) for _ in range(_RESAMPLES))
    low, high = np.quantile([metric(truth[at], answers[at]) for at in resamples], [0.025, 0.975])
    return float(low), float(high)


def bootstrapped(
    measure: str,
    metric: Metric,
    truth: NDArray[np.generic],
    answers: NDArray[np.generic],
    peer_answers: NDArray[np.generic] | None = None,
) -> Figure:
    peer = None if peer_answers is None else float(metric(truth, peer_answers))
    value = float(metric(truth, answers))
    return Figure(measure, value, *interval(metric, truth, answers), len(truth), peer=peer)


Report = dict[str, list[Figure]]


def format_report(report: Report, peer: str = "Detoxify") -> str:
    sections = []
    for title, figures in report.items():
        columns = 5 if any(figure.peer is not None for figure in figures) else 4
        rows = [["measure", "value", "95% interval", "rows", peer], *map(Figure.cells, figures)]
        sections.append(f"### {title}\n\n{markdown_table([row[:columns] for row in rows])}")
    return "\n\n".join(sections)


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    header, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))
