"""A training run on disk: its recipe, and checkpoints to resume from."""

from pathlib import Path
from typing import Any

import torch

from .errors import TrainingError
from .files import replacing

_RECIPE = "recipe.json"
_CHECKPOINT = "checkpoint.pt"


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
