"""Turns a finished run into a model folder: weights and card together."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import msgspec

from chatwarden.scoring import model_folder

from ..exporting import staged, write_card, write_manifest
from ..metrics import format_report
from ..run_folder import RunFolder
from .calibration import fit_blend, fit_gate
from .card import CARD
from .corpus import normalised
from .cross_validation import cross_validated_figures
from .evaluation import evaluate
from .graph import write_int8_graph
from .predictions import fold_predictions, joined, predict_with, written_for_calibration
from .recipe import Recipe
from .sources import GAMETOX, gametox
from .stored_network import load_network


def export(
    run: RunFolder,
    destination: Path,
    data_dir: Path,
    checks: Sequence[Path] = (),
    *,
    peer: bool = False,
) -> None:
    plan, network = run.plan(), load_network(run)
    recipe = msgspec.convert(plan.recipe, Recipe)
    folds, written = fold_predictions(run), written_for_calibration()
    tanks = normalised(gametox(data_dir, "val")) if recipe.sources.get(GAMETOX) else []
    with staged(destination) as folder:
        for name in model_folder.LINEAR, model_folder.TOKENIZER:
            shutil.copyfile(run.path / name, folder / name)
        texts = [each.text for each in written + tanks]
        write_int8_graph(network.model, network.tokenizer, texts, folder / model_folder.NETWORK)
        # Without folds, the validation split is the only real chat that the model has not learned.
        unseen = joined([predict_with(folder, written + ([] if folds else tanks)), *folds])
        blend = fit_blend(unseen)
        gate = fit_gate(unseen, blend)
        fields = {"blend": blend, "gate": gate, "encoder_config": network.encoder_config}
        write_manifest(folder, model_folder.ChatManifest, plan, **fields)
        report = evaluate(folder, data_dir if tanks else None, checks, peer=peer)
        if folds:
            validation = predict_with(folder, tanks)
            figures = list(cross_validated_figures(folds, validation, blend, gate))
            report = {"GameTox, cross-validated": figures} | report
        options = "" if recipe == Recipe() else " --recipe RECIPE.toml"
        write_card(
            folder, CARD, plan, recipe=recipe, options=options, figures=format_report(report)
        )
