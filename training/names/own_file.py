"""A studio's own labelled names, reviewed in waves."""

import re
from pathlib import Path

from chatwarden.errors import EventError
from chatwarden.events import Event
from chatwarden.reading.lines import BadRecord, Record
from chatwarden.reading.records import open_file, read_records

from ..errors import TrainingError
from .rows import NameRow, identity

OWN = "own"
FEWEST_OF_EACH_LABEL = 10

_COLUMNS = {
    "text": ("name", "club_name", "player_name", "text"),
    "label": ("label", "toxic", "is_toxic", "decision"),
    "wave": ("wave", "review_wave"),
}
_IS_TOXIC = dict.fromkeys(("toxic", "1", "true", "yes", "block", "blocked", "rejected"), True)
_IS_TOXIC |= dict.fromkeys(("nontoxic", "0", "false", "no", "allow", "fine", "approved"), False)
_WAVE = re.compile(r"(?:wave|w)? ?(\d+)(?:[.,]0+)?", re.IGNORECASE)


def read_own_names(path: Path) -> list[NameRow]:
    """Blank names are dropped. A repeated name takes its latest wave's label, then its last."""
    latest: dict[str, tuple[int, NameRow]] = {}
    with open_file(path) as stream:
        for record in read_records(stream, str(path), _COLUMNS):
            if isinstance(record, Record) and not str(record.fields["text"] or "").strip():
                continue
            parsed = record if isinstance(record, BadRecord) else _parse(record)
            if isinstance(parsed, BadRecord):
                raise TrainingError(f"{path}, line {parsed.line}: {parsed.problem}")
            key = identity(parsed[1].text)
            if key not in latest or parsed[0] >= latest[key][0]:
                latest[key] = parsed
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
    label = re.sub(r"[\s_-]+|[.,]0+$", "", str(fields.get("label", "")).lower())
    if label not in _IS_TOXIC:
        return BadRecord(
            line, "The `label` is missing or unknown. Use toxic or non_toxic, or 1 or 0."
        )
    if not (wave := _WAVE.fullmatch(str(fields.get("wave", 0)))):
        return BadRecord(line, "The `wave` is no whole number. Number the waves, oldest first.")
    try:
        name = Event(fields["text"], kind="name").text
    except EventError as error:
        return BadRecord(line, str(error))
    return int(wave[1]), NameRow(name.strip(), _IS_TOXIC[label], OWN)
