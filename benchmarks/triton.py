"""`check_many` through a real Triton, beside the same calls in process."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import typer

from chatwarden import Warden
from chatwarden.cli.training import DEFAULT_DATA_DIR
from chatwarden.scoring.model_folder import SHIPPED_CHAT_MODEL
from services.triton import Triton

from .measure import latency, print_table, seconds
from .texts import distinct

_ROUNDS = 3


def _rate(warden: Warden, texts: list[str], size: int, threads: int) -> float:
    batches = [texts[start : start + size] for start in range(0, len(texts), size)]
    with ThreadPoolExecutor(threads) as pool:
        return len(texts) / seconds(lambda: list(pool.map(warden.check_many, batches)))


def _rows(texts: list[str], *wardens: Warden) -> Iterator[tuple[str, ...]]:
    # The two share the normaliser's word caches, so neither may be the one to fill them.
    for warden in wardens:
        warden.check_many(texts)
    for size, threads in (4096, 1), (512, 1), (512, 2), (64, 1), (64, 4):
        # In turns, so that other load on the machine falls on both.
        rounds = [[_rate(each, texts, size, threads) for each in wardens] for _ in range(_ROUNDS)]
        local, remote = map(median, zip(*rounds, strict=True))
        measure = f"messages a second: {size:,} a call, {threads} at a time"
        yield measure, f"{local:,.0f}", f"{remote:,.0f}", f"{remote / local:.0%}"
    yield "one message: median / p99", *(latency(each.check, texts[:2000]) for each in wardens)


def main(data_dir: Path = DEFAULT_DATA_DIR) -> None:
    tanks = distinct(data_dir, "gametox/val.csv", "message")
    dota = distinct(data_dir, "conda/CONDA_valid.csv", "utterance")
    texts = list(dict.fromkeys(tanks + dota))
    with tempfile.TemporaryDirectory() as folder:
        triton = Triton(Path(folder))
        try:
            local = Warden("standard", chat_model=SHIPPED_CHAT_MODEL)
            remote = Warden("standard", triton=triton.start().address)
            header = [f"{len(texts):,} distinct messages", "in process", "Triton", "share"]
            print_table(header, _rows(texts, local, remote))
        finally:
            triton.stop()


if __name__ == "__main__":
    typer.run(main)
