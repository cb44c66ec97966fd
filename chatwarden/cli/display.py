"""Verdicts for people to read. Players' text can never act on the terminal."""

from collections import Counter
from collections.abc import Sequence

import regex
import typer

from ..verdicts import Span, Verdict

_COLOURS = {"allow": "green", "warn": "yellow", "hide": "red", "escalate": "magenta"}
_COLOURS |= {"review": "yellow", "block": "red"}
_UNSAFE = regex.compile(r"(?V1)[[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]--[\u200c\u200d]]")
_LONGEST_SHOWN = 160
_CONTEXT = 40
_ID_WIDTH = 8

TABLE_HEADER = f"{'id':<{_ID_WIDTH}} {'action':<8} {'label':<15} score  text"


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def marked(text: str, spans: Sequence[Span]) -> str:
    """Mark the words that weighed, in a way that survives without colour. Shorten the rest."""
    parts: list[str] = []
    shown = 0
    room = _LONGEST_SHOWN if len(text) <= _LONGEST_SHOWN or not spans else _CONTEXT
    for span in spans:
        word = printable(text[span.start : span.end])
        parts += (
            _shortened(text[shown : span.start], room),
            typer.style(f"«{word}»", bold=True, fg="red"),
        )
        shown = span.end
    return "".join(parts) + _shortened(text[shown:], room)


def _shortened(text: str, room: int) -> str:
    if len(text) > room:
        text = f"{text[: room // 2]} … {text[-room // 2 :]}"
    return printable(text)


def speaks_of_self_harm(verdict: Verdict) -> bool:
    signal = verdict.signals.get("self_harm")
    return signal is not None and signal.label == "yes"


def styled_action(verdict: Verdict) -> str:
    return typer.style(f"{verdict.action:<8}", fg=_COLOURS[verdict.action], bold=True)


def table_row(text: str, verdict: Verdict) -> str:
    label = "self_harm" if speaks_of_self_harm(verdict) else verdict.label
    return (
        f"{printable(verdict.id or ''):<{_ID_WIDTH}} {styled_action(verdict)} {label:<15} "
        f"{verdict.score:5.2f}  {marked(text, verdict.spans)}"
    )


class Summary:
    def __init__(self) -> None:
        self.judged = 0
        self.refused = 0
        self._counts: Counter[str] = Counter()

    def add(self, verdicts: Sequence[Verdict]) -> None:
        self.judged += len(verdicts)
        self._counts.update(verdict.action for verdict in verdicts)
        self._counts["self_harm"] += sum(map(speaks_of_self_harm, verdicts))

    def describe(self) -> str:
        counts = [
            f"{self._counts[action]:,} {action}" for action in _COLOURS if self._counts[action]
        ]
        line = f"{self.judged:,} judged" + (f": {', '.join(counts)}." if counts else ".")
        if self._counts["self_harm"]:
            line += f" {self._counts['self_harm']:,} may speak of self-harm."
        return line
