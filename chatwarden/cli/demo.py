import sys
import time
from importlib.resources import files

import typer

from ..events import Event
from ..warden import Warden
from . import options
from .display import TABLE_HEADER, Summary, table_row

_SECONDS_BETWEEN_MESSAGES = 0.25


def demo(policy: options.Policy = None, chat_model: options.ChatModel = None) -> None:
    """Watch a sample match being moderated."""
    warden = Warden(policy, chat_model=chat_model)
    lines = (files(__package__) / "demo_chat.txt").read_text(encoding="utf-8").splitlines()
    typer.echo("A model-written match, judged live. «Marks» show the words that weighed.\n")
    typer.secho(TABLE_HEADER, bold=True)
    summary = Summary()
    for number, text in enumerate(lines, 1):
        verdicts = warden.check_events([Event(text, id=str(number))])
        typer.echo(table_row(text, verdicts[0]))
        summary.add(verdicts)
        if sys.stdout.isatty():
            time.sleep(_SECONDS_BETWEEN_MESSAGES)
    typer.echo(f"\n{summary.describe()}")
    typer.echo(f'Try your own: {sys.argv[0]} check "gg wp", or scan a file.')
