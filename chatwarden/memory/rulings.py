"""What a person's decision changes, and the effects that it sends to the outbox."""

from typing import NamedTuple

from ..errors import CaseError
from ..policy.strikes import Strike
from ..store.store import Transaction
from ..verdicts import (
    Action,
    ApproveName,
    Delete,
    Effect,
    Notify,
    OpenCase,
    RejectName,
    Restore,
    Target,
)
from . import lists
from .case import CASES, Case, Status, save_case
from .outbox import Outcome, announce
from .players import lifted
from .record import RECORDS, load_record, save_record
from .sanctions import follow_strike, time_out

LONGEST_NOTE = 2000

_NOTICES = {
    "approved": "A moderator has approved your name.",
    "rejected": "A moderator has decided that this name cannot be used. Please choose another.",
    "cleared": "A moderator has looked at your message and found it fine. It no longer counts "
    "against you. Sorry for the mistake.",
    "hidden": "A moderator has hidden your message.",
    "stands": "A moderator has looked at your message, and the decision stands.",
}


class Ruling(NamedTuple):
    status: Status
    by: str
    note: str
    label: str | None = None
    timeout_minutes: float = 0
    restore: bool = True


def check_note(note: str) -> str:
    if len(note) > LONGEST_NOTE:
        raise CaseError(f"A note has at most {LONGEST_NOTE:,} characters. Shorten it.")
    return note


def open_again(transaction: Transaction, case: Case, outcome: Outcome, by: str, note: str) -> None:
    case.status = Status.OPEN
    case.log(transaction.now, outcome, by, note)
    call = OpenCase(*_target(case), topic=case.topic, urgent=case.urgent, case=case.id)
    announce(transaction, case.community, case.author, outcome, by, effects=[call], case=case)


def apply_ruling(transaction: Transaction, case: Case, ruling: Ruling) -> None:
    if case.is_decided:
        entry = next(each for each in reversed(case.history) if each.did == case.status)
        raise CaseError(
            f"Case {case.id} was already {case.status} by {entry.by or 'a moderator'}. Reopen it "
            "to decide again."
        )
    if ruling.timeout_minutes and (case.topic == "self_harm" or case.kind == "name" or case.shadow):
        raise CaseError(
            "Self-harm, names and shadow mode never lead to a timeout. Uphold the case without one."
        )
    _rule_on(transaction, case, ruling, set())
    if case.topic == "raid":
        _rule_on_members(transaction, case, ruling)


def _rule_on_members(transaction: Transaction, raid: Case, ruling: Ruling) -> None:
    store = transaction.store
    keys = [key for page in store.keys_on(lists.raid_members(store, raid.id)) for key in page]
    members = transaction.get_all(CASES, keys)
    transaction.load(store.key(RECORDS, each.community, each.author) for each in members)
    told: set[str | None] = set()
    for member in members:
        # What was appealed, reported or decided on its own is not settled in bulk.
        is_reversed = (
            member.decided_with_raid and member.is_decided and member.status != ruling.status
        )
        if member.status is Status.KEPT or is_reversed:
            _rule_on(transaction, member, ruling, told)
            member.decided_with_raid = True
            save_case(transaction, member)


def _rule_on(transaction: Transaction, case: Case, ruling: Ruling, told: set[str | None]) -> None:
    """A player in `told` has had their one notice and timeout from this ruling."""
    effects: list[Effect] = []
    # Closing a concern punishes nobody, but an earlier revision's strike can still be undone.
    undoes_offence = case.punished and ruling.status is Status.OVERTURNED
    if case.topic != "raid" and (case.topic != "self_harm" or undoes_offence):
        if case.author in told:
            ruling = ruling._replace(timeout_minutes=0)
        rule = _overturn if ruling.status is Status.OVERTURNED else _uphold
        effects, notice = (
            _answer(case, ruling) if case.kind == "name" else rule(transaction, case, ruling)
        )
        if notice and case.author not in told:
            effects.append(Notify(*_target(case), notice="decision", text=notice, case=case.id))
            told.add(case.author)
    case.status, case.label = ruling.status, ruling.label
    case.decided_with_raid = False
    case.log(transaction.now, ruling.status, ruling.by, ruling.note)
    outcome: Outcome = "upheld" if ruling.status is Status.UPHELD else "overturned"
    effects = [] if case.shadow else effects
    announce(
        transaction, case.community, case.author, outcome, ruling.by, effects=effects, case=case
    )


def _answer(case: Case, ruling: Ruling) -> tuple[list[Effect], str]:
    if ruling.status is Status.UPHELD:
        return [RejectName(*_target(case))], _NOTICES["rejected"]
    return [ApproveName(*_target(case))], _NOTICES["approved"] if _was_acted_on(case) else ""


def _overturn(transaction: Transaction, case: Case, ruling: Ruling) -> tuple[list[Effect], str]:
    effects: list[Effect] = []
    notice = _NOTICES["cleared"] if case.hidden or _was_acted_on(case) else ""
    if case.hidden and ruling.restore:
        effects += [Restore(*target) for target in _pieces(case)]
        case.hidden = False
    if case.author is not None:
        record = load_record(transaction, case.community, case.author)
        if record.strikes or record.sanctions:
            effects += lifted(record.take_back(case.id, transaction.now), case.community)
            save_record(transaction, record)
    return effects, notice


def _uphold(transaction: Transaction, case: Case, ruling: Ruling) -> tuple[list[Effect], str]:
    assert case.latest
    effects: list[Effect] = []
    notice = _NOTICES["stands"] if case.appealed else ""
    was_overturned = any(entry.did == Status.OVERTURNED for entry in case.history)
    # An edit into talk of self-harm is never what is upheld.
    judged = (case.latest.verdict.speaks_of_self_harm and case.punished) or case.latest
    action = judged.verdict.action
    # Upholding a warning leaves it a warning, unless a player reported the message.
    if action == Action.ALLOW or any(entry.did == "reported" for entry in case.history):
        action = Action.ESCALATE if action == Action.ESCALATE else Action.HIDE
    is_newly_hidden = action != Action.WARN and not case.hidden and not case.shadow
    if is_newly_hidden:
        effects += [Delete(*target) for target in _pieces(case)]
        case.hidden, notice = True, _NOTICES["hidden"]
    if case.author is None or case.shadow:
        return effects, notice
    record = load_record(transaction, case.community, case.author)
    rules, case.strike_rules = case.strike_rules, None
    record.scale = rules.scale if rules else record.scale
    # A strike that was pardoned or has faded does not come back.
    is_struck = (is_newly_hidden or was_overturned) and record.add(
        Strike(case.id, case.author, judged.sent_at.timestamp(), str(action))
    )
    if is_struck or ruling.timeout_minutes:
        decided = Strike(case.id, case.author, transaction.now, str(action))
        more, told = (
            time_out(record, decided, ruling.timeout_minutes, _target(case))
            if ruling.timeout_minutes
            else follow_strike(record, decided, rules, _target(case))
        )
        effects, notice = effects + more, notice + told
    save_record(transaction, record)
    return effects, notice.strip()


def _was_acted_on(case: Case) -> bool:
    return any(
        not each.reported and (case.kind == "name" or each.verdict.action != Action.ALLOW)
        for each in case.evidence
    )


def _target(case: Case) -> Target:
    return case.community, case.channel, case.author, case.message


def _pieces(case: Case) -> list[Target]:
    ids = dict.fromkeys(message.id for each in case.evidence for message in each.messages)
    return [(case.community, case.channel, case.author, each) for each in ids]
