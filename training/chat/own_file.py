"""A studio's own labelled chat."""

from pathlib import Path

from chatwarden.labels import ABUSE, LABELS, Label
from chatwarden.reading.events import event_columns
from chatwarden.reading.labels import CLASSES, IS_TOXIC, LABEL_COLUMNS
from chatwarden.reading.lines import BadRecord, Record

from ..errors import TrainingError
from ..own_labels import read_labelled
from .examples import Example
from .sources import passed

_COLUMNS = {"text": event_columns("chat", None)["text"], "label": LABEL_COLUMNS}


def read_own_chat(path: Path) -> list[Example]:
    if not (examples := list(read_labelled(path, "chat", _COLUMNS, _parse))):
        raise TrainingError(f"{path} has no labelled rows. Decide some cases, and export again.")
    return examples


def _parse(record: Record) -> Example | BadRecord:
    text, label = record.fields["text"], record.fields["label"]
    if label in IS_TOXIC:
        harmless = passed(text)
        # `standard` lets swearing pass, so a text without any must not be learned as that.
        toxic = frozenset(ABUSE) | harmless - {Label.NON_TOXIC}
        return Example(text, toxic if IS_TOXIC[label] else harmless)
    if label in CLASSES:
        return Example(text, frozenset({CLASSES[label]}))
    return BadRecord(
        record.line, f"The `label` is missing or unknown. Use toxic, {', '.join(LABELS)}."
    )
