"""A player's report."""

from ..clock import to_datetime
from ..events import Event
from ..store.store import Transaction
from . import lists
from .arrival import Arrival
from .case import CASES, Case, Evidence, Message, Status, load_case, new_case, save_case
from .communities import register
from .offences import topic_of
from .rulings import check_note, open_again

# A crowd adds nothing to what moderators know by then.
_MOST_REPORTS = 20
_MOST_CASES_SEARCHED = 200


def file_report(transaction: Transaction, arrival: Arrival, reporter: str, note: str) -> Case:
    """Reports on one message share its case. Only new text opens a decided one again."""
    event, verdict = arrival.event, arrival.alone
    topic = topic_of(verdict) if verdict.speaks_of_self_harm else "report"
    case = (
        load_case(transaction, arrival.case)
        or _case_that_covers(transaction, event)
        or new_case(transaction, arrival.case, arrival, topic)
    )
    known_texts = {message.text for each in case.evidence for message in each.messages}
    reporters = [entry.by for entry in case.history if entry.did == "reported"]
    # What is hidden cannot have changed, so its evidence stands.
    is_new_text = event.text not in known_texts and not case.hidden
    if is_new_text:
        messages = (Message(event.id, event.text, verdict.spans),)
        case.add(Evidence(arrival.identity, to_datetime(arrival.at), messages, verdict, True))
    elif reporter in reporters or len(reporters) >= _MOST_REPORTS:
        return case
    if verdict.speaks_of_self_harm and not case.hidden:
        case.topic, case.urgent = topic, True
    case.shadow = case.shadow and arrival.shadow
    if case.status is Status.KEPT or (is_new_text and case.is_decided):
        open_again(transaction, case, "reported", reporter, check_note(note))
    elif len(reporters) < _MOST_REPORTS:
        case.log(transaction.now, "reported", reporter, check_note(note))
    case.keep_rules(arrival.policy.strikes)
    save_case(transaction, case)
    register(transaction, case.community, transaction.store.retention)
    return case


def _case_that_covers(transaction: Transaction, event: Event) -> Case | None:
    """The message may be a piece of a split one, or the report may leave out its channel or id."""
    if event.author is None:
        return None
    store = transaction.store
    name = lists.naming(store, event.community, event.author)
    keys = store.backend.listed(name, 0, _MOST_CASES_SEARCHED, newest_first=True)
    for case in transaction.get_all(CASES, filter(CASES.holds, keys)):
        is_theirs = (case.author, case.kind) == (event.author, event.kind)
        # With no id, the same text after a decision may well be a new message.
        is_settled = event.id is None and case.is_decided
        if is_theirs and event.channel in {None, case.channel} and not is_settled:
            messages = (message for each in case.evidence for message in each.messages)
            if any(each.text == event.text and event.id in {None, each.id} for each in messages):
                return case
    return None
