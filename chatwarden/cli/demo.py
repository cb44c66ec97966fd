import sys
import time
from importlib.resources import files
from typing import Annotated

import typer

from ..events import Event, Kind
from ..warden import Warden
from . import options
from .display import TABLE_HEADER, Summary, table_row
from .extras import needing

_SECONDS_BETWEEN_MESSAGES = 0.25
_SAMPLES: dict[Kind, str] = {
    "chat": "A model-written match, judged live. «Marks» show the words that weighed.",
    "name": "Names that players asked for afterwards.",
}


def demo(
    policy: options.Policy = None,
    web: Annotated[
        bool, typer.Option("--web", help="Open the review console, on a throwaway store.")
    ] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="For --web. 0 takes a free one.")] = 0,
) -> None:
    """Watch a sample match, and some names, being moderated."""
    warden = Warden(policy)
    if web:
        with needing("api"):
            from chatwarden.api.console.demo import run
        run(warden, {kind: _texts(kind) for kind in _SAMPLES}, port, _show_console)
        return
    summary = Summary()
    for kind, title in _SAMPLES.items():
        typer.echo(f"{title}\n\n{typer.style(TABLE_HEADER, bold=True)}")
        for text in _texts(kind):
            (verdict,) = warden.check_events([Event(text, id=str(summary.judged + 1), kind=kind)])
            typer.echo(table_row(text, verdict))
            summary.add([verdict])
            if sys.stdout.isatty():
                time.sleep(_SECONDS_BETWEEN_MESSAGES)
        typer.echo()
    typer.echo(summary.describe())
    typer.echo(f'Try your own: {sys.argv[0]} check "gg wp", or scan a file.')


def _texts(kind: Kind) -> list[str]:
    return (files(__package__) / f"demo_{kind}.txt").read_text("utf-8").splitlines()


def _show_console(address: str) -> None:
    typer.echo(f"The console is at {address}\nNothing is saved. Ctrl+C ends it.")
    if sys.stdout.isatty():
        typer.launch(address)
