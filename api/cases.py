"""Reading and deciding cases, for moderators' own tools."""

from datetime import datetime
from itertools import islice
from typing import Annotated, Literal

import msgspec

from chatwarden.errors import CaseError
from chatwarden.events import Kind
from chatwarden.memory import Case, Status
from chatwarden.memory.case import Entry, Evidence
from chatwarden.memory.rulings import LONGEST_NOTE
from chatwarden.policy.strikes import LONGEST_TIMEOUT_MINUTES

from .endpoints import Call, Endpoints
from .errors import RefusedError
from .keys import Role

endpoints = Endpoints("Cases")

Note = Annotated[str, msgspec.Meta(max_length=LONGEST_NOTE)]
PageSize = Annotated[int, msgspec.Meta(ge=1, le=1000)]


class WholeCase(msgspec.Struct):
    """Every field is always there. What only the store and the doors need is left out."""

    id: str
    status: Status
    topic: str
    urgent: bool
    kind: Kind
    community: str
    channel: str | None
    author: str | None
    message: str | None
    source: str | None
    text: str
    created_at: datetime
    expires_at: datetime
    shadow: bool
    hidden: bool
    appealed: bool
    raid: str | None
    label: str | None
    evidence: list[Evidence]
    history: list[Entry]


class Search(msgspec.Struct, forbid_unknown_fields=True):
    community: str | None = None
    status: Literal["open", "kept", "upheld", "overturned", "all"] = "open"
    limit: PageSize = 50
    offset: Annotated[int, msgspec.Meta(ge=0, le=100_000)] = 0


class Cases(msgspec.Struct):
    cases: list[WholeCase]
    more: bool


class Step(msgspec.Struct, forbid_unknown_fields=True):
    note: Note = ""


class Upholding(Step):
    label: Literal["insult", "other_offensive", "hate", "threat", "extremism"] | None = None
    timeout_minutes: Annotated[float, msgspec.Meta(ge=0, le=LONGEST_TIMEOUT_MINUTES)] = 0


def _whole(case: Case) -> WholeCase:
    return msgspec.convert(case, WholeCase, from_attributes=True)


async def existing(call: Call, case: str) -> Case:
    """After this, a `CaseError` means that the case cannot take the step."""
    try:
        return await call.service.call(call.service.memory.cases.get, case)
    except CaseError as error:
        raise RefusedError(404, "not_found", str(error)) from None


@endpoints.add("GET", "/v1/cases", Role.MODERATOR)
async def list_cases(call: Call, query: Search) -> Cases:
    """List cases.

    Open ones come urgent first, then oldest first. Others come newest first.
    """

    def find() -> list[Case]:
        status = None if query.status == "all" else Status(query.status)
        found = call.service.memory.cases.find(query.community, status)
        return list(islice(found, query.offset, query.offset + query.limit + 1))

    page = await call.service.call(find)
    return Cases(list(map(_whole, page[: query.limit])), more=len(page) > query.limit)


@endpoints.add("GET", "/v1/cases/{case}", Role.MODERATOR)
async def get_case(call: Call, case: str) -> WholeCase:
    """Get a case's evidence, and who did what."""
    return _whole(await existing(call, case))


@endpoints.add("POST", "/v1/cases/{case}/uphold", Role.MODERATOR)
async def uphold(call: Call, case: str, body: Upholding) -> WholeCase:
    """Decide that the message or name was unacceptable."""
    return await _take_step(call, case, "uphold", body)


@endpoints.add("POST", "/v1/cases/{case}/overturn", Role.MODERATOR)
async def overturn(call: Call, case: str, body: Step) -> WholeCase:
    """Decide that it was acceptable: restore it, and take back its strike."""
    return await _take_step(call, case, "overturn", body)


@endpoints.add("POST", "/v1/cases/{case}/reopen", Role.MODERATOR)
async def reopen(call: Call, case: str, body: Step) -> WholeCase:
    """Let a decided case be decided again."""
    return await _take_step(call, case, "reopen", body)


async def _take_step(call: Call, case: str, step: str, details: Step) -> WholeCase:
    await existing(call, case)
    take = getattr(call.service.memory.cases, step)
    options = msgspec.structs.asdict(details)
    return _whole(await call.service.call(take, case, call.caller.name, **options))
