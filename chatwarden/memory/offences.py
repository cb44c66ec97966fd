"""Records a verdict that calls for something: its evidence, its strike, and its raid."""

from msgspec.structs import replace

from ..clock import to_datetime
from ..policy.strikes import Sanction, Step, Strike, describe_minutes
from ..store.store import Transaction
from ..verdicts import (
    SEVERITY,
    Action,
    Delete,
    Effect,
    NameAction,
    Notify,
    OpenCase,
    Verdict,
    target_of,
)
from . import lists, raids
from .arrival import Arrival
from .case import CASES, Case, Evidence, Message, Status, load_case, new_case, save_case
from .identity import raid_id
from .record import load_record, save_record
from .sanctions import tell_of, timeout_for

_SHADOW = "Shadow mode: nothing was done, and the player was not told."
_CLEARED = "A moderator has found this text acceptable."


def topic_of(verdict: Verdict) -> str:
    if verdict.kind == "name":
        return "name"
    return "self_harm" if verdict.speaks_of_self_harm else verdict.label


class Offence:
    """Gathers what a verdict's effects and reasons become once the store has had its say."""

    def __init__(
        self,
        transaction: Transaction,
        arrival: Arrival,
        verdict: Verdict,
        messages: tuple[Message, ...],
    ) -> None:
        self._transaction = transaction
        self._arrival = arrival
        self._verdict = verdict
        self._messages = messages
        self._reasons = list(verdict.reasons)
        self._effects: list[Effect] = [e for e in verdict.effects if isinstance(e, Delete)]
        self._notice = next((e for e in verdict.effects if isinstance(e, Notify)), None)
        self._call = next((e for e in verdict.effects if isinstance(e, OpenCase)), None)
        self._raid: Case | None = None
        self._is_struck = False
        self._case = load_case(transaction, arrival.case) or new_case(
            transaction, arrival.case, arrival, topic_of(verdict)
        )

    def record(self) -> Verdict:
        arrival, case, event = self._arrival, self._case, self._arrival.event
        if case.status is Status.OVERTURNED and case.text == event.text:
            return replace(self._verdict, action="allow", reasons=(_CLEARED,), effects=())
        self._allow_for_earlier_revisions()
        case.hidden = case.hidden or (bool(self._effects) and not arrival.shadow)
        if event.kind == "chat" and event.author is not None and self._verdict.action != "allow":
            self._watch_for_raid(event.author)
            self._strike(event.author)
        if self._call and not self._raid:
            self._open(case, self._call)
        case.keep_rules(arrival.policy.strikes)
        evidence = Evidence(
            arrival.identity, to_datetime(arrival.at), self._messages, self._final()
        )
        case.add(evidence)
        save_case(self._transaction, case)
        if self._raid and self._call:
            self._raid.evidence = [evidence]
            save_case(self._transaction, self._raid)
        return evidence.verdict

    def _final(self) -> Verdict:
        effects = [*self._effects]
        if self._notice and (self._is_struck or not self._was_told()):
            appealable = None if self._notice.notice == "support" else self._case.id
            effects.append(replace(self._notice, case=appealable))
        if self._arrival.shadow:
            effects = []
            self._reasons.append(_SHADOW)
        if self._call:
            effects.append(self._call)
        return replace(self._verdict, reasons=tuple(self._reasons), effects=tuple(effects))

    def _allow_for_earlier_revisions(self) -> None:
        case, verdict = self._case, self._verdict
        # A name that is now refused outright leaves its earlier review nothing to decide.
        if case.status is Status.OPEN and verdict.action == NameAction.BLOCK and not case.appealed:
            case.log(self._transaction.now, "superseded")
            case.status = Status.KEPT
        if case.is_decided:
            case.status = Status.KEPT
        if case.status is Status.KEPT:
            case.topic = topic_of(verdict)
        case.shadow = case.shadow and self._arrival.shadow

    def _was_told(self) -> bool:
        """Whether an earlier revision already got a notice that says as much."""
        verdict = self._verdict
        return verdict.kind == "chat" and any(
            any(isinstance(effect, Notify) for effect in earlier.effects)
            and earlier.revision != verdict.revision
            and earlier.speaks_of_self_harm == verdict.speaks_of_self_harm
            and SEVERITY[earlier.action] >= SEVERITY[verdict.action]
            for earlier in (evidence.verdict for evidence in self._case.evidence)
        )

    def _open(self, case: Case, call: OpenCase) -> None:
        """Moderators are called again only for what is more urgent than they know."""
        is_new_concern = call.topic == "self_harm" != case.topic
        if case.status is Status.OPEN and case.urgent >= call.urgent and not is_new_concern:
            self._call = None
            return
        case.status, case.topic, case.urgent = Status.OPEN, call.topic, call.urgent
        case.log(self._transaction.now, "opened")
        self._call = replace(call, case=case.id)

    def _strike(self, author: str) -> None:
        arrival, event = self._arrival, self._arrival.event
        record = load_record(self._transaction, event.community, author)
        strike = Strike(arrival.case, author, arrival.at, self._verdict.action, arrival.shadow)
        record.scale = arrival.policy.strikes.scale
        self._is_struck = record.add(strike)
        step = record.climb(strike, arrival.policy.strikes.ladder) if self._is_struck else None
        save_record(self._transaction, record)
        if step:
            self._take(step, strike)

    def _take(self, step: Step, strike: Strike) -> None:
        target = target_of(self._arrival.event)
        earned = "a last warning"
        if step.case:
            earned = "a moderator's attention"
            if not self._call and not self._raid:
                self._call = OpenCase(*target, topic="repeated_abuse", urgent=False)
        if step.timeout_minutes:
            earned = f"a timeout of {describe_minutes(step.timeout_minutes)}"
            self._effects.append(timeout_for(Sanction(strike, step), target))
        # The step's points, since the player's own, once rounded, may look like the next step's.
        self._reasons.append(
            f"The player has reached {step.points:g} points, which earns {earned}."
        )
        if self._notice:
            self._notice = replace(self._notice, text=self._notice.text + tell_of(step))

    def _watch_for_raid(self, author: str) -> None:
        transaction, arrival, event = self._transaction, self._arrival, self._arrival.event
        if not arrival.policy.context.raid_seconds:
            return
        gist = raids.gist_of(" ".join(message.text for message in self._messages))
        sighting = raids.Sighting(gist, author, arrival.at, arrival.case)
        match = raids.watch(
            transaction, event, sighting, arrival.policy.context, raid_id(arrival.identity)
        )
        if not match:
            return
        self._reasons.append("It is part of a raid: several accounts sent much the same.")
        self._raid = raid = load_case(transaction, match.raid) or self._new_raid(match.raid)
        keys = [transaction.store.key(CASES, each) for each in match.forerunners]
        earlier = [each for each in transaction.get_all(CASES, keys) if each is not self._case]
        folded = [each for each in earlier if self._join(each, raid)]
        self._join(self._case, raid)
        for each in earlier:
            save_case(transaction, each)
        if raid.shadow and not arrival.shadow:
            raid.shadow = False
            save_case(transaction, raid)
        self._call_about(raid, folded)

    def _call_about(self, raid: Case, folded: list[Case]) -> None:
        """After its start, a raid calls moderators only about what they have not seen."""
        urgent = any(each and each.urgent for each in (self._call, *folded))
        goes_on = raid.status is Status.OVERTURNED or (
            raid.is_decided and self._verdict.action == Action.ESCALATE
        )
        if raid.history and urgent <= raid.urgent and not goes_on:
            self._call = None
            return
        target, replaces = target_of(self._arrival.event), tuple(each.id for each in folded)
        call = OpenCase(*target, topic="raid", urgent=urgent or raid.urgent, replaces=replaces)
        self._open(raid, call)

    def _new_raid(self, case_id: str) -> Case:
        raid = new_case(self._transaction, case_id, self._arrival, "raid")
        raid.author = None
        return raid

    def _join(self, member: Case, raid: Case) -> bool:
        """Return whether the raid's case takes the place of the member's own open one."""
        store, now = self._transaction.store, self._transaction.now
        member.raid = raid.id
        key = store.key(CASES, member.id)
        self._transaction.add_to(lists.raid_members(store, raid.id), key, store.retention)
        stands_alone = member.topic == "self_harm" or any(entry.by for entry in member.history)
        if member.status is not Status.OPEN or stands_alone:
            return False
        member.status = Status.KEPT
        member.log(now, "joined a raid")
        return True
