"""Google's batches: `multipart/mixed` both ways, with a raw HTTP message in each part."""

import secrets
from collections.abc import Iterator
from email.message import Message
from http import HTTPStatus
from http.client import HTTPException, parse_headers
from io import BytesIO
from typing import NamedTuple
from urllib.parse import unquote

from starlette.requests import Request
from starlette.responses import Response

from ..errors import InvalidRequestError
from ..judging import check_batch_size

_MALFORMED = "The batch is malformed. Send multipart/mixed, with an HTTP request in each part."


class Part(NamedTuple):
    id: str
    request: Request


def read_parts(content_type: str, body: bytes, key: str) -> Iterator[Part]:
    """`key` serves the parts that have none of their own."""
    envelope = Message()
    envelope["Content-Type"] = content_type
    if envelope.get_content_type() != "multipart/mixed" or not envelope.get_boundary():
        raise InvalidRequestError(_MALFORMED)
    # Not the email parser, which would read any number of parts, nested to any depth.
    *pieces, end = (b"\n" + body).split(f"\n--{envelope.get_boundary()}".encode(errors="replace"))
    if len(pieces) < 2 or not end.startswith(b"--"):
        raise InvalidRequestError(_MALFORMED)
    check_batch_size(len(pieces) - 1)
    try:
        yield from (_read_part(BytesIO(piece), key) for piece in pieces[1:])
    except (HTTPException, ValueError):
        raise InvalidRequestError(_MALFORMED) from None


def _read_part(stream: BytesIO, key: str) -> Part:
    stream.readline()
    # A long id arrives folded over two lines.
    content_id = " ".join(parse_headers(stream).get("Content-ID", "").split()).strip("<>")
    method, target, *_ = stream.readline().decode("ascii").split()
    key = parse_headers(stream).get("X-Goog-Api-Key", key)
    path, _, query = target.partition("?")
    scope = {
        "type": "http",
        "method": method,
        "path": unquote(path),
        "query_string": query.encode(),
        "headers": [(b"x-goog-api-key", key.encode(errors="replace"))],
    }

    async def receive() -> dict[str, object]:
        return {"type": "http.request", "body": stream.read()}

    return Part(content_id, Request(scope, receive))


def join_replies(parts: list[Part], replies: list[Response]) -> Response:
    boundary = f"batch_{secrets.token_hex(16)}"
    chunks = []
    for part, reply in zip(parts, replies, strict=True):
        head = [
            f"--{boundary}",
            "Content-Type: application/http",
            f"Content-ID: <response-{part.id}>",
            "",
            f"HTTP/1.1 {reply.status_code} {HTTPStatus(reply.status_code).phrase}",
            *(f"{name}: {value}" for name, value in reply.headers.items()),
            "\r\n",
        ]
        chunks += ["\r\n".join(head).encode("ascii", "replace"), bytes(reply.body), b"\r\n"]
    body = b"".join([*chunks, f"--{boundary}--\r\n".encode()])
    return Response(body, media_type=f"multipart/mixed; boundary={boundary}")
