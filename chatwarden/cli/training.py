"""The commands that make models. The training package loads only when one of them runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_cache_path

from ..errors import MissingExtraError
from . import options

PANEL = "Making models"
_CACHE = user_cache_path("chatwarden")
DEFAULT_DATA_DIR = _CACHE / "data"

data = typer.Typer(help="Get and check the public training data.", no_args_is_help=True)

DataDir = Annotated[Path, typer.Option(help="Where the public data is.")]
Run = Annotated[Path, typer.Argument(help="The folder of a training run.")]
Peer = Annotated[bool, typer.Option(help="Measure Detoxify on the same texts.")]


@contextmanager
def _training_extra() -> Iterator[None]:
    from ..logs import configure_logging

    configure_logging()
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError("training", error.name) from None


@data.command()
def fetch(
    names: Annotated[list[str] | None, typer.Argument(help="Data sets; all by default.")] = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """Download what is missing, and check it against its pinned checksum."""
    with _training_extra():
        from chatwarden.training.data.fetch import fetch
    fetch(names or [], data_dir)
    typer.echo(f"The data is in {data_dir}.")


@data.command("list")
def list_data(data_dir: DataDir = DEFAULT_DATA_DIR) -> None:
    """Show each data set's state, credit and licence."""
    with _training_extra():
        from chatwarden.training.data.fetch import describe
    typer.echo("\n".join(describe(data_dir)))


def train(
    run: Run = Path("runs/chat"),
    recipe: Annotated[
        Path | None, typer.Option(help="A TOML file of changes to the recipe.")
    ] = None,
    without: Annotated[list[str] | None, typer.Option(help="A source to leave out.")] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A name on the model hub, or a folder.")
    ] = None,
    epochs: int | None = None,
    seed: int | None = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
    cache_dir: Annotated[Path, typer.Option(help="Where the teacher's scores are kept.")] = _CACHE,
) -> None:
    """Train a chat model. Repeat the command to resume."""
    with _training_extra():
        from chatwarden.training.chat.recipe import Recipe
        from chatwarden.training.chat.train import train
        from chatwarden.training.recipes import load_recipe
        from chatwarden.training.run_folder import RunFolder
    chosen = load_recipe(Recipe, recipe, without or [], encoder=encoder, epochs=epochs, seed=seed)
    train(chosen, RunFolder(run), data_dir, cache_dir)
    typer.echo(f"Trained. Next: chatwarden export {run} MODEL_FOLDER")


def export(
    run: Run,
    folder: Annotated[Path, typer.Argument(help="Where to write the model.")],
    data_dir: DataDir = DEFAULT_DATA_DIR,
    peer: Peer = False,
) -> None:
    """Quantise, calibrate and measure a finished run, and write it with its card."""
    with _training_extra():
        from chatwarden.training.chat.export import export
        from chatwarden.training.run_folder import RunFolder
    export(RunFolder(run), folder, data_dir, peer=peer)
    typer.echo(f"Exported. Use it with --chat-model {folder}")


def evaluate(
    chat_model: options.ChatModel = None,
    checks: Annotated[
        list[Path] | None, typer.Option(help="A JSONL file of your own cases.")
    ] = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
    peer: Peer = False,
) -> None:
    """Measure a model's quality, and print it as Markdown."""
    with _training_extra():
        from chatwarden.training.chat.evaluation import evaluate
        from chatwarden.training.metrics import format_report
    typer.echo(format_report(evaluate(chat_model, data_dir, checks or [], peer=peer)))
