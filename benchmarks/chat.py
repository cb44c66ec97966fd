"""Chat through the library and the command line, beside Detoxify in the same run."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import typer

from chatwarden import Warden
from chatwarden.cli.training import DEFAULT_DATA_DIR
from chatwarden.training.chat.detoxify import Detoxify

from .measure import cold_start, latency, print_table, scan_cost, seconds
from .texts import distinct

_PEER_SAMPLE = 1500


def _rows(data_dir: Path, lines: int) -> Iterator[tuple[str, ...]]:
    tanks = distinct(data_dir, "gametox/val.csv", "message")
    dota = distinct(data_dir, "conda/CONDA_valid.csv", "utterance")
    heated = distinct(data_dir, "dota-gosu/gosu_ai_english_dota_2_game_chats.csv", "text")
    posts = distinct(data_dir, "cad/cad_v1_1_dev.tsv", "text", "\t")
    warden, peer = Warden("standard"), Detoxify()
    warden.check_many(["warming up, you idiot"])
    peer.toxicity(["warming up"] * 64)

    # Each set is timed once, so that no cache has seen its words.
    for name, texts, peer_sample in (
        ("World of Tanks", tanks, _PEER_SAMPLE),
        ("Dota 2", dota, _PEER_SAMPLE),
        ("Dota 2, 45% toxic", heated, _PEER_SAMPLE),
        ("Reddit posts", posts, _PEER_SAMPLE // 3),
    ):
        # The peer's threads spin for a moment after its work, and would take our cores.
        time.sleep(2)
        ours = len(texts) / seconds(lambda: warden.check_many(texts))  # noqa: B023
        theirs = peer_sample / seconds(lambda: peer.toxicity(texts[:peer_sample]))  # noqa: B023
        measure = f"`check_many` a second: {name} ({len(texts):,} distinct)"
        yield measure, f"{ours:,.0f}", f"{theirs:,.1f}", f"{ours / theirs:.0f}×"
    yield (
        "`check`, one message: median / p99",
        latency(warden.check, tanks + dota),
        latency(lambda text: peer.toxicity([text]), dota[:200]),
    )
    yield "`chatwarden check` from a cold start", cold_start("check", "you absolute clown")

    chat = [" ".join(text.split()) for text in tanks + dota]
    with tempfile.TemporaryDirectory() as scratch:
        for count in lines // 10, lines:
            file = Path(scratch, "chat.txt")
            with file.open("w", encoding="utf-8") as log:
                log.writelines(f"{chat[n % len(chat)]} {n // len(chat)}\n" for n in range(count))
            yield f"`chatwarden scan`, {count:,} distinct lines", scan_cost(file, count)


def main(data_dir: Path = DEFAULT_DATA_DIR, lines: int = 1_000_000) -> None:
    print_table(["measure", "chatwarden", "Detoxify", "ratio"], _rows(data_dir, lines))


if __name__ == "__main__":
    typer.run(main)
