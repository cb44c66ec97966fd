from typing import Annotated

import typer

from ..settings import PARTITIONS, load_settings
from ..warden import Warden
from . import options
from .extras import needing

PANEL = "Streaming"


def worker(
    kafka: options.Kafka = None,
    triton: options.Triton = None,
    store: options.Store = None,
    policy: options.Policy = None,
    chat_model: options.ChatModel = None,
    name_model: options.NameModel = None,
    german_model: options.GermanModel = None,
    batch_size: Annotated[int, typer.Option(min=1, max=4096, help="The most in a batch.")] = 2048,
    wait_ms: Annotated[
        float, typer.Option(min=0, max=1000, help="How long a batch may wait for more.")
    ] = 5,
    partitions: Annotated[
        int, typer.Option(min=1, help="For topics that it has to make.")
    ] = PARTITIONS,
    metrics_host: str = "127.0.0.1",
    metrics_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="9464 by default, or else a free one.")
    ] = None,
) -> None:
    """Moderate the events on Kafka's topics, until it is stopped."""
    import asyncio

    with needing("worker"):
        from chatwarden.worker.running import Worker
    scoring = {
        "triton": triton,
        "chat_model": chat_model,
        "name_model": name_model,
        "german_model": german_model,
    }
    settings = load_settings(kafka=kafka, store=store, **scoring)
    warden = Warden(
        policy,
        triton=triton,
        chat_model=chat_model,
        name_model=name_model,
        german_model=german_model,
    )
    running = Worker(
        settings, warden, batch_size=batch_size, wait=wait_ms / 1000, partitions=partitions
    )
    with running.monitor.serving(metrics_host, metrics_port):
        asyncio.run(running.run())
