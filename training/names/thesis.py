"""The thesis's table, on our data: recall and FPR by model, with and without preprocessing."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import torch

from chatwarden.names.bigrams import BigramEncoder
from chatwarden.names.spelling import Spelling

from ..metrics import markdown_table
from ..run_folder import RunFolder
from .corpus import build_corpus
from .evaluation import checked_names
from .network import NameNetwork
from .recipe import PRESETS, NameRecipe
from .rows import NameRow
from .train import train_network, training_pool


def compare_thesis_models(
    runs: Path, data_dir: Path, checks: Sequence[Path], presets: dict[str, NameRecipe] = PRESETS
) -> str:
    """Each model has a run folder under `runs`, so a stopped comparison resumes."""
    shared = next(iter(presets.values()))
    corpus = build_corpus(shared, data_dir)
    pool = training_pool(corpus, shared)
    sets = {"held-out split": [row for row in corpus.rows if row.split != "train"]}
    sets |= {path.name: rows for path in checks if (rows := checked_names(path, corpus))}
    table = [["model", "preprocessing", *(f"{title}: recall / FPR" for title in sets)]]
    for name, preset in presets.items():
        for mode, stages in ("with", preset.stages), ("without", ()):
            recipe = msgspec.structs.replace(preset, stages=stages)
            trained = train_network(recipe, RunFolder(runs / f"{name}-{mode}"), corpus, pool)
            table.append([name, mode, *(_recall_and_fpr(*trained, rows) for rows in sets.values())])
    return markdown_table(table)


def _recall_and_fpr(network: NameNetwork, encoder: BigramEncoder, rows: list[NameRow]) -> str:
    bigrams = torch.tensor([encoder.encode(Spelling(row.text)) for row in rows])
    with torch.inference_mode():
        flagged = torch.cat([network(batch) for batch in torch.split(bigrams, 2048)]).numpy() > 0
    toxic = np.array([row.toxic for row in rows])
    return f"{flagged[toxic].mean():.1%} / {flagged[~toxic].mean():.1%}"
