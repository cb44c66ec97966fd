"""A training run on disk: its recipe, and checkpoints to resume from."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from .errors import TrainingError

_RECIPE = "recipe.json"
_CHECKPOINT = "checkpoint.pt"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write, which becomes `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    try:
        yield partial
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def claim(self, recipe: bytes) -> None:
        """Start a run, or make sure that the one to be resumed is the same."""
        if (self.path / _CHECKPOINT).exists() and self.recipe() != recipe:
            raise TrainingError(
                f"{self.path} holds a run with another recipe or other data. Resume it with the "
                "same options, or choose another folder."
            )
        with replacing(self.path / _RECIPE) as partial:
            partial.write_bytes(recipe)

    def recipe(self) -> bytes:
        if not (self.path / _RECIPE).is_file():
            raise TrainingError(f"{self.path} holds no run. Make one with `chatwarden train`.")
        return (self.path / _RECIPE).read_bytes()

    def save(self, state: dict[str, Any]) -> None:
        with replacing(self.path / _CHECKPOINT) as partial:
            torch.save(state, partial)

    def load(self) -> dict[str, Any] | None:
        if not (self.path / _CHECKPOINT).exists():
            return None
        state: dict[str, Any] = torch.load(self.path / _CHECKPOINT, "cpu", weights_only=True)
        return state
