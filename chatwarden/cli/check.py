from typing import Annotated

import typer

from ..warden import Warden
from . import options
from .display import marked, styled_action
from .options import OutputFormat


def check(
    text: Annotated[str, typer.Argument(help="Put -- before a text that starts with a dash.")],
    output_format: Annotated[OutputFormat, typer.Option("--format")] = OutputFormat.TABLE,
    policy: options.Policy = None,
    chat_model: options.ChatModel = None,
) -> None:
    """Judge one text."""
    verdict = Warden(policy, chat_model=chat_model).check(text)
    if output_format is not OutputFormat.TABLE:
        typer.echo(verdict.to_json().encode())
        return
    typer.echo(f"{styled_action(verdict)} {marked(text, verdict.spans)}")
    for line in f"{verdict.label}, score {verdict.score:.2f}", *verdict.reasons:
        typer.echo(f"{'':<8} {line}")
