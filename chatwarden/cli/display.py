"""Verdicts for people to read. Players' text can never act on the terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import pairwise

import msgspec
import regex
import typer

from ..policy.stance import DESCRIPTIONS
from ..policy.strikes import describe_minutes
from ..verdicts import OpenCase, Span, Timeout, Verdict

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


def runs(
    text: str, spans: Sequence[Span], start: int = 0, end: int | None = None
) -> Iterator[tuple[str, bool]]:
    """Yield the text, or a stretch of it, in runs, and whether each weighed."""
    end = len(text) if end is None else end
    edges = (max(start, min(edge, end)) for span in spans for edge in (span.start, span.end))
    for place, (left, right) in enumerate(pairwise([start, *edges, end])):
        if left < right:
            yield text[left:right], place % 2 == 1


def marked(text: str, spans: Sequence[Span]) -> str:
    """Mark the words that weighed, in a way that survives without colour. Shorten the rest."""
    room = _LONGEST_SHOWN if len(text) <= _LONGEST_SHOWN or not spans else _CONTEXT
    return "".join(
        typer.style(f"«{printable(run)}»", bold=True, fg="red")
        if weighed
        else _shortened(run, room)
        for run, weighed in runs(text, spans)
    )


def _shortened(text: str, room: int) -> str:
    if len(text) > room:
        text = f"{text[: room // 2]} … {text[-room // 2 :]}"
    return printable(text)


def styled_action(verdict: Verdict) -> str:
    return typer.style(f"{verdict.action:<8}", fg=_COLOURS[verdict.action], bold=True)


def table_row(text: str, verdict: Verdict) -> str:
    label = "self_harm" if verdict.speaks_of_self_harm else verdict.label
    return (
        f"{printable(verdict.id or ''):<{_ID_WIDTH}} {styled_action(verdict)} {label:<15} "
        f"{verdict.score:5.2f}  {marked(text, verdict.spans)}{_consequences(verdict)}"
    )


def _consequences(verdict: Verdict) -> str:
    """What the action does not show."""
    notes = []
    if (pieces := sum(effect.type == "delete" for effect in verdict.effects)) > 1:
        notes.append(f"split over {pieces} messages")
    for effect in verdict.effects:
        if isinstance(effect, Timeout):
            notes.append(f"timeout of {describe_minutes(effect.seconds / 60)}")
        elif isinstance(effect, OpenCase) and effect.topic in {
            "raid",
            "repeated_abuse",
            *DESCRIPTIONS,
        }:
            notes.append(f"case: {effect.topic}")
    return typer.style(f"  [{', '.join(notes)}]", fg="cyan") if notes else ""


def when(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"


def echo_json(value: object) -> None:
    typer.echo(msgspec.json.encode(value))


def echo_fields(fields: Iterable[tuple[str, object]]) -> None:
    for name, value in fields:
        if value is not None and value != "":
            typer.echo(f"{name:<12} {printable(str(value))}")


class Summary:
    def __init__(self) -> None:
        self.judged = 0
        self._counts: Counter[str] = Counter()

    def add(self, verdicts: Sequence[Verdict]) -> None:
        self.judged += len(verdicts)
        self._counts.update(verdict.action for verdict in verdicts)
        self._counts["self_harm"] += sum(verdict.speaks_of_self_harm for verdict in verdicts)

    def describe(self) -> str:
        counts = [
            f"{self._counts[action]:,} {action}" for action in _COLOURS if self._counts[action]
        ]
        line = f"{self.judged:,} judged" + (f": {', '.join(counts)}." if counts else ".")
        if self._counts["self_harm"]:
            line += f" {self._counts['self_harm']:,} may speak of self-harm."
        return line
