"""Extra evaluation files: JSON lines of texts that should pass or be flagged."""

from pathlib import Path
from typing import Literal

import msgspec

from chatwarden.events import Kind
from chatwarden.reading.lines import BadRecord, Record
from chatwarden.reading.records import InputFormat, open_file, read_records

from .errors import TrainingError


class Check(msgspec.Struct, frozen=True):
    text: str
    expect: Literal["pass", "flag"] = "pass"
    kind: Kind = "chat"
    # In place of the two above, for a list of names. The unsure ones are left out.
    label: Literal["block", "fine", "unsure"] | None = None


def read_checks(path: Path) -> list[Check]:
    with open_file(path) as stream:
        records = read_records(stream, str(path), {"text": ["text"]}, input_format=InputFormat.JSON)
        checks = [_check(record, path) for record in records]
    return [
        Check(check.text, "flag" if check.label == "block" else "pass", "name")
        if check.label
        else check
        for check in checks
        if check.label != "unsure"
    ]


def _check(record: Record | BadRecord, path: Path) -> Check:
    if isinstance(record, BadRecord):
        raise TrainingError(f"{path}, line {record.line}: {record.problem}")
    try:
        return msgspec.convert(record.fields, Check)
    except msgspec.ValidationError as error:
        raise TrainingError(
            f"{path}, line {record.line}: {error}. Give a `text`, and an `expect` of pass or flag."
        ) from None
