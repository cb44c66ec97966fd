"""The checks before a page: who asks, and whether the request is the console's own."""

import secrets
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Form, HTTPException, Request, Response

from chatwarden.memory import Memory, RecordingWarden

from .guesses import Guesses
from .pages import render
from .sessions import Sessions
from .upkeep import Upkeep

COOKIE = "chatwarden_session"
_NOT_OURS = "That form did not come from this console, so nothing was done. Go back and reload."


class SignedOutError(Exception):
    """The request has no session, or one that has ended."""


@dataclass(frozen=True)
class Console:
    recording: RecordingWarden
    sessions: Sessions
    guesses: Guesses
    upkeep: Upkeep


@dataclass(frozen=True)
class Visit:
    console: Console
    session: str
    moderator: str
    # The one that they have chosen to look at.
    community: str | None

    @property
    def memory(self) -> Memory:
        return self.console.recording.memory

    @property
    def form_token(self) -> str:
        return self.console.sessions.form_token(self.session)

    def render(self, template: str, status: int = 200, **values: object) -> Response:
        communities = sorted({*self.memory.communities.ids(), self.community or ""} - {""})
        return render(template, status, visit=self, communities=communities, **values)


async def refuse_other_sites(request: Request) -> None:
    """This covers the login too, which has no session yet to tie a token to."""
    if request.method == "GET":
        return
    # Browsers send the first of these only over HTTPS and to localhost.
    if site := request.headers.get("sec-fetch-site"):
        is_ours = site == "same-origin"
    else:
        origin, host = request.headers.get("origin"), request.headers.get("host")
        is_ours = origin in {None, f"http://{host}", f"https://{host}"}
    if not is_ours:
        raise HTTPException(403, _NOT_OURS)


async def _console(request: Request) -> Console:
    console: Console = request.app.state.console
    return console


TheConsole = Annotated[Console, Depends(_console)]


def _signed_in(request: Request, console: TheConsole, community: str = "") -> Visit:
    session = request.cookies.get(COOKIE, "")
    if not (moderator := console.sessions.moderator_of(session)):
        raise SignedOutError
    return Visit(console, session, moderator, community or None)


Reading = Annotated[Visit, Depends(_signed_in)]


async def _with_form_token(visit: Reading, token: Annotated[str, Form()] = "") -> Visit:
    if not (token.isascii() and secrets.compare_digest(token, visit.form_token)):
        raise HTTPException(403, _NOT_OURS)
    return visit


Acting = Annotated[Visit, Depends(_with_form_token)]
