"""A player's report."""

from ..store.store import Transaction
from .arrival import Arrival
from .case import Case, Evidence, Message, Status, load_case, new_case, save_case
from .communities import register
from .identity import to_datetime
from .offences import topic_of
from .rulings import check_note, open_again

# A crowd adds nothing to what moderators know by then.
_MOST_REPORTS = 20


def file_report(transaction: Transaction, arrival: Arrival, reporter: str, note: str) -> Case:
    """Reports on one message share its case. Only new text opens a decided one again."""
    event, verdict = arrival.event, arrival.alone
    topic = topic_of(verdict) if verdict.speaks_of_self_harm else "report"
    case = load_case(transaction, arrival.case) or new_case(transaction, arrival.case, event, topic)
    known_texts = {message.text for each in case.evidence for message in each.messages}
    reporters = [entry.by for entry in case.history if entry.did == "reported"]
    is_new_text = event.text not in known_texts
    if is_new_text:
        messages = (Message(event.id, event.text, verdict.spans),)
        case.add(Evidence(arrival.identity, to_datetime(arrival.at), messages, verdict, True))
    elif reporter in reporters or len(reporters) >= _MOST_REPORTS:
        return case
    if verdict.speaks_of_self_harm:
        case.topic, case.urgent = topic, True
    if case.status is Status.KEPT or (is_new_text and case.is_decided):
        case.shadow = arrival.shadow
        open_again(transaction, case, "reported", reporter, check_note(note))
    elif len(reporters) < _MOST_REPORTS:
        case.log(transaction.now, "reported", reporter, check_note(note))
    save_case(transaction, case)
    register(transaction, case.community, transaction.store.retention)
    return case
