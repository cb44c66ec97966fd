"""CONDA's Dota 2 matches as events, in the order in which they were typed."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from chatwarden import Event
from chatwarden.text import normalise
from chatwarden.training.data.catalogue import read_rows

_START = datetime(2020, 1, 1, tzinfo=UTC)
_BETWEEN_MATCHES = timedelta(minutes=1)
# CONDA keeps one time for a player's consecutive messages.
_BETWEEN_PIECES = timedelta(seconds=2)


class Line(NamedTuple):
    event: Event
    is_toxic: bool
    split: str


def conda_lines(data_dir: Path) -> list[Line]:
    lines = []
    for split in "train", "valid":
        for row in read_rows(data_dir, f"conda/CONDA_{split}.csv"):
            match = row["matchId"]
            at = _START + int(match) * _BETWEEN_MATCHES + timedelta(seconds=int(row["chatTime"]))
            for place, text in enumerate(row["utterance"].split(" [SEPA] ")):
                event = Event(
                    text,
                    id=f"{row['Id']}.{place}",
                    channel=f"match-{match}",
                    author=f"{match}.{row['playerSlot']}",
                    sent_at=at + place * _BETWEEN_PIECES,
                )
                lines.append(Line(event, row["intentClass"] in {"E", "I"}, split))
    return sorted(lines, key=lambda line: line.event.sent_at or _START)


def endless_chat(data_dir: Path, events: int, *, distinct: bool = False) -> Iterator[Event]:
    """The matches over and over, each round with new players, and a number that ends each text."""
    originals = [line.event for line in conda_lines(data_dir)]
    if distinct:
        first = {normalise(event.text).text: event.id for event in reversed(originals)}
        kept = set(first.values())
        originals = [event for event in originals if event.id in kept]
    rounds = (
        replace(
            event,
            text=f"{event.text} {number}" if number else event.text,
            id=f"{number}.{event.id}",
            channel=f"{number}.{event.channel}",
            author=f"{number}.{event.author}",
            sent_at=(event.sent_at or _START) + timedelta(days=3 * number),
        )
        for number in count()
        for event in originals
    )
    return islice(rounds, events)
