"""Moderators' decisions as labelled rows."""

import csv
from pathlib import Path

from ..events import Kind, is_from_discord
from ..files import replacing
from ..labels import Label
from ..spreadsheet import guarded
from .case import Case, Status
from .memory import Memory


def export_decided(
    memory: Memory, file: Path, kind: Kind, community: str | None = None
) -> tuple[int, int]:
    """Return how many rows were written, and how many were left out for being Discord's."""
    written = from_discord = 0
    with replacing(file) as path, path.open("w", encoding="utf-8-sig", newline="") as stream:
        path.chmod(0o600)
        # Quoted, and with the text first, so that no other separator can start a cell inside it.
        rows = csv.writer(stream, quoting=csv.QUOTE_ALL)
        rows.writerow(["name" if kind == "name" else "text", "label"])
        for status in Status.UPHELD, Status.OVERTURNED:
            for case in memory.cases.find(community, status):
                if case.kind != kind or not (label := _label(case)):
                    continue
                if is_from_discord(case.source):
                    from_discord += 1
                else:
                    rows.writerow([guarded(case.text), label])
                    written += 1
    return written, from_discord


def _label(case: Case) -> str | None:
    """A raid's members have rows of their own, and talk of self-harm is too private for one."""
    if not case.latest or case.topic == "raid" or case.latest.verdict.speaks_of_self_harm:
        return None
    if case.status is Status.OVERTURNED:
        return Label.NON_TOXIC
    if case.kind == "name":
        return "toxic"
    if (label := case.label or case.latest.verdict.label) != Label.NON_TOXIC:
        return label
    # A community's blocked term is not toxic elsewhere. What a player reported, the model missed.
    return "toxic" if case.latest.verdict.action == "allow" else None
