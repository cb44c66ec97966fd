"""What a game passes on for its players, and the decisions that it gets back.

No reply here holds anybody's text.
"""

from typing import Annotated, Any

import msgspec

from chatwarden.events import LONGEST_ID, Event, parse_event
from chatwarden.memory import Announcement, Status

from .bodies import decode
from .cases import Note, PageSize, existing
from .endpoints import Call, Endpoints
from .errors import RefusedError
from .keys import Role

endpoints = Endpoints("Players")

# As in an event, a number stands for its digits.
Id = Annotated[str, msgspec.Meta(min_length=1, max_length=LONGEST_ID)] | int


class _UnreadReport(msgspec.Struct, forbid_unknown_fields=True):
    event: dict[str, Any]
    reporter: Id
    note: Note = ""


class Report(_UnreadReport):
    event: Event  # type: ignore[assignment]


class Appeal(msgspec.Struct, forbid_unknown_fields=True):
    player: Id
    note: Note = ""


class Receipt(msgspec.Struct):
    case: str
    status: Status


class Erasure(msgspec.Struct, forbid_unknown_fields=True):
    player: Id
    community: Annotated[Id | None, msgspec.Meta(description="All, if left out.")] = None


class Erased(msgspec.Struct):
    """How many were found and erased."""

    communities: int
    accounts: int
    cases: int


class Place(msgspec.Struct, forbid_unknown_fields=True):
    after: Annotated[int, msgspec.Meta(ge=0, description="The last reply's `next`.")] = 0
    limit: PageSize = 100


class Decisions(msgspec.Struct):
    decisions: list[Announcement]
    next: int


def _read_report(body: bytes) -> Report:
    report = decode(body, _UnreadReport)
    return Report(parse_event(report.event), report.reporter, report.note)


@endpoints.add("POST", "/v1/reports", Role.GAME)
async def report(call: Call, body: Annotated[Report, _read_report]) -> Receipt:
    """Pass on a player's report of a message or name.

    It opens a case and punishes nobody. Reports on one message share a case.
    """
    service = call.service
    case = await service.call(service.recording.report, body.event, str(body.reporter), body.note)
    return Receipt(case.id, case.status)


@endpoints.add("POST", "/v1/cases/{case}/appeal", Role.GAME)
async def appeal(call: Call, case: str, body: Appeal) -> Receipt:
    """Pass on a player's one appeal.

    The case's id is in the verdict's `notify` effect.
    """
    await existing(call, case)
    cases = call.service.memory.cases
    appealed = await call.service.call(cases.appeal, case, str(body.player), note=body.note)
    return Receipt(appealed.id, appealed.status)


@endpoints.add("POST", "/v1/erasures", Role.GAME)
async def erase(call: Call, body: Erasure) -> Erased:
    """Erase all that is held on a player, and on the accounts linked to them.

    An id that is also a moderator's name needs a moderator's key.
    """
    # Or any player called "admin" could have the audit trail wiped.
    if call.caller.role is not Role.MODERATOR and call.server.keys.has_moderator(str(body.player)):
        message = (
            "That id is also a moderator's name, so their name and notes would leave the cases "
            "that they decided. To erase both, use a moderator's key."
        )
        raise RefusedError(403, "forbidden", message)
    community = None if body.community is None else str(body.community)
    erased = await call.service.call(call.service.memory.forget_player, str(body.player), community)
    return Erased(len(erased.communities), len(erased.accounts), erased.cases)


@endpoints.add("GET", "/v1/decisions", Role.GAME)
async def poll_decisions(call: Call, query: Place) -> Decisions:
    """Poll for what people have decided, in order.

    Carry out each one's `effects`, keep `next`, and send it as `after`.
    """
    found = await call.service.call(call.service.memory.outbox.after, query.after, query.limit)
    return Decisions(found, found[-1].sequence if found else query.after)
