"""Puts the routes together."""

from importlib.metadata import version

from fastapi import FastAPI

from .console.app import mount_console
from .keys import Keys
from .limits import LARGEST_BODY
from .service import Service


def create_app(service: Service, keys: Keys) -> FastAPI:
    """Each route checks its own caller: nothing here guards what is added to the app."""
    app = FastAPI(
        title="chatwarden",
        version=version("chatwarden"),
        lifespan=lambda _: service.running(),
        openapi_url=None,
        max_body_size=LARGEST_BODY,
        # Traces would hold `?key=`, and what failed validation.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    mount_console(app, service, keys)
    return app
