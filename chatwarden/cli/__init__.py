"""The command line. Results go to stdout; progress, logs and errors to stderr."""

import os
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from ..errors import ChatwardenError
from . import bot, cases, check, community, demo, doctor, players, replay, scan, training, worker
from .backtest import backtest
from .display import printable
from .serve import serve

app = typer.Typer(
    help="Real-time moderation of game chat and club names.",
    add_completion=False,
    # Rich tracebacks can show local variables, and those hold chat text.
    pretty_exceptions_enable=False,
)
# Chat may start with a dash.
app.command(context_settings={"ignore_unknown_options": True})(check.check)
for command in scan.scan, backtest, demo.demo, serve, bot.bot, doctor.doctor:
    app.command()(command)
app.add_typer(cases.app, name="cases", rich_help_panel=cases.PANEL)
for store_command in community.community, players.player, players.forget:
    app.command(rich_help_panel=cases.PANEL)(store_command)
for stream_command in worker.worker, replay.replay:
    app.command(rich_help_panel=worker.PANEL)(stream_command)
app.add_typer(training.data, name="data", rich_help_panel=training.PANEL)
for training_command in training.train, training.evaluate, training.export, training.ablate:
    app.command(rich_help_panel=training.PANEL)(training_command)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"chatwarden {version('chatwarden')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # A terminal that lacks a character shows its escape, instead of ending the scan.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], "chatwarden", standalone_mode=False))
    except typer.TyperException as error:
        cause = " ".join(error.format_message().split()).rstrip(".")
        typer.echo(f"chatwarden: {printable(cause)}. Add --help to see the usage.", err=True)
        sys.exit(error.exit_code)
    except ChatwardenError as error:
        sys.exit(f"chatwarden: {printable(str(error))}")
    except OSError as error:
        # Otherwise Python tries the unwritten output again on its way out, and complains.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        cause = " ".join(str(error).split())
        sys.exit(f"chatwarden: {printable(cause)}. Check the path, the disk and the network.")
