"""Cuts Discord's whole specification down to the requests that the fake serves."""

import json
import re
import sys
from pathlib import Path

from .rest import HANDLERS
from .validation import SPEC_FILE


def trim(whole):
    paths = {}
    for path, methods in whole["paths"].items():
        for method, operation in methods.items():
            if method != "parameters" and operation["operationId"] in HANDLERS:
                kept = {
                    "operationId": operation["operationId"],
                    "security": operation["security"],
                    "parameters": methods.get("parameters", []) + operation.get("parameters", []),
                }
                if body := operation.get("requestBody"):
                    as_json = body["content"]["application/json"]
                    kept["requestBody"] = {"content": {"application/json": as_json}}
                paths.setdefault(path, {})[method] = kept
    schemas, unread = {}, [paths]
    while unread:
        for name in re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(unread.pop())):
            if name not in schemas:
                schemas[name] = whole["components"]["schemas"][name]
                unread.append(schemas[name])
    head = {key: whole[key] for key in ("openapi", "info")}
    return head | {"paths": paths, "components": {"schemas": dict(sorted(schemas.items()))}}


if __name__ == "__main__":
    trimmed = trim(json.loads(Path(sys.argv[1]).read_text("utf-8")))
    SPEC_FILE.write_text(json.dumps(trimmed, separators=(",", ":")) + "\n", "utf-8")
