"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import NoStoreError
from ..reading.records import InputFormat
from ..reading.times import Dates
from .display import printable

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
Kafka = Annotated[str | None, typer.Option(help="Bootstrap servers: host:port.")]
Triton = Annotated[str | None, typer.Option(help="Score there: host:port.")]
Names = Annotated[bool, typer.Option("--names", help="Take records as names.")]
DateOrder = Annotated[Dates | None, typer.Option(help="How to read a date such as 03/01/2027.")]
TextColumn = Annotated[str | None, typer.Option(help="The column that holds the text.")]
FileFormat = Annotated[
    InputFormat | None, typer.Option(help="The default follows the file's suffix.")
]
Encoding = Annotated[str, typer.Option(help="Such as cp1252 or utf-16.")]
Format = Annotated[OutputFormat, typer.Option("--format")]
ChatModel = Annotated[
    Path | None, typer.Option(help="An exported chat model to use instead of the shipped one.")
]
NameModel = Annotated[
    Path | None, typer.Option(help="An exported name model to use instead of the shipped one.")
]
GermanModel = Annotated[
    Path | None, typer.Option(help="An exported German model to use instead of the shipped one.")
]


def memory_at(store: str | None, *, create: bool = True) -> "Memory":
    # Imported here, so that `check` starts without the store's libraries.
    from ..memory import open_memory

    return open_memory(store, create=create)


def memory_to_read(store: str | None) -> "Memory":
    """Before its first use, the store of the settings reads as empty. A typed one must exist."""
    from ..memory import temporary_memory

    try:
        return memory_at(store, create=False)
    except NoStoreError as error:
        if store:
            raise
        typer.echo(printable(f"No store has been made yet at {error.place}."), err=True)
        empty = temporary_memory()
        empty.store.backend.name = error.place
        return empty
