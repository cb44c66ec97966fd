"""The REST API's front: token, injected faults, rate limits, validation, and a log of requests."""

import asyncio
import json
import time
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import unquote

from aiohttp import web

from . import accounts, interactions, messages
from .rate_limits import RateLimits
from .refusals import RefusalError, ViolationError
from .validation import check_request, operations

# By the specification's operation ids.
HANDLERS = {
    handler.__name__: handler
    for module in (accounts, interactions, messages)
    for handler in module.HANDLERS
}


@dataclass
class Request:
    operation: str
    parameters: dict
    body: object
    reason: str
    at: float = field(default_factory=time.perf_counter)
    status: int | None = None


@dataclass
class Fault:
    status: int
    code: int
    # The request took effect, and only its answer was lost.
    after_acting: bool


class Rest:
    def __init__(self, fake, speed):
        self._fake = fake
        self.limits = RateLimits(speed)
        self._faults, self._holds = {}, {}
        self.requests = []
        # What a correct client never causes. Injected faults are not among them.
        self.violations = []

    def routes(self):
        # `@original` must be tried before a path's variable takes it.
        for method, path, operation in sorted(operations(), key=lambda each: each[1].count("{")):
            yield web.route(method, f"/api/v10{path}", partial(self._serve, operation))
        yield web.route("*", "/api/{path:.*}", self._serve_unknown)

    def fail(self, operation, status, *, code=0, times=1, after_acting=False):
        self._faults.setdefault(operation, []).extend([Fault(status, code, after_acting)] * times)

    def mend(self):
        self._faults.clear()

    def hold(self, operation, channel_id=None):
        """Leave such requests waiting until the returned event is set."""
        return self._holds.setdefault((operation, channel_id), asyncio.Event())

    def release_all(self):
        for hold in self._holds.values():
            hold.set()

    async def _serve_unknown(self, incoming):
        self.violations.append(f"{incoming.method} {incoming.path}: no such operation")
        return _answer(404, {"code": 0, "message": "404: Not Found"})

    async def _serve(self, operation, incoming):
        request = Request(
            operation["operationId"],
            {**incoming.match_info, **incoming.query},
            await incoming.json() if incoming.can_read_body else None,
            unquote(incoming.headers.get("X-Audit-Log-Reason", "")),
        )
        self.requests.append(request)
        response = await self._respond(operation, request, incoming.headers.get("Authorization"))
        request.status = response.status
        return response

    async def _respond(self, operation, request, authorization):
        route = None
        # Answers to interactions carry their own token, and are outside the bot's limits.
        if {} not in operation["security"]:
            if authorization != f"Bot {self._fake.token}":
                return _answer(401, {"code": 0, "message": "401: Unauthorized"})
            resource = request.parameters.get("channel_id") or request.parameters.get("guild_id")
            route = self.limits.count(request.operation, resource)
            for window in self.limits.count("global"), route:
                if window.exceeded:
                    self.violations.append(f"{request.operation}: over the {window.bucket} limit")
                    return _too_many(window.seconds_left, is_global=window is not route)
        for channel_id in None, request.parameters.get("channel_id"):
            if hold := self._holds.get((request.operation, channel_id)):
                await hold.wait()
        status, body = await self._act(operation, request)
        if status == 429:
            return _too_many(0.05, is_global=False)
        return _answer(status, body, route.headers() if route else None)

    async def _act(self, operation, request):
        faults = self._faults.get(request.operation)
        fault = faults.pop(0) if faults else None
        try:
            check_request(operation, request.parameters, request.body)
            if len(request.reason) > 512:
                raise ViolationError("The audit log reason is too long")
            if not fault or fault.after_acting:
                body = await HANDLERS[request.operation](self._fake, request)
            if fault:
                raise RefusalError(fault.status, fault.code, "An injected fault")
        except RefusalError as refusal:
            if isinstance(refusal, ViolationError):
                self.violations.append(f"{request.operation}: {refusal}")
            return refusal.status, {"code": refusal.code, "message": str(refusal)}
        return (204 if body is None else 200), body


def _too_many(retry_after, *, is_global):
    body = {"message": "You are being rate limited.", "retry_after": retry_after}
    # Without Via, discord.py takes the answer for a ban by Cloudflare.
    return _answer(429, body | {"global": is_global}, {"Via": "1.1 google"})


def _answer(status, body, headers=None):
    if body is None:
        return web.Response(status=status, headers=headers)
    # discord.py reads JSON only if the content type names no charset.
    headers = {"Content-Type": "application/json", **(headers or {})}
    return web.Response(status=status, body=json.dumps(body).encode(), headers=headers)
