"""The paper's Bayesian search for a task's settings. It resumes, even within a trial."""

import shutil
from pathlib import Path
from typing import Any

import msgspec
import optuna
from optuna.trial import TrialState

from ..run_folder import RunFolder
from . import paper
from .recipes import TaskRecipe

_STUDY = "search.sqlite3"
_RANDOM_TRIALS = 2


def search(recipe: TaskRecipe, trials: int, run: RunFolder, data_dir: Path) -> RunFolder:
    """Return the folder of the best trial, which alone keeps its weights."""
    run.path.mkdir(parents=True, exist_ok=True)
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    storage = optuna.storages.RDBStorage(f"sqlite:///{run.path / _STUDY}")
    study = optuna.create_study(
        storage=storage, study_name=recipe.preset, direction="maximize", load_if_exists=True
    )
    if study.user_attrs.get("recipe", values := msgspec.to_builtins(recipe)) != values:
        raise run.clash()
    study.set_user_attr("recipe", values)
    while (done := len(study.get_trials(states=[TrialState.COMPLETE]))) < trials:
        # Seeded by the trial, so that a resumed search does not draw its first trials again.
        study.sampler = optuna.samplers.TPESampler(
            n_startup_trials=_RANDOM_TRIALS, seed=recipe.seed + done
        )
        trial = _stopped(study, storage) or study.ask()
        changed = msgspec.structs.replace(recipe, **_suggest(trial, recipe))
        study.tell(trial, paper.train(changed, _folder(run, trial.number), data_dir))
        for each in study.trials:
            if each.number != study.best_trial.number:
                shutil.rmtree(_folder(run, each.number).path, ignore_errors=True)
    return _folder(run, study.best_trial.number)


def _stopped(study: optuna.Study, storage: optuna.storages.RDBStorage) -> optuna.Trial | None:
    """A trial that was cut short. It suggests again what it suggested before."""
    for trial in study.get_trials(states=[TrialState.RUNNING]):
        study_id = storage.get_study_id_from_name(study.study_name)
        return optuna.Trial(
            study, storage.get_trial_id_from_study_id_trial_number(study_id, trial.number)
        )
    return None


def _suggest(trial: optuna.Trial, recipe: TaskRecipe) -> dict[str, Any]:
    settings = {
        "learning_rate": trial.suggest_categorical("learning_rate", [1e-5, 2e-5, 3e-5, 5e-5, 1e-4]),
        "weight_decay": trial.suggest_float("weight_decay", 0.01, 0.1),
        "batch_size": trial.suggest_categorical("batch_size", [8, 16]),
        "warm_up_steps": trial.suggest_categorical("warm_up_steps", [100, 300, 500]),
    }
    if recipe.loss == "focal":
        settings["focal_gamma"] = trial.suggest_float("focal_gamma", 0.5, 3)
    return settings


def _folder(run: RunFolder, number: int) -> RunFolder:
    return run.part(f"trial-{number + 1}")
