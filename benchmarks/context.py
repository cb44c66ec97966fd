"""What reading a player's messages together catches, and what it costs the innocent."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

import typer

from chatwarden import Event, Warden
from chatwarden.cli.training import DEFAULT_DATA_DIR
from chatwarden.memory import RecordingWarden, temporary_memory
from chatwarden.training.data.catalogue import read_rows

from .matches import conda_lines
from .measure import print_table


def _in_real_matches(data_dir: Path, warden: Warden) -> Iterator[tuple[str, str]]:
    lines = conda_lines(data_dir)
    memory = temporary_memory()
    verdicts = RecordingWarden(memory, warden).check_events(line.event for line in lines)
    by_id = {line.event.id: line for line in lines}
    cases = list(memory.cases.find())
    joined = [
        [by_id[message.id] for message in case.latest.messages]
        for case in cases
        if case.latest and len(case.latest.messages) > 1 and case.topic != "raid"
    ]
    for split in "train", "valid":
        harmless = sum(line.split == split and not line.is_toxic for line in lines)
        runs = [run for run in joined if run[-1].split == split]
        wrong = sum(not any(line.is_toxic for line in run) for run in runs)
        yield f"CONDA {split}: runs acted on, some piece labelled toxic", f"{len(runs) - wrong}"
        yield (
            f"CONDA {split}: runs acted on, all labelled harmless",
            f"{wrong} in {harmless:,} harmless messages",
        )
    matches = len({line.event.channel for line in lines})
    yield f"CONDA: raids in {matches:,} matches", str(sum(case.topic == "raid" for case in cases))
    timed_out = {e.author for verdict in verdicts for e in verdict.effects if e.type == "timeout"}
    players = len({line.event.author for line in lines})
    yield "CONDA: players timed out", f"{len(timed_out)} of {players:,}"


def _when_split_on_purpose(data_dir: Path, warden: Warden) -> Iterator[tuple[str, str]]:
    rows = read_rows(data_dir, "gametox/val.csv")
    toxic = sorted(
        {row["message"] for row in rows if float(row["label"]) and len(row["message"]) < 80}
    )
    hidden = [text for text in toxic if warden.check(text).action in {"hide", "escalate"}]
    chance = random.Random(0)

    def in_two(text: str) -> list[str]:
        cut = chance.randrange(1, len(text))
        return [text[:cut].strip(), text[cut:].strip()]

    ways: dict[str, tuple[Callable[[str], list[str]], list[str]]] = {
        "word by word": (str.split, [text for text in hidden if " " in text]),
        "cut in two anywhere": (in_two, hidden),
        "letter by letter": (
            lambda text: list(text.replace(" ", "")),
            [t for t in hidden if len(t) <= 16],
        ),
    }
    for name, (split, texts) in ways.items():
        events = [
            Event(piece, id=str(place), channel=str(player), author=str(player))
            for player, text in enumerate(texts)
            for place, piece in enumerate(split(text))
        ]
        judges = warden, RecordingWarden(temporary_memory(), warden)
        alone, together = (
            len({each.author for each in judge.check_events(events) if each.action != "allow"})
            for judge in judges
        )
        caught = f"{together / len(texts):.0%} ({alone / len(texts):.0%} without context)"
        yield f"GameTox abuse caught, {name} ({len(texts)})", caught


def main(data_dir: Path = DEFAULT_DATA_DIR) -> None:
    warden = Warden("standard")
    rows = [*_in_real_matches(data_dir, warden), *_when_split_on_purpose(data_dir, warden)]
    print_table(["measure", "result"], rows)


if __name__ == "__main__":
    typer.run(main)
