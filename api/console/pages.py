"""From values to HTML. Whatever a template prints is escaped, and its hidden characters shown."""

import time
from collections.abc import Iterator
from datetime import datetime
from urllib.parse import urlencode

from fastapi import Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from chatwarden.cli.display import printable, runs, when
from chatwarden.clock import DAY
from chatwarden.memory import wording
from chatwarden.memory.case import Message
from chatwarden.policy.strikes import describe_minutes

ROOT = "/console"

_LEAD_IN = 40
_EXCERPT = 160


def link(path: str, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value is not None})
    return f"{ROOT}{path}?{given}".removesuffix("?")


def redirect(address: str) -> Response:
    return RedirectResponse(address, 303)


def render(template: str, status: int = 200, **values: object) -> Response:
    return HTMLResponse(_TEMPLATES.get_template(template).render(values), status)


def _runs(message: Message, *, brief: bool) -> Iterator[tuple[str, bool]]:
    """An excerpt holds the first run that weighed."""
    text, spans, start, end = message.text, message.spans, 0, len(message.text)
    if brief:
        start = max(0, spans[0].start - _LEAD_IN) if spans and end > _EXCERPT else 0
        end = min(end, start + _EXCERPT)
    if start:
        yield "…", False
    yield from runs(text, spans, start, end)
    if end < len(text):
        yield "…", False


def _ago(moment: datetime) -> str:
    seconds = time.time() - moment.timestamp()
    for size, unit in (DAY, "d"), (60 * 60, "h"), (60, "min"):
        if seconds >= size:
            return f"{seconds // size:,.0f} {unit} ago"
    return "just now"


def _as_text(value: object) -> object:
    """A direction override would reorder what a moderator reads. `|e` opts out, for a field."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return "\n".join(map(printable, value.split("\n")))
    return value


_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    finalize=_as_text,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {"link": link, "runs": _runs, "wording": wording}
_TEMPLATES.filters |= {
    "ago": _ago,
    "when": when,
    "minutes": describe_minutes,
    "number": "{:,}".format,
    "percent": "{:.0%}".format,
}
