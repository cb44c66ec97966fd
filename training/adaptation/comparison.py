"""The old model beside the new one, on rows that neither learned."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from chatwarden import Warden
from chatwarden.labels import ABUSE

from ..chat.rows import Row
from ..chat.sources import written_held_out
from ..metrics import binary_f1, interval, markdown_table
from .split import is_toxic


def compare(old: Path, new: Path, held_out: Sequence[Row]) -> str:
    own = np.array([is_toxic(row) for row in held_out])
    general = written_held_out("test")
    abuse = np.array([each.label in ABUSE for each in general])
    crisis = np.array([bool(each.self_harm) for each in general])
    columns, flags = [], []
    for folder in old, new:
        # The model is compared under a preset, whatever policy is set.
        warden = Warden("standard", chat_model=folder)
        verdicts = warden.check_many(row.text for row in held_out)
        acted = np.array([verdict.action != "allow" for verdict in verdicts])
        flags.append(np.array([verdict.label != "non_toxic" for verdict in verdicts]))
        others = warden.check_many(each.text for each in general)
        others_acted = np.array([verdict.action != "allow" for verdict in others])
        noticed = np.array([verdict.speaks_of_self_harm for verdict in others])
        precision = average_precision_score(own, [verdict.score for verdict in verdicts])
        columns.append(
            {
                "your rows: F1, toxic against harmless": f"{binary_f1(own, flags[-1]):.3f}",
                "your rows: average precision": f"{precision:.3f}",
                f"your {own.sum():,} toxic rows: acted on": f"{acted[own].mean():.1%}",
                f"your {(~own).sum():,} harmless rows: acted on": f"{acted[~own].mean():.1%}",
                "general abuse: acted on": f"{others_acted[abuse].mean():.1%}",
                "other general chat: acted on": f"{others_acted[~abuse].mean():.1%}",
                "talk of self-harm: noticed": f"{noticed[crisis].mean():.1%}",
            }
        )
    before, after = columns
    table = [["held out", "old", "new"], *([name, before[name], after[name]] for name in before)]
    return f"{markdown_table(table)}\n\n{_conclusion(own, np.column_stack(flags))}"


def _conclusion(truth: np.ndarray, flags: np.ndarray) -> str:
    def gain(truth: np.ndarray, flags: np.ndarray) -> float:
        return binary_f1(truth, flags[:, 1]) - binary_f1(truth, flags[:, 0])

    low, high = interval(gain, truth, flags)
    change = f"F1 changes by {gain(truth, flags):+.3f} (95% interval {low:+.3f} to {high:+.3f})."
    if low > 0:
        return f"{change} The new model is better on your rows."
    if high < 0:
        return f"{change} The new model is worse on your rows: keep the old one."
    return f"{change} These rows cannot tell which model is better; more of them could."
