"""Which cases a moderator is looking at, a page at a time."""

from dataclasses import asdict, dataclass, replace
from itertools import islice
from typing import Annotated, Literal, NamedTuple

from fastapi import Query

from chatwarden.memory import Case, Memory
from chatwarden.memory.ranking import Lane

from .pages import link

PAGE_SIZE = 25
# Past cases are merged from every community's list, so a later page costs more.
LAST_PAST_PAGE = 100


@dataclass(frozen=True)
class View:
    """It lives in the address, so that each page can be reloaded and shared."""

    show: Literal["queue", "chat", "names", "appeals", "everything", "decided"] = "queue"
    community: str = ""
    page: Annotated[int, Query(ge=1, le=1_000_000)] = 1

    @property
    def is_queue(self) -> bool:
        return self.show not in {"everything", "decided"}

    def link(self, path: str = "/", **changes: object) -> str:
        usual = asdict(View())
        query = asdict(self) | changes
        return link(path, **{name: each for name, each in query.items() if each != usual.get(name)})


class Listing(NamedTuple):
    view: View
    cases: list[Case]
    has_more: bool
    waiting: dict[Lane, int]


def list_cases(memory: Memory, view: View) -> Listing:
    community, start = view.community or None, (view.page - 1) * PAGE_SIZE
    if view.show == "everything" or view.show == "decided":
        if view.page > LAST_PAST_PAGE:
            return list_cases(memory, replace(view, page=LAST_PAST_PAGE))
        newest = memory.cases.newest(community, decided=view.show == "decided")
        cases = list(islice(newest, start, start + PAGE_SIZE))
        return Listing(view, cases, view.page < LAST_PAST_PAGE and any(newest), {})
    lane = None if view.show == "queue" else view.show
    cases, waiting = memory.overview.queue(community, lane, start, PAGE_SIZE)
    total = waiting[lane] if lane else sum(waiting.values())
    if start and start >= total:
        return list_cases(memory, replace(view, page=max(0, total - 1) // PAGE_SIZE + 1))
    return Listing(view, cases, start + PAGE_SIZE < total, waiting)
