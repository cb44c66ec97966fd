from typing import Annotated

import typer

from ..warden import Warden
from . import options
from .display import marked, printable, styled_action
from .options import OutputFormat


def check(
    text: Annotated[str, typer.Argument(help="The text, in quotes.")],
    name: Annotated[bool, typer.Option("--name", help="Judge it as a name.")] = False,
    output_format: options.Format = OutputFormat.TABLE,
    policy: options.Policy = None,
    chat_model: options.ChatModel = None,
    name_model: options.NameModel = None,
    german_model: options.GermanModel = None,
) -> None:
    """Judge one text."""
    warden = Warden(policy, chat_model=chat_model, name_model=name_model, german_model=german_model)
    verdict = warden.check_name(text) if name else warden.check(text)
    if output_format is not OutputFormat.TABLE:
        typer.echo(verdict.to_json().encode())
        return
    typer.echo(f"{styled_action(verdict)} {marked(text, verdict.spans)}")
    for line in f"{verdict.label}, score {verdict.score:.2f}", *verdict.reasons:
        typer.echo(f"{'':<8} {printable(line)}")
