"""A studio's own labelled names, reviewed in waves."""

import re
from pathlib import Path

from chatwarden.reading.labels import IS_TOXIC, LABEL_COLUMNS
from chatwarden.reading.lines import BadRecord, Record

from ..errors import TrainingError
from ..own_labels import OWN, read_labelled
from .rows import NameRow, identity

FEWEST_OF_EACH_LABEL = 10

_COLUMNS = {
    "text": ("name", "club_name", "player_name", "text"),
    "label": LABEL_COLUMNS,
    "wave": ("wave", "review_wave"),
}
_WAVE = re.compile(r"(?:wave|w)? ?(\d+)(?:[.,]0+)?", re.IGNORECASE)


def read_own_names(path: Path) -> list[NameRow]:
    """Blank names are dropped. A repeated name takes its latest wave's label, then its last."""
    latest: dict[str, tuple[int, NameRow]] = {}
    for wave, row in read_labelled(path, "name", _COLUMNS, _parse):
        key = identity(row.text)
        if key not in latest or wave >= latest[key][0]:
            latest[key] = wave, row
    rows = [row for _, row in latest.values()]
    toxic = sum(row.toxic for row in rows)
    if min(toxic, len(rows) - toxic) < FEWEST_OF_EACH_LABEL:
        raise TrainingError(
            f"{path} has {toxic} toxic and {len(rows) - toxic} harmless names. Label at least "
            f"{FEWEST_OF_EACH_LABEL} of each."
        )
    return rows


def _parse(record: Record) -> tuple[int, NameRow] | BadRecord:
    line, fields = record
    if fields["label"] not in IS_TOXIC:
        return BadRecord(
            line, "The `label` is missing or unknown. Use toxic or non_toxic, or 1 or 0."
        )
    if not (wave := _WAVE.fullmatch(str(fields.get("wave", 0)))):
        return BadRecord(line, "The `wave` is no whole number. Number the waves, oldest first.")
    return int(wave[1]), NameRow(fields["text"], IS_TOXIC[fields["label"]], OWN)
