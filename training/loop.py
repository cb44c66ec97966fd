"""The optimisation loop that every network shares: seeded, with progress, and resumable."""

import time
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeVar

import structlog
import torch
from torch import Tensor, nn
from transformers import get_scheduler

from .hardware import best_device, mixed_precision
from .progress import track
from .run_folder import RunFolder

Batch = TypeVar("Batch")

SECONDS_BETWEEN_CHECKPOINTS = 120.0


def optimise(
    model: nn.Module,
    optimiser: torch.optim.Optimizer,
    epochs: Sequence[Callable[[], Sequence[Batch]]],
    loss_of: Callable[[Batch], Tensor],
    run: RunFolder,
    *,
    total_steps: int,
    warm_up: float,
    decay: Literal["cosine", "linear"] = "cosine",
    is_enough: Callable[[int], bool] = lambda epoch: False,
) -> None:
    """Train to the end. A run that was stopped and resumed gives the same weights.

    `is_enough` is asked after each epoch, and may end the training early.
    """
    device = best_device()
    schedule = get_scheduler(decay, optimiser, int(warm_up * total_steps), total_steps)
    parts: dict[str, Any] = {"model": model, "optimiser": optimiser, "schedule": schedule}
    first_epoch = first_step = 0
    if state := run.load():
        for name, part in parts.items():
            part.load_state_dict(state[name])
        torch.set_rng_state(state["random"])
        first_epoch, first_step = state["epoch"], state["step"]
        structlog.get_logger().info("Resuming", epoch=first_epoch + 1, step=first_step)

    def save(epoch: int, step: int) -> None:
        state = {name: part.state_dict() for name, part in parts.items()}
        place = {"epoch": epoch, "step": step}
        run.save(state | place | {"random": torch.get_rng_state()})

    saved_at = time.monotonic()
    for epoch in range(first_epoch, len(epochs)):
        model.train()
        batches = epochs[epoch]()[first_step:]
        total_loss = 0.0
        progress = track(batches, f"Epoch {epoch + 1} of {len(epochs)}", len(batches))
        for step, batch in enumerate(progress, first_step + 1):
            with mixed_precision(device):
                loss = loss_of(batch)
            loss.backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            total_loss += loss.item()
            if time.monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS:
                save(epoch, step)
                saved_at = time.monotonic()
        first_step = 0
        is_over = is_enough(epoch)
        save(len(epochs) if is_over else epoch + 1, 0)
        mean_loss = round(total_loss / max(1, len(batches)), 4)
        structlog.get_logger().info("Epoch done", epoch=epoch + 1, loss=mean_loss)
        if is_over:
            break
    model.eval()
