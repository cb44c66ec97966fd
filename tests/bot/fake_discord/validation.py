"""Holds each request against the OpenAPI specification, and the limits that it leaves out."""

import json
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from .refusals import ViolationError

SPEC_FILE = Path(__file__).parent / "spec" / "openapi.json"


@cache
def _spec():
    spec = json.loads(SPEC_FILE.read_text("utf-8"))
    # Discord takes ids as numbers too, and discord.py sends some that way.
    spec["components"]["schemas"]["SnowflakeType"]["type"] = ["string", "integer"]
    return spec


def operations():
    """Yield the method, path and description of each operation."""
    for path, methods in _spec()["paths"].items():
        for method, operation in methods.items():
            yield method.upper(), path, operation


def check_request(operation, parameters, body):
    schemas = {each["name"]: each["schema"] for each in operation["parameters"]}
    for name, value in parameters.items():
        if name not in schemas:
            raise ViolationError(f"Unknown parameter {name}")
        if schemas[name].get("type") == "boolean":
            value = {"true": True, "1": True, "false": False, "0": False}.get(value.lower(), value)
        _check(schemas[name], value)
    if "requestBody" in operation:
        _check(operation["requestBody"]["content"]["application/json"]["schema"], body)


def _check(schema, value):
    validator = Draft202012Validator({**schema, "components": _spec()["components"]})
    if error := best_match(validator.iter_errors(value)):
        raise ViolationError(f"{error.json_path}: {error.message[:300]}")


def _length(text):
    # The stricter of the two ways to count: an emoji is two UTF-16 units.
    return len((text or "").encode("utf-16-le", "surrogatepass")) // 2


def check_message(message):
    """The specification allows 4,000 characters of content, and sets no limit on all embeds."""
    limited = []
    for embed in message.get("embeds") or []:
        limited += [(embed.get("title"), 256), (embed.get("description"), 4096)]
        limited += [(embed.get("footer", {}).get("text"), 2048)]
        limited += [(embed.get("author", {}).get("name"), 256)]
        for field in embed.get("fields", []):
            limited += [(field["name"], 256), (field["value"], 1024)]
    if sum(_length(text) for text, _ in limited) > 6000:
        raise ViolationError("Embed size exceeds maximum size of 6000")
    for text, limit in [*limited, (message.get("content"), 2000)]:
        if _length(text) > limit:
            raise ViolationError(f"Must be {limit} or fewer in length")
    if not (message.get("content") or message.get("embeds")):
        raise ViolationError("Cannot send an empty message", code=50006)
    custom_ids = [
        button["custom_id"]
        for row in message.get("components") or []
        for button in row["components"]
        if "custom_id" in button
    ]
    if len(set(custom_ids)) < len(custom_ids):
        raise ViolationError("Component custom id cannot be duplicated")
