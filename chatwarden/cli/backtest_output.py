"""Writes a backtest's report. Each form streams its lists, and in each players' text stays text."""

import json
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import jinja2
import msgspec
import typer
from rich.cells import cell_len

from ..backtest.ledger import Ledger
from ..backtest.report import Summary
from .backtest_tables import Table, changes_title, headline, tables, who
from .display import marked, printable, runs

_WIDEST_COLUMN = 48
_ROWS_MEASURED = 1000


def _write_table(
    out: TextIO, log: str, summary: Summary, ledger: Ledger, limit: int | None
) -> None:
    def show(line: str = "", *, bold: bool = False) -> None:
        typer.secho(line, file=out, bold=bold or None)

    show(printable(f"{log}: old is {summary.old.policy}, new is {summary.new.policy}."))
    show(headline(summary), bold=True)
    for table in tables(summary, ledger, limit):
        show(f"\n{table.title}", bold=True)
        for line in _aligned(table):
            show(line)
    if summary.changed:
        show(f"\n{changes_title(summary, limit)}", bold=True)
        show(f"{'line':>8}  {'old':<8}  {'new':<8}  {'player':<12}  text")
    for each in ledger.changes(limit):
        player, text = who(each.community, each.author), marked(each.text, each.spans)
        show(f"{each.line:>8}  {each.old:<8}  {each.new:<8}  {player:<12}  {text}")
    for note in summary.notes:
        show(f"\n{note}")


def _aligned(table: Table) -> Iterator[str]:
    rows = iter(table.rows)
    measured = [table.header, *islice(rows, _ROWS_MEASURED)]
    columns = zip(*measured, strict=True)
    widths = [min(max(map(cell_len, column)), _WIDEST_COLUMN) for column in columns]
    for name, *figures in chain(measured, rows):
        cells = name + " " * (widths[0] - cell_len(name)), *map(str.rjust, figures, widths[1:])
        yield f"  {'   '.join(cells)}".rstrip()


def _write_json(out: TextIO, log: str, summary: Summary, ledger: Ledger, limit: int | None) -> None:
    out.write(_json(summary).removesuffix("}"))
    lists: dict[str, Iterable[object]] = {
        "players": ledger.players(limit),
        "changes": ledger.changes(limit),
    }
    for name, items in lists.items():
        out.write(f',\n"{name}":[')
        out.writelines(f"{',' if place else ''}\n{_json(each)}" for place, each in enumerate(items))
        out.write("]")
    out.write("}\n")


def _json(value: object) -> str:
    """In ASCII, which is safe on a terminal and in any code page."""
    return json.dumps(msgspec.to_builtins(value))


def _write_html(out: TextIO, log: str, summary: Summary, ledger: Ledger, limit: int | None) -> None:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["printable"] = printable
    page = environment.from_string((files(__package__) / "backtest.html").read_text("utf-8"))
    parts = page.generate(
        log=Path(log).name,
        summary=summary,
        headline=headline(summary),
        tables=tables(summary, ledger, limit),
        changes_title=changes_title(summary, limit),
        changes=ledger.changes(limit),
        who=who,
        runs=runs,
    )
    # As character references, so that no terminal's or shell's encoding can spoil the page.
    out.writelines(part.encode("ascii", "xmlcharrefreplace").decode() for part in parts)


WRITERS = {"table": _write_table, "json": _write_json, "html": _write_html}
