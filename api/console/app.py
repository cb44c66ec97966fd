"""Puts the console together, as an app of its own beside the API's routes."""

from pathlib import Path

import structlog
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.base import RequestResponseEndpoint

from chatwarden.errors import ChatwardenError

from ..keys import Keys
from ..service import Service
from . import charts, login, players, review, trying
from .guesses import Guesses
from .pages import ROOT, link, redirect, render
from .sessions import Sessions
from .upkeep import Upkeep
from .visit import Console, SignedOutError, refuse_other_sites

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    # Pages hold players' text.
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With no-referrer, browsers would leave the origin out of our own forms.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def mount_console(app: FastAPI, service: Service, keys: Keys) -> None:
    console = FastAPI(
        openapi_url=None,
        dependencies=[Depends(refuse_other_sites)],
        exception_handlers={
            SignedOutError: _to_login,
            **dict.fromkeys([HTTPException, RequestValidationError, ChatwardenError], _explain),
        },
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    console.state.console = Console(
        service.recording,
        Sessions(service.memory.store, keys),
        Guesses(),
        Upkeep(service.memory),
    )
    console.middleware("http")(_add_headers)
    for pages in login, review, players, charts, trying:
        console.include_router(pages.router)
    console.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.mount(ROOT, console)
    for path in "/", ROOT:
        app.add_route(path, lambda _: redirect(link("/")), include_in_schema=False)


async def _add_headers(request: Request, answer: RequestResponseEndpoint) -> Response:
    response = await answer(request)
    response.headers.update(_HEADERS)
    if "etag" in response.headers:
        response.headers["Cache-Control"] = "no-cache"
    return response


async def _to_login(request: Request, _: Exception) -> Response:
    if request.method != "GET":
        return redirect(link("/login", lapsed=1))
    page = f"{request.url.path}?{request.url.query}".removesuffix("?")
    return redirect(link("/login", then=page if page != link("/") else None))


async def _explain(_: Request, error: Exception) -> Response:
    status, problem = 400, "The address or the form is not one of the console's. Go back."
    if isinstance(error, HTTPException):
        status, problem = error.status_code, error.detail
    elif isinstance(error, ChatwardenError):
        # The pages deal with what a moderator can correct, so this is the store or the scorer.
        status, problem = 503, str(error)
        structlog.get_logger().error(problem)
    return render("problem.html", status, problem=problem)
