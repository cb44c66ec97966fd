"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ..memory import Memory


class OutputFormat(StrEnum):
    TABLE = "table"
    JSON = "json"


Policy = Annotated[
    str | None,
    typer.Option(
        help="relaxed, standard (the default), strict, or a TOML file.", show_default=False
    ),
]
Store = Annotated[
    str | None, typer.Option(help="A file, or redis://…. The default is in your data folder.")
]
Format = Annotated[OutputFormat, typer.Option("--format")]
ChatModel = Annotated[
    Path | None, typer.Option(help="An exported chat model to use instead of the shipped one.")
]
NameModel = Annotated[
    Path | None, typer.Option(help="An exported name model to use instead of the shipped one.")
]


def memory_at(store: str | None) -> "Memory":
    # Imported here, so that `check` starts without the store's libraries.
    from ..memory import open_memory

    return open_memory(store)
