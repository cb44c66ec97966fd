"""A box to try a message or a name. It records nothing."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from chatwarden.errors import EventError
from chatwarden.events import DEFAULT_COMMUNITY, Event, Kind
from chatwarden.memory.case import Message

from .visit import Acting, Reading

router = APIRouter()


@router.get("/try")
def box(visit: Reading) -> Response:
    return visit.render("try.html", text="", kind="chat")


@router.post("/try")
def judge(
    visit: Acting, text: Annotated[str, Form()] = "", kind: Annotated[Kind, Form()] = "chat"
) -> Response:
    """By POST, which keeps the text out of addresses, and so out of a proxy's log."""
    text = text.replace("\r\n", "\n")
    try:
        event = Event(text, kind=kind, community=visit.community or DEFAULT_COMMUNITY, dry_run=True)
    except EventError as error:
        return visit.render("try.html", 400, text=text, kind=kind, problem=str(error))
    verdict = visit.console.recording.judge([event])[0].alone
    message = Message(None, text, verdict.spans)
    return visit.render("try.html", text=text, kind=kind, verdict=verdict, message=message)
