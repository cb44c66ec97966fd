"""Finding a player, their history, and a pardon."""

import time
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, Response

from chatwarden.errors import CaseError
from chatwarden.events import DEFAULT_COMMUNITY

from .listing import LAST_PAST_PAGE, PAGE_SIZE
from .pages import link, redirect
from .visit import Acting, Reading

router = APIRouter()

# In the query, since an id may hold anything, a slash included.
Player = Annotated[str, Query(alias="id")]


@router.get("/search")
def search(visit: Reading, q: str = "") -> Response:
    memory, wanted = visit.memory, q.strip()
    with suppress(CaseError):
        return redirect(link("/", community=visit.community, case=memory.cases.get(wanted).id))
    homes = [
        community
        for community in (memory.communities.ids() if wanted else ())
        if memory.cases.of_player(community, wanted, 1, on_record=True)
        or memory.players.record(community, wanted).strikes
    ]
    if visit.community in homes:
        homes = [visit.community]
    if len(homes) == 1:
        return redirect(link("/player", id=wanted, home=homes[0], community=visit.community))
    return visit.render("search.html", wanted=wanted, homes=homes)


@router.get("/player")
def history(
    visit: Reading,
    player: Player,
    home: str = DEFAULT_COMMUNITY,
    page: Annotated[int, Query(ge=1, le=LAST_PAST_PAGE)] = 1,
    pardoned: bool = False,
) -> Response:
    record, end = visit.memory.players.record(home, player), page * PAGE_SIZE
    cases = visit.memory.cases.of_player(home, player, end + 1, on_record=True)
    return visit.render(
        "player.html",
        player=player,
        record=record,
        standing=record.standing(time.time()),
        cases=cases[end - PAGE_SIZE : end],
        page=page,
        has_more=len(cases) > end and page < LAST_PAST_PAGE,
        pardoned=pardoned,
    )


@router.post("/pardon")
def pardon(visit: Acting, player: Player, home: str) -> Response:
    visit.memory.players.pardon(home, player, visit.moderator)
    return redirect(link("/player", id=player, home=home, community=visit.community, pardoned=1))
