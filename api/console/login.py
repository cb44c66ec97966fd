"""Signing in with a moderator's key, and out again."""

from typing import Annotated

import structlog
from fastapi import APIRouter, Form, Request, Response

from .guesses import PAUSE_SECONDS
from .pages import ROOT, link, redirect, render
from .sessions import SESSION_SECONDS
from .visit import COOKIE, Acting, TheConsole

router = APIRouter()

_LAPSED = "Your session had ended, so nothing was done. Sign in, and try again."
_WRONG = "That is no moderator's key. A game server's key does not open the console."
_TOO_MANY = f"Too many wrong keys came from your address. Wait {PAUSE_SECONDS // 60} minutes."


@router.get("/login")
def login(lapsed: bool = False) -> Response:
    return render("login.html", problem=_LAPSED if lapsed else None)


@router.post("/login")
def sign_in(
    request: Request, console: TheConsole, key: Annotated[str, Form()] = "", then: str = ""
) -> Response:
    address = request.client.host if request.client else ""
    if not console.guesses.admit(address):
        response = render("login.html", 429, problem=_TOO_MANY)
        response.headers["Retry-After"] = str(PAUSE_SECONDS)
        return response
    if not (session := console.sessions.begin(key)):
        structlog.get_logger().warning("The console refused a key.", address=address)
        return render("login.html", 403, problem=_WRONG)
    console.guesses.was_right(address)
    response = redirect(then if then.startswith(link("/")) else link("/"))
    is_secure = request.url.scheme == "https"
    # Lax, so that a link to a case works from Discord. No link changes anything.
    response.set_cookie(
        COOKIE, session, SESSION_SECONDS, path=ROOT, secure=is_secure, httponly=True, samesite="lax"
    )
    return response


@router.post("/logout")
def sign_out(visit: Acting) -> Response:
    visit.console.sessions.end(visit.session)
    response = redirect(link("/login"))
    response.delete_cookie(COOKIE, path=ROOT)
    return response
