import sys
import time
from importlib.resources import files

import typer

from ..events import Event, Kind
from ..warden import Warden
from . import options
from .display import TABLE_HEADER, Summary, table_row

_SECONDS_BETWEEN_MESSAGES = 0.25
_SAMPLES: dict[Kind, str] = {
    "chat": "A model-written match, judged live. «Marks» show the words that weighed.",
    "name": "Names that players asked for afterwards.",
}


def demo(policy: options.Policy = None) -> None:
    """Watch a sample match, and some names, being moderated."""
    warden = Warden(policy)
    summary = Summary()
    for kind, title in _SAMPLES.items():
        typer.echo(f"{title}\n\n{typer.style(TABLE_HEADER, bold=True)}")
        for text in (files(__package__) / f"demo_{kind}.txt").read_text("utf-8").splitlines():
            (verdict,) = warden.check_events([Event(text, id=str(summary.judged + 1), kind=kind)])
            typer.echo(table_row(text, verdict))
            summary.add([verdict])
            if sys.stdout.isatty():
                time.sleep(_SECONDS_BETWEEN_MESSAGES)
        typer.echo()
    typer.echo(summary.describe())
    typer.echo(f'Try your own: {sys.argv[0]} check "gg wp", or scan a file.')
