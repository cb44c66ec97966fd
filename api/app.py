"""Puts the routes together."""

from functools import cache
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from . import cases, judging, moderations, monitoring, players
from .console.app import mount_console
from .dialects import NATIVE
from .endpoints import Server, as_json
from .errors import RefusedError
from .keys import Keys
from .limits import LARGEST_BODY
from .perspective import languages
from .perspective import routes as perspective
from .reference import describe
from .service import Service
from .trouble import TroubleLog

_GROUPS = [
    module.endpoints for module in (judging, players, cases, perspective, moderations, monitoring)
]


def create_app(service: Service, keys: Keys) -> FastAPI:
    """Each route checks its own caller: nothing here guards what is added to the app."""
    server = Server(service, keys, TroubleLog())
    # Now, or the first comment would hold up every other request.
    languages.identifier()
    # The page at /docs takes keys, so it must load no script from elsewhere.
    app = FastAPIOffline(
        title="chatwarden",
        version=version("chatwarden"),
        routes=[endpoint.route(server) for group in _GROUPS for endpoint in group],
        lifespan=lambda _: service.running(),
        exception_handlers={404: _no_such_call, 405: _no_such_call},
        redoc_url=None,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},
        max_body_size=LARGEST_BODY,
        # Traces would hold `?key=`, and what failed validation.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    mount_console(app, service, keys)
    app.openapi = cache(lambda: describe(_GROUPS, app.title, app.version))  # type: ignore[method-assign]
    return app


async def _no_such_call(_: Request, error: HTTPException) -> Response:
    message = "There is no such path, or it takes another method. See /docs."
    status, body = NATIVE.word(RefusedError(error.status_code, "not_found", message))
    response = as_json(body, status)
    response.headers.update(error.headers or {})
    return response
