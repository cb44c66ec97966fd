"""A training run on disk: its recipe, and checkpoints to resume from."""

import hashlib
from pathlib import Path
from typing import Any, Literal

import msgspec
import structlog
import torch

from chatwarden.files import replacing
from chatwarden.scoring.model_folder import LINEAR

from .errors import TrainingError

Kind = Literal["chat", "name", "german"]

_PLAN = "plan.json"
_CHECKPOINT = "checkpoint.pt"


class Plan(msgspec.Struct, frozen=True):
    kind: Kind
    recipe: dict[str, Any]
    rows_by_source: dict[str, int]
    data_sha256: str


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def part(self, name: str) -> "RunFolder":
        """A folder for the checkpoints of one stage."""
        return RunFolder(self.path / name)

    def claim(self, kind: Kind, recipe: object, counts: dict[str, int], rows: object) -> None:
        """Start a run, or make sure that the one to be resumed is the same."""
        digest = hashlib.sha256(msgspec.json.encode(rows, order="sorted")).hexdigest()
        values = msgspec.json.decode(msgspec.json.encode(recipe))
        plan = Plan(kind, values, counts, digest)
        started = any(self.path.glob(_CHECKPOINT)) or any(self.path.glob(f"*/{_CHECKPOINT}"))
        if started and self.plan() != plan:
            raise self.clash()
        with replacing(self.path / _PLAN) as partial:
            partial.write_bytes(msgspec.json.encode(plan))
        structlog.get_logger().info("Rows read", **counts)

    def plan(self) -> Plan:
        if not (self.path / _PLAN).is_file():
            raise TrainingError(f"{self.path} holds no run. Make one with `chatwarden train`.")
        return msgspec.json.decode((self.path / _PLAN).read_bytes(), type=Plan)

    def finished_weights(self) -> dict[str, torch.Tensor]:
        # The linear model is the last thing that a run writes.
        if not (state := self.load()) or not (self.path / LINEAR).exists():
            raise self.unfinished()
        return dict(state["model"])

    def clash(self) -> TrainingError:
        return TrainingError(
            f"{self.path} holds a run with another recipe or other data. Resume it with the "
            "same options, or choose another folder."
        )

    def unfinished(self) -> TrainingError:
        return TrainingError(
            f"The run in {self.path} is not finished. Repeat its `chatwarden train` to resume."
        )

    def save(self, state: dict[str, Any]) -> None:
        with replacing(self.path / _CHECKPOINT) as partial:
            torch.save(state, partial)

    def load(self) -> dict[str, Any] | None:
        if not (self.path / _CHECKPOINT).exists():
            return None
        state: dict[str, Any] = torch.load(self.path / _CHECKPOINT, "cpu", weights_only=True)
        return state
