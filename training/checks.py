"""Extra evaluation files: JSON lines of texts that should pass or be flagged."""

from pathlib import Path
from typing import Literal

import msgspec

from chatwarden.events import Kind

from .errors import TrainingError


class Check(msgspec.Struct, frozen=True):
    text: str
    expect: Literal["pass", "flag"] = "pass"
    kind: Kind = "chat"
    # In place of the two above, for a list of names. The unsure ones are left out.
    label: Literal["block", "fine", "unsure"] | None = None


def read_checks(path: Path) -> list[Check]:
    try:
        checks = msgspec.json.Decoder(Check).decode_lines(path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
        raise TrainingError(
            f"{path} cannot be read as checks ({error}). Give JSON lines with `text`, and "
            "`expect` of pass or flag."
        ) from None
    return [
        Check(check.text, "flag" if check.label == "block" else "pass", "name")
        if check.label
        else check
        for check in checks
        if check.label != "unsure"
    ]
