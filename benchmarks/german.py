"""German through the library, beside the joint model that taught it, and what English pays."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import msgspec
import typer

from chatwarden import Event, Warden
from chatwarden.cli.training import DEFAULT_DATA_DIR
from chatwarden.german.heads import OUTPUTS
from chatwarden.training.german.mean_pooled import MeanPooled
from chatwarden.training.german.posts import of_split
from chatwarden.training.german.recipes import GermanRecipe
from chatwarden.training.german.sources import gahd, written
from chatwarden.training.german.tasks import read_task

from .measure import cold_start, latency, print_table, seconds
from .texts import distinct

_PEER_SAMPLE = 300
_ROUNDS = 7


def _rows(data_dir: Path) -> Iterator[tuple[str, ...]]:
    sets = {
        "GermEval 2025 posts": read_task("vio", data_dir)["test"],
        "GAHD sentences": of_split(gahd(data_dir), "test"),
        "model-written chat": [post for post in written() if post.split != "train"],
    }
    # Its speed does not depend on its weights. It reads as much of a post as its encoder can.
    whole = msgspec.structs.replace(GermanRecipe(), frozen_layers=0, most_tokens=512)
    warden, joint = Warden("standard"), MeanPooled(whole, OUTPUTS)
    warden.check_many(["zum aufwärmen, du idiot", "xyzzy qwertz und"])
    joint.logits(["zum aufwärmen"] * 64)
    for name, posts in sets.items():
        texts = list(dict.fromkeys(post.text for post in posts))
        sample = texts[:: max(1, len(texts) // _PEER_SAMPLE)]
        # torch's threads spin for a moment after its work, and would take our cores.
        time.sleep(2)
        ours = len(texts) / seconds(lambda: warden.check_many(texts))  # noqa: B023
        theirs = len(sample) / seconds(lambda: joint.logits(sample))  # noqa: B023
        measure = f"`check_many` a second: {name} ({len(texts):,})"
        yield measure, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.0f}×"
    time.sleep(2)
    yield "`check`, one chat message: median / p99", latency(warden.check, texts)
    yield "`chatwarden check` from a cold start", cold_start("check", "du bist so ein lappen")
    for name, file, column in (
        ("World of Tanks", "gametox/val.csv", "message"),
        ("Dota 2", "conda/CONDA_valid.csv", "utterance"),
    ):
        yield (
            f"extra time for detection: {name}",
            _cost_of_detection(warden, distinct(data_dir, file, column)),
        )


def _cost_of_detection(warden: Warden, texts: list[str]) -> str:
    """Against the same chat declared as English. The two take turns, and each one's best counts."""
    events = [[Event(text, language=language) for text in texts] for language in (None, "en")]
    calls = [partial(warden.check_events, each) for each in events]
    rounds = [list(map(seconds, calls)) for _ in range(_ROUNDS)]
    detecting, declared = map(min, zip(*rounds, strict=True))
    return f"{detecting / declared - 1:.1%}"


def main(data_dir: Path = DEFAULT_DATA_DIR) -> None:
    print_table(["measure", "shipped", "joint model", "ratio"], _rows(data_dir))


if __name__ == "__main__":
    typer.run(main)
