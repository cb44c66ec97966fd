"""Where an open case stands in the queue. Each place is a list, oldest first."""

from typing import TYPE_CHECKING, Literal, get_args

from ..store.store import Store
from . import lists

if TYPE_CHECKING:
    from .case import Case

Lane = Literal["appeals", "chat", "names"]

LANES: tuple[Lane, ...] = get_args(Lane)
_WORST_FIRST = (
    *("self_harm", "threat", "raid", "extremism", "hate", "repeated_abuse", "insult"),
    "other",
)
PLACES = {f"{gravity} {lane}": lane for gravity in _WORST_FIRST for lane in LANES}


def place_of(case: "Case") -> str:
    """It is empty for a case that waits for nobody."""
    if case.status != "open":
        return ""
    lane = "appeals" if case.appealed else "names" if case.kind == "name" else "chat"
    # A report ranks by what the model makes of the text.
    topics = {case.topic, case.latest and case.latest.verdict.label, case.urgent and "threat"}
    return f"{next((each for each in _WORST_FIRST if each in topics), 'other')} {lane}"


def lists_for(store: Store, community: str, place: str) -> list[str]:
    """The community's own list, and that of all communities."""
    return [lists.queue(store, each, place) for each in (community, None)] if place else []
