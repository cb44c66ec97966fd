"""What the training commands do for German."""

from pathlib import Path

from chatwarden.german.scorer import GermanManifest
from chatwarden.scoring import model_folder

from ..errors import TrainingError
from ..metrics import format_report
from ..recipes import Changes
from ..run_folder import RunFolder
from . import evaluation, paper, paper_evaluation
from . import train as training
from .corpus import load_posts
from .posts import of_split
from .recipes import GermanRecipe, TaskRecipe
from .search import search
from .tasks import TASKS


def train(run: Path, changes: Changes, preset: str | None, trials: int, data_dir: Path) -> str:
    """Return the command to run next."""
    folder = RunFolder(run)
    if not preset and not trials:
        training.train(changes.applied_to(GermanRecipe()), folder, data_dir)
        return f"chatwarden export {run} MODEL_FOLDER"
    if not (task := next((each for each in TASKS if each == (preset or "").lower()), None)):
        raise TrainingError(f"That is no German task. Give --preset {', '.join(TASKS)}.")
    recipe = changes.applied_to(TaskRecipe(preset=task))
    if trials:
        folder = search(recipe, trials, folder, data_dir)
    else:
        paper.train(recipe, folder, data_dir)
    return f"chatwarden evaluate --run {folder.path}"


def evaluate_model(folder: Path, data_dir: Path) -> str:
    sources = model_folder.read_manifest(folder, GermanManifest).recipe["sources"]
    posts = load_posts(GermanRecipe(sources=sources), data_dir)
    return format_report(evaluation.evaluate(folder, of_split(posts, "test")))


def evaluate_run(run: Path, data_dir: Path) -> str:
    folder = RunFolder(run)
    if folder.plan().recipe.get("preset") not in TASKS:
        raise TrainingError(f"{run} is no run of a German task. Export it, and measure the model.")
    return format_report(paper_evaluation.evaluate(folder, data_dir))
