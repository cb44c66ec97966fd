"""The OpenAPI document, from the endpoints' own types and docstrings."""

import inspect
from collections.abc import Sequence
from typing import Any, get_args

import msgspec
from starlette.responses import Response
from starlette.routing import compile_path

from .endpoints import Endpoint, Endpoints
from .keys import Role

_JSON = "application/json"
_EXAMPLES = {
    "Event": {"text": "you absolute clown", "id": "m-17", "channel": "match-77", "author": "p-42"},
    "AnalyzeRequest": {"comment": {"text": "you clown"}, "requestedAttributes": {"TOXICITY": {}}},
    "ModerationRequest": {"input": "you clown"},
}
_REFUSED = "Refused. Do not send it again unchanged, unless the status is 429."
_FAILED = "Overloaded, or the scorer or the store is down. There is no verdict: try again."


def describe(groups: Sequence[Endpoints], title: str, version: str) -> dict[str, Any]:
    schemas = _Schemas()
    paths: dict[str, dict[str, Any]] = {}
    for group in groups:
        for endpoint in group:
            operation = {"tags": [group.heading], **_operation(endpoint, schemas)}
            paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = operation
    # Only files have line numbers.
    del schemas.components["Event"]["properties"]["id_is_line_number"]
    for name, example in _EXAMPLES.items():
        schemas.components[name]["examples"] = [example]
    security = {name: way for group in groups for name, way in group.dialect.security.items()}
    return {
        "openapi": "3.1.0",
        "info": {"title": title, "version": version},
        "paths": paths,
        "components": {"schemas": schemas.components, "securitySchemes": security},
    }


class _Schemas:
    def __init__(self) -> None:
        self.components: dict[str, Any] = {}

    def content(self, kind: Any) -> dict[str, Any]:
        """A handler that makes its own response is annotated with its type or its media type."""
        if get_args(kind)[:1] == (Response,):
            kind = get_args(kind)[1]
        if isinstance(kind, str):
            return {"content": {kind: {}}}
        (schema,), components = msgspec.json.schema_components(
            [kind], ref_template="#/components/schemas/{name}"
        )
        self.components |= components
        return {"content": {_JSON: {"schema": schema}}}


def _operation(endpoint: Endpoint, schemas: _Schemas) -> dict[str, Any]:
    summary, _, description = (inspect.getdoc(endpoint.handler) or "").partition("\n\n")
    if endpoint.role is Role.MODERATOR:
        description += "\n\nIt needs a moderator's key."
    reply = schemas.content(endpoint.reply)
    error = schemas.content(endpoint.dialect.error_type)
    operation = {
        "operationId": endpoint.handler.__name__,
        "summary": summary,
        "description": description.strip(),
        "security": [{name: []} for name in endpoint.dialect.security] if endpoint.role else [],
        "parameters": _parameters(endpoint),
        "responses": {
            "200": {"description": "Done.", **reply},
            "4XX": {"description": _REFUSED, **error},
            "503": {"description": _FAILED, **(reply if endpoint.path == "/health" else error)},
        },
    }
    if endpoint.body:
        operation["requestBody"] = {"required": True, **schemas.content(endpoint.body)}
    return operation


def _parameters(endpoint: Endpoint) -> list[dict[str, Any]]:
    in_path = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in compile_path(endpoint.path)[2]
    ]
    if not endpoint.query:
        return in_path
    _, components = msgspec.json.schema_components([endpoint.query])
    fields = components[endpoint.query.__name__]["properties"]
    return in_path + [{"name": name, "in": "query", "schema": of} for name, of in fields.items()]
