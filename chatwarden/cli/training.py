"""The commands that make models. The training package loads only when one of them runs."""

from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_cache_path

from ..errors import ChatwardenError
from ..scoring.model_folder import SHIPPED_CHAT_MODEL
from ..settings import load_settings
from . import options
from .extras import needing

PANEL = "Making models"
_CACHE = user_cache_path("chatwarden")
DEFAULT_DATA_DIR = _CACHE / "data"

data = typer.Typer(help="Get and check the public training data.")

DataDir = Annotated[Path, typer.Option(help="Where the public data is.")]
CacheDir = Annotated[Path, typer.Option(help="Where the teacher's scores are kept.")]
RecipeFile = Annotated[Path | None, typer.Option(help="A TOML file of changes to the recipe.")]
Encoder = Annotated[str | None, typer.Option(help="A name on the model hub, or a folder.")]
Names = Annotated[bool, typer.Option("--names", help="The name model, not the chat model.")]
German = Annotated[bool, typer.Option("--german", help="The German model.")]
Checks = Annotated[list[Path] | None, typer.Option(help="A JSONL file of cases to measure on.")]
Peer = Annotated[bool, typer.Option(help="Chat: measure Detoxify on the same texts.")]


@data.command()
def fetch(
    names: Annotated[list[str] | None, typer.Argument(help="Data sets; all by default.")] = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """Download what is missing, and check it against its pinned checksum."""
    with needing("training"):
        from chatwarden.training.data.fetch import fetch
    fetch(names or [], data_dir)
    typer.echo(f"The data is in {data_dir}.")


@data.command("list")
def list_data(data_dir: DataDir = DEFAULT_DATA_DIR) -> None:
    """Show each data set's state, credit and licence."""
    with needing("training"):
        from chatwarden.training.data.fetch import describe
    typer.echo("\n".join(describe(data_dir)))


def train(
    run: Annotated[
        Path | None,
        typer.Argument(help="The run's folder: runs/chat, runs/names and so on by default."),
    ] = None,
    names: Names = False,
    german: German = False,
    recipe: RecipeFile = None,
    without: Annotated[list[str] | None, typer.Option(help="A source to leave out.")] = None,
    encoder: Encoder = None,
    preset: Annotated[
        str | None, typer.Option(help="Chat: paper. Names: as lstm-l4. German: c2a, dbo or vio.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(help="Your own labelled file. The chat model is adapted to it.")
    ] = None,
    chat_model: Annotated[
        Path | None, typer.Option(help="The model to adapt; the shipped one by default.")
    ] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Chat: add --csv to the sources of a new model.")
    ] = False,
    loss: Annotated[str | None, typer.Option(help="A German task: weighted or focal.")] = None,
    trials: Annotated[int, typer.Option(min=0, help="A German task: search its settings.")] = 0,
    epochs: int | None = None,
    seed: int | None = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
    cache_dir: CacheDir = _CACHE,
) -> None:
    """Train a model, or adapt the chat model to your own file. Repeat the command to resume."""
    with needing("training"):
        from chatwarden.training import commands
        from chatwarden.training.german import commands as german_commands
    changes = commands.Changes(
        recipe, without or [], encoder=encoder, epochs=epochs, seed=seed, loss=loss
    )
    task = (preset or "").lower()
    if german or trials or task in german_commands.TASKS:
        if names or csv or chat_model:
            raise ChatwardenError(
                "German models take no --names, --csv or --chat-model. Leave it out."
            )
        run = run or Path("runs", task or "german")
        typer.echo(
            f"Trained. Next: {german_commands.train(run, changes, preset, trials, data_dir)}"
        )
        return
    run = run or Path("runs", "names" if names else "chat")
    # These describe a model that the shipped one cannot be turned into.
    is_new = names or from_scratch or recipe or without or encoder or preset
    if csv and not is_new:
        comparison, folder = commands.adapt_chat(
            run, changes, csv, chat_model or SHIPPED_CHAT_MODEL
        )
        typer.echo(f"{comparison}\n\nUse it with --chat-model {folder}")
        return
    if chat_model:
        raise ChatwardenError(
            "--chat-model names a model to adapt. Add --csv, and give no option for a new model."
        )
    if names:
        commands.train_names(run, changes, preset, csv, data_dir)
    else:
        commands.train_chat(run, changes, preset, csv, data_dir, cache_dir)
    typer.echo(f"Trained. Next: chatwarden export {run} MODEL_FOLDER")


def export(
    run: Annotated[Path, typer.Argument(help="The folder of a finished run.")],
    folder: Annotated[Path, typer.Argument(help="Where to write the model.")],
    checks: Checks = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
    peer: Peer = False,
) -> None:
    """Calibrate and measure a finished run, and write the model with its card."""
    with needing("training"):
        from chatwarden.training import commands
    kind = commands.export(run, folder, data_dir, checks or [], peer=peer)
    typer.echo(f"Exported. Use it with --{kind}-model {folder}")


def evaluate(
    names: Names = False,
    german: German = False,
    run: Annotated[Path | None, typer.Option(help="The run of a German task.")] = None,
    thesis: Annotated[
        bool, typer.Option("--thesis", help="Train the thesis's name models, and compare them.")
    ] = False,
    chat_model: options.ChatModel = None,
    name_model: options.NameModel = None,
    german_model: options.GermanModel = None,
    checks: Checks = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
    peer: Peer = False,
) -> None:
    """Measure a model's quality, and print it as Markdown."""
    with needing("training"):
        from chatwarden.training import commands
        from chatwarden.training.german import commands as german_commands
    if run:
        report = german_commands.evaluate_run(run, data_dir)
    elif german or german_model:
        folder = Path(load_settings(german_model=german_model).german_model)
        report = german_commands.evaluate_model(folder, data_dir)
    elif thesis:
        report = commands.compare_thesis_models(Path("runs", "thesis"), data_dir, checks or [])
    elif names or name_model:
        report = commands.evaluate_names(name_model, data_dir, checks or [])
    else:
        folder = Path(load_settings(chat_model=chat_model).chat_model)
        report = commands.evaluate_chat(folder, data_dir, checks or [], peer=peer)
    typer.echo(report)


def ablate(
    runs: Annotated[Path, typer.Argument(help="The folder for its runs.")] = Path("runs/ablation"),
    recipe: RecipeFile = None,
    encoder: Encoder = None,
    seeds: Annotated[int, typer.Option(min=1, help="How often each phase is trained.")] = 3,
    data_dir: DataDir = DEFAULT_DATA_DIR,
    cache_dir: CacheDir = _CACHE,
) -> None:
    """Run the TAGA paper's ablation, and print its table. Repeat the command to resume."""
    with needing("training"):
        from chatwarden.training import commands
    changes = commands.Changes(recipe, [], encoder=encoder)
    typer.echo(commands.ablate(runs, changes, seeds, data_dir, cache_dir))
