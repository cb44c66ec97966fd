"""The HTTP API's command. The API's package loads only when it runs."""

from typing import Annotated

import typer

from ..settings import load_settings
from ..warden import Warden
from . import options
from .extras import needing


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8080,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    store: options.Store = None,
    policy: options.Policy = None,
    triton: options.Triton = None,
    chat_model: options.ChatModel = None,
    name_model: options.NameModel = None,
    german_model: options.GermanModel = None,
    new_keys: Annotated[
        bool, typer.Option("--new-keys", help="Replace the keys that an earlier start made.")
    ] = False,
) -> None:
    """Serve the HTTP API and the review console, until it is stopped."""
    with needing("api"):
        from chatwarden.api.running import run
    warden = Warden(
        policy,
        triton=triton,
        chat_model=chat_model,
        name_model=name_model,
        german_model=german_model,
    )
    run(load_settings(store=store), warden, host, port, typer.echo, new_keys=new_keys)
