"""`make services` and `make services-down`."""

import os
import sys

import typer

from .errors import ServiceError
from .installing import HOME
from .stack import Stack

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def up() -> None:
    """Install and start whatever is not running, and wait until each server works."""
    typer.echo("Starting Kafka, Triton and Redis. The first time, they are downloaded.", err=True)
    stack = Stack(HOME)
    stack.up()
    for server in stack.servers:
        typer.echo(f"{server.name:<7} {server.address:<16} {os.path.relpath(server.log)}")
    typer.echo(f"To use them: export $(cat {os.path.relpath(stack.settings_file)})")


@app.command()
def down() -> None:
    """Stop the servers that `up` started, and keep their data."""
    Stack(HOME).down()


if __name__ == "__main__":
    try:
        app()
    except ServiceError as error:
        sys.exit(f"services: {error}")
