"""Readers for the lists of names. Most are unlabelled, or labelled by other rules than ours."""

import csv
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_plus

from chatwarden.text.vocabulary import KNOWN

from ..data.catalogue import data_file, read_rows
from ..data.written import WRITTEN, read_written
from .rows import NameRow

_LONGEST_PHRASE = 32
# Sexual, insulting, profane, and against a group.
_ABUSE_CODES = {"1", "2", "3", "4"}


class Listed(NamedTuple):
    name: str
    refused: bool = False


def _lines(data_dir: Path, name: str) -> list[str]:
    return data_file(data_dir, name).read_text(encoding="utf-8").splitlines()


def _tribal_wars(data_dir: Path) -> Iterator[Listed]:
    for file in "ds_ally", "tw_ally", "ds_player", "tw_player":
        for row in csv.reader(_lines(data_dir, f"names-tribalwars/{file}.txt")):
            name = unquote_plus(row[1])
            yield Listed(name)
            if file.endswith("ally"):
                yield Listed(f"[{unquote_plus(row[2])}] {name}")


def _robotics_teams(data_dir: Path) -> Iterator[Listed]:
    for team in json.loads(data_file(data_dir, "names-frc-teams/data.json").read_bytes()):
        yield from (Listed(str(team[field])) for field in ("name", "city") if team.get(field))


def _california(data_dir: Path) -> Iterator[Listed]:
    for row in read_rows(data_dir, "plates-ca/applications.csv"):
        if row["status"] == "Y":
            yield Listed(row["plate"])
        elif row["status"] == "N" and row["review_reason_code"] in _ABUSE_CODES:
            yield Listed(row["plate"], refused=True)


def _new_york(data_dir: Path) -> Iterator[Listed]:
    for file in "rejected-plates", "red-guide", "accepted-plates":
        for row in read_rows(data_dir, f"plates-ny/{file}.csv"):
            yield Listed(row["plate"], refused=file != "accepted-plates")


def _arizona(data_dir: Path) -> Iterator[Listed]:
    plates = _lines(data_dir, "plates-az/Az-BannedPlates_2012.txt")
    return (Listed(plate, refused=True) for plate in plates)


LISTS: dict[str, Callable[[Path], Iterator[Listed]]] = {
    "names-tribalwars": _tribal_wars,
    "names-frc-teams": _robotics_teams,
    "plates-ca": _california,
    "plates-ny": _new_york,
    "plates-az": _arizona,
    "dictionary": lambda _: map(Listed, sorted(KNOWN)),
}


def written_names(folder: str = "names") -> Iterator[NameRow]:
    return (NameRow(line.text, line.label == "toxic", WRITTEN) for line in read_written(folder))


def written_phrases() -> Iterator[NameRow]:
    """Many players' names are little sentences, so short chat serves as names too."""
    for group, label, text in read_written("chat"):
        # Talk that is fine in chat, such as of rape or Hitler, makes a bad name.
        harmless = label == "non_toxic" and group not in {"about_abuse", "extremism", "prejudice"}
        if len(text) <= _LONGEST_PHRASE and (harmless or label in {"hate", "extremism"}):
            yield NameRow(text, not harmless, WRITTEN)


def evaluation_names(data_dir: Path) -> Iterator[str]:
    """CONDA's players are for measuring only, so they are dropped wherever they recur."""
    for file in "CONDA_train.csv", "CONDA_valid.csv":
        yield from (row["playerId"] for row in read_rows(data_dir, f"conda/{file}"))
