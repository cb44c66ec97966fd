"""Endpoints as plain functions, whose annotations say how to read a request.

They skip FastAPI's dependencies and pydantic, since the engine's types are msgspec's and a
request may cost only a fraction of a millisecond.
"""

import sys
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from .bodies import convert, decode, read_body
from .dialects import NATIVE, Dialect
from .errors import RefusedError, WrongKeyError, refusal_for
from .keys import SHORT_KEY, Caller, Keys, Role, is_short
from .service import Service
from .trouble import TroubleLog

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])

_NOBODY = Caller(Role.GAME, "")
_SET_BY_PROXIES = ("forwarded", "x-forwarded-for", "x-forwarded-proto")
_RETRY_SOON = {"Retry-After": "1"}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: _RETRY_SOON, 503: _RETRY_SOON}


class Server(NamedTuple):
    service: Service
    keys: Keys
    troubles: TroubleLog


class Call(NamedTuple):
    server: Server
    request: Request
    caller: Caller

    @property
    def service(self) -> Service:
        return self.server.service


def caller_with(keys: Keys, key: str, request: Request) -> Caller:
    if (caller := keys.identify(key)) is None:
        raise WrongKeyError
    if is_short(key) and any(header in request.headers for header in _SET_BY_PROXIES):
        raise RefusedError(403, "forbidden", SHORT_KEY)
    return caller


class Endpoint:
    """A handler takes a `Call`, and may take a `body` and a `query`.

    `body: Annotated[Type, read]` has its own reader of bytes. `role` is the least that may call,
    and None needs no key.
    """

    def __init__(
        self,
        handler: Callable[..., Awaitable[Any]],
        method: str,
        path: str,
        role: Role | None,
        dialect: Dialect,
    ) -> None:
        self.handler, self.method, self.path = handler, method, path
        self.role, self.dialect = role, dialect
        hints = get_type_hints(handler, include_extras=True)
        self.body, self.query, self.reply = map(hints.get, ("body", "query", "return"))
        self._read: Callable[[bytes], Any] = partial(decode, kind=hints.get("body", dict))
        if get_origin(self.body) is Annotated:
            self.body, self._read = get_args(self.body)

    def route(self, server: Server) -> Route:
        # Lifts the app's limit, which would answer before `read_body` and name no remedy.
        return Route(
            self.path, _App(self, server), methods=[self.method], max_body_size=sys.maxsize
        )

    async def respond(self, server: Server, request: Request) -> Response:
        started = time.perf_counter()
        try:
            reply = await self._handle(Call(server, request, self._admit(server.keys, request)))
            response = reply if isinstance(reply, Response) else as_json(reply)
        except Exception as error:
            refusal = refusal_for(error)
            if refusal.status >= 429:
                server.troubles.note(self.path, error)
            status, body = self.dialect.word(refusal)
            response = as_json(body, status)
        timings = server.service.metrics.requests.labels(self.path, response.status_code)
        timings.observe(time.perf_counter() - started)
        return response

    def _admit(self, keys: Keys, request: Request) -> Caller:
        if self.role is None:
            return _NOBODY
        caller = caller_with(keys, self.dialect.key_of(request), request)
        if self.role is Role.MODERATOR and caller.role is not Role.MODERATOR:
            message = "A game server's key cannot read or decide cases. Use a moderator's key."
            raise RefusedError(403, "forbidden", message)
        return caller

    async def _handle(self, call: Call) -> Any:
        request, arguments = call.request, {}
        if self.query:
            given = dict(request.query_params) if request.scope["query_string"] else {}
            arguments["query"] = convert(given, self.query)
        if self.body:
            arguments["body"] = self._read(await read_body(request))
        return await self.handler(call, **request.path_params, **arguments)


@dataclass
class _App:
    endpoint: Endpoint
    server: Server

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = await self.endpoint.respond(self.server, Request(scope, receive))
        await response(scope, receive, send)


class Endpoints(list[Endpoint]):
    """Those under one heading of the reference."""

    def __init__(self, heading: str, dialect: Dialect = NATIVE) -> None:
        self.heading, self.dialect = heading, dialect

    def add(self, method: str, path: str, role: Role | None) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.append(Endpoint(handler, method, path, role, self.dialect))
            return handler

        return register


def as_json(body: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(body), status, _HEADERS.get(status), "application/json")
