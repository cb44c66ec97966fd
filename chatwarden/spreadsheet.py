"""Keeps players' text from acting as a formula in a spreadsheet."""

import re

# Apostrophes count too, so that a guard can always be told from the player's own.
_FORMULA = r"['\s]*[=+\-@＝＋－＠]|'*[\t\r\n]"


def guarded(cell: str) -> str:
    return f"'{cell}" if re.match(_FORMULA, cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and re.match(_FORMULA, cell[1:]) else cell
