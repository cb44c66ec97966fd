"""The list of cases with one of them open beside it, and the decisions on it."""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Query, Response

from chatwarden.errors import CaseError
from chatwarden.memory import Case, Memory
from chatwarden.memory.cases import TOXIC_LABELS
from chatwarden.memory.rulings import LONGEST_NOTE

from .listing import PAGE_SIZE, View, list_cases
from .pages import redirect
from .visit import Acting, Reading, Visit

router = APIRouter()

Looking = Annotated[View, Depends()]
Row = Annotated[int | None, Query(ge=0)]
Step = Literal["uphold", "overturn", "reopen"]

_TIMEOUT_MINUTES = (10, 60, 24 * 60, 7 * 24 * 60)
_OTHER_CASES = 3
_CHANGED = "The text changed while you were reading, so nothing was done. Look at it again."


@dataclass
class Decision:
    note: Annotated[str, Form()] = ""
    label: Annotated[str, Form()] = ""
    timeout: Annotated[int, Form()] = 0
    leave_hidden: Annotated[bool, Form()] = False
    # The identity of the evidence that was on the page.
    seen: Annotated[str, Form()] = ""


@router.get("/")
def review(
    visit: Reading, view: Looking, case: str = "", row: Row = None, done: str = ""
) -> Response:
    return _page(visit, view, case, row=row, done=_if_any(visit.memory, done))


@router.post("/cases/{case_id}/{step}")
def decide(
    visit: Acting,
    view: Looking,
    decision: Annotated[Decision, Depends()],
    case_id: str,
    step: Step,
    row: Row = None,
) -> Response:
    try:
        case = _take(visit, case_id, step, decision)
    except CaseError as error:
        return _page(visit, view, case_id, problem=str(error), draft=decision)
    if view.is_queue and case.is_decided and row is not None:
        # The next case has moved up into this one's row.
        return redirect(view.link(row=row, done=case.id))
    return redirect(view.link(case=case.id, done=case.id))


def _take(visit: Visit, case_id: str, step: Step, decision: Decision) -> Case:
    cases, by, note = visit.memory.cases, visit.moderator, decision.note.replace("\r\n", "\n")
    if step == "reopen":
        return cases.reopen(case_id, by, note=note)
    if (latest := cases.get(case_id).latest) and decision.seen not in {"", latest.identity}:
        raise CaseError(_CHANGED)
    if step == "overturn":
        return cases.overturn(case_id, by, note=note, restore=not decision.leave_hidden)
    label = decision.label or None
    return cases.uphold(case_id, by, note=note, label=label, timeout_minutes=decision.timeout)


def _page(
    visit: Visit,
    view: View,
    case_id: str,
    *,
    row: int | None = None,
    done: Case | None = None,
    problem: str = "",
    draft: Decision | None = None,
) -> Response:
    is_behind = visit.console.upkeep.is_behind()
    listing, case = list_cases(visit.memory, view), None
    status = 409 if problem else 200
    if case_id:
        try:
            case = visit.memory.cases.get(case_id)
        except CaseError as error:
            status, problem = 404, str(error)
    elif listing.cases:
        case = listing.cases[min(row or 0, len(listing.cases) - 1)]
    rows = {each.id: place for place, each in enumerate(listing.cases)}
    return visit.render(
        "review.html",
        status,
        **listing._asdict(),
        **(_details(visit.memory, case) if case else {}),
        case=case,
        row=rows.get(case.id) if case else None,
        # A phone has room for either the list or the case.
        is_chosen=bool(case and (case_id or row is not None)),
        done=done,
        problem=problem,
        draft=draft or Decision(),
        is_behind=is_behind,
        page_size=PAGE_SIZE,
    )


def _details(memory: Memory, case: Case) -> dict[str, object]:
    standing, others = None, []
    if case.author is not None and case.topic != "self_harm":
        standing = memory.players.record(case.community, case.author).standing(time.time())
        theirs = memory.cases.of_player(
            case.community, case.author, _OTHER_CASES + 1, on_record=True
        )
        others = [each for each in theirs if each.id != case.id][:_OTHER_CASES]
    return {
        "standing": standing,
        "others": others,
        "members": memory.cases.members(case, PAGE_SIZE),
        "raid_size": memory.cases.count_members(case),
        "labels": TOXIC_LABELS,
        "timeouts": _TIMEOUT_MINUTES,
        "longest_note": LONGEST_NOTE,
    }


def _if_any(memory: Memory, case_id: str) -> Case | None:
    with suppress(CaseError):
        return memory.cases.get(case_id) if case_id else None
    return None
