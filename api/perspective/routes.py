"""Perspective's endpoints. None of them records anything."""

import asyncio
from functools import partial
from typing import Annotated, Any

from starlette.requests import Request
from starlette.responses import Response

from ..bodies import read_body
from ..endpoints import Call, Endpoints, as_json, caller_with
from ..errors import InvalidRequestError
from ..keys import Role
from .analysis import analyse
from .dialect import GOOGLE, key_of
from .messages import Analysis, AnalyzeRequest, Suggestion, SuggestionReceipt, read
from .multipart import join_replies, read_parts

endpoints = Endpoints("Perspective", GOOGLE)

MULTIPART = "multipart/mixed"
_PATHS = {name: f"/v1alpha1/comments:{name}" for name in ("analyze", "suggestscore")}


@endpoints.add("POST", _PATHS["analyze"], Role.GAME)
async def analyze_comment(
    call: Call, body: Annotated[AnalyzeRequest, partial(read, kind=AnalyzeRequest)]
) -> Analysis:
    """Score a comment as Perspective did.

    The attributes are TOXICITY, SEVERE_TOXICITY, INSULT, IDENTITY_ATTACK, THREAT and PROFANITY.
    """
    return await analyse(call.service, body)


@endpoints.add("POST", _PATHS["suggestscore"], Role.GAME)
async def suggest_score(
    _: Call, body: Annotated[Suggestion, partial(read, kind=Suggestion)]
) -> SuggestionReceipt:
    """Accept a suggested score, and keep nothing of it."""
    body.comment.checked_text()
    if not body.attribute_scores:
        raise InvalidRequestError("Missing attribute_scores. Suggest at least one.")
    return SuggestionReceipt(body.client_token)


@endpoints.add("GET", "/$discovery/rest", None)
async def discover(call: Call) -> dict[str, Any]:
    """Get the document from which Google's client builds itself."""
    anything = {"$ref": "Any"}
    methods = {
        name: {
            "id": f"commentanalyzer.comments.{name}",
            "path": path.removeprefix("/"),
            "httpMethod": "POST",
            "request": anything,
            "response": anything,
        }
        for name, path in _PATHS.items()
    }
    # It has no `auth`, or a client without a key would go looking for Google's credentials.
    return {
        "kind": "discovery#restDescription",
        "name": "commentanalyzer",
        "version": "v1alpha1",
        "rootUrl": str(call.request.base_url),
        "servicePath": "",
        "batchPath": "batch",
        "schemas": {"Any": {"type": "object"}},
        "resources": {"comments": {"methods": methods}},
    }


@endpoints.add("POST", "/batch", None)
async def answer_batch(call: Call) -> Annotated[Response, MULTIPART]:
    """Answer several of Perspective's requests, sent as multipart/mixed.

    Each part needs a key: its own, or that of the batch.
    """
    request = call.request
    content_type, body = request.headers.get("content-type", ""), await read_body(request)
    unread = read_parts(content_type, body, key_of(request))
    # Google's client puts the key in the parts. A stranger gets no more than one of them read.
    caller_with(call.server.keys, key_of((first := next(unread)).request), request)
    parts = [first, *await call.service.call(lambda: list(unread))]
    replies = await asyncio.gather(*(_answer_part(call, part.request) for part in parts))
    return join_replies(parts, replies)


async def _answer_part(call: Call, request: Request) -> Response:
    asked = request.method, request.scope["path"]
    for endpoint in endpoints:
        if (endpoint.method, endpoint.path) == asked and endpoint.path in _PATHS.values():
            return await endpoint.respond(call.server, request)
    refusal = InvalidRequestError(f"A batch can only POST to {' and '.join(_PATHS.values())}.")
    status, body = GOOGLE.word(refusal)
    return as_json(body, status)
