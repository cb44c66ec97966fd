"""What the training commands do, for chat and names."""

from pathlib import Path

from chatwarden.toml_file import suggest

from .adaptation import adapt as adaptation
from .adaptation.recipe import ADAPTATION, AdaptationRecipe
from .chat import evaluation as chat_evaluation
from .chat import export as chat_export
from .chat import train as chat_training
from .chat.recipe import Recipe
from .errors import TrainingError
from .german import export as german_export
from .metrics import format_report
from .names import evaluation as name_evaluation
from .names import export as name_export
from .names import train as name_training
from .names.recipe import PRESETS, NameRecipe
from .names.thesis import compare_thesis_models
from .paper import ablation
from .paper import export as paper_export
from .paper import train as paper_training
from .paper.recipe import PAPER, PaperRecipe
from .recipes import Changes
from .run_folder import RunFolder

__all__ = ["Changes", "compare_thesis_models"]


def train_chat(
    run: Path,
    changes: Changes,
    preset: str | None,
    own_file: Path | None,
    data_dir: Path,
    cache_dir: Path,
) -> None:
    if not preset:
        recipe = changes.applied_to(Recipe())
        chat_training.train(recipe, RunFolder(run), data_dir, cache_dir, own_file)
    elif preset.lower() != PAPER:
        raise TrainingError(
            f"The one preset for chat is {PAPER}. For another model, add --names or --german."
        )
    elif own_file:
        raise TrainingError("The paper learns from GameTox alone. Leave out --csv or --preset.")
    else:
        paper_training.train(changes.applied_to(PaperRecipe()), RunFolder(run), data_dir, cache_dir)


def adapt_chat(run: Path, changes: Changes, own_file: Path, base: Path) -> tuple[str, Path]:
    """Return the comparison of old and new, and the new model's folder."""
    recipe = changes.applied_to(AdaptationRecipe())
    return adaptation.adapt(recipe, RunFolder(run), own_file, base), run / adaptation.MODEL


def ablate(runs: Path, changes: Changes, seeds: int, data_dir: Path, cache_dir: Path) -> str:
    table = ablation.ablate(changes.applied_to(PaperRecipe()), seeds, runs, data_dir, cache_dir)
    return f"{table}\n\n![Confusion matrices]({runs / ablation.PICTURE})"


def train_names(
    run: Path, changes: Changes, preset: str | None, own_file: Path | None, data_dir: Path
) -> None:
    if preset and preset.lower() not in PRESETS:
        raise TrainingError(f"No preset is called {preset}. {suggest(preset, PRESETS)}")
    recipe = changes.applied_to(PRESETS[preset.lower()] if preset else NameRecipe())
    name_training.train(recipe, RunFolder(run), data_dir, own_file)


def export(run: Path, folder: Path, data_dir: Path, checks: list[Path], *, peer: bool) -> str:
    """Return the kind of model that the run made."""
    run_folder = RunFolder(run)
    plan = run_folder.plan()
    if plan.kind == "name":
        name_export.export(run_folder, folder, checks)
    elif plan.kind == "german":
        german_export.export(run_folder, folder, data_dir)
    elif plan.recipe.get("preset") == ADAPTATION:
        adaptation.export(run_folder, folder)
    elif plan.recipe.get("preset") == PAPER:
        paper_export.export(run_folder, folder, data_dir, checks, peer=peer)
    else:
        chat_export.export(run_folder, folder, data_dir, checks, peer=peer)
    return plan.kind


def evaluate_chat(folder: Path, data_dir: Path, checks: list[Path], *, peer: bool) -> str:
    return format_report(chat_evaluation.evaluate(folder, data_dir, checks, peer=peer))


def evaluate_names(folder: Path | None, data_dir: Path, checks: list[Path]) -> str:
    return name_evaluation.evaluate_model(folder, data_dir, checks)
