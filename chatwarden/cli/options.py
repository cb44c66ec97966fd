"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class OutputFormat(StrEnum):
    TABLE = "table"
    JSON = "json"


Policy = Annotated[
    str | None,
    typer.Option(
        help="relaxed, standard (the default), strict, or a TOML file.", show_default=False
    ),
]
ChatModel = Annotated[
    Path | None, typer.Option(help="An exported chat model to use instead of the shipped one.")
]
NameModel = Annotated[
    Path | None, typer.Option(help="An exported name model to use instead of the shipped one.")
]
