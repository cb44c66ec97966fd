"""Records a verdict that calls for something: its evidence, its strike, and its raid."""

from msgspec.structs import replace

from ..policy.strikes import Sanction, Step, Strike, describe_minutes
from ..store.store import Transaction
from ..verdicts import SEVERITY, Action, Delete, Effect, Notify, OpenCase, Verdict, target_of
from . import lists, raids
from .arrival import Arrival
from .case import CASES, Case, Evidence, Message, Status, load_case, new_case, save_case
from .identity import raid_id, to_datetime
from .record import load_record, save_record
from .rulings import timeout_for

_SHADOW = "Shadow mode: nothing was done, and the player was not told."
_LAST_WARNING = " More of this may lead to a timeout."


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
        self._case = load_case(transaction, arrival.case) or new_case(
            transaction, arrival.case, arrival.event, topic_of(verdict)
        )

    def record(self) -> Verdict:
        arrival, case, event = self._arrival, self._case, self._arrival.event
        self._allow_for_earlier_revisions()
        case.shadow = arrival.shadow
        case.hidden = case.hidden or (bool(self._effects) and not arrival.shadow)
        if event.kind == "chat" and event.author is not None and self._verdict.action != "allow":
            self._watch_for_raid(event.author)
            self._strike(event.author)
        if self._call and not self._raid:
            self._open(case, self._call)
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
        if self._notice:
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
        if case.is_decided:
            case.status = Status.KEPT
        elif verdict.kind == "chat" and any(
            not each.reported
            and each.verdict.revision != verdict.revision
            and each.verdict.speaks_of_self_harm == verdict.speaks_of_self_harm
            and SEVERITY[each.verdict.action] >= SEVERITY[verdict.action]
            for each in case.evidence
        ):
            self._notice = None
        if case.status is Status.KEPT:
            case.topic = topic_of(verdict)

    def _open(self, case: Case, call: OpenCase) -> None:
        """Moderators are called again only for what is more urgent than they know."""
        if case.status is Status.OPEN and case.urgent >= call.urgent:
            self._call = None
            return
        case.status, case.topic, case.urgent = Status.OPEN, call.topic, call.urgent
        case.log(self._transaction.now, "opened")
        self._call = replace(call, case=case.id)

    def _strike(self, author: str) -> None:
        arrival, event = self._arrival, self._arrival.event
        record = load_record(self._transaction, event.community, author)
        strike = Strike(arrival.case, author, arrival.at, self._verdict.action, arrival.shadow)
        step = record.climb(strike, arrival.policy.strikes)
        save_record(self._transaction, record)
        if step:
            self._take(step, strike, record.points(arrival.at, shadow=arrival.shadow))

    def _take(self, step: Step, strike: Strike, points: float) -> None:
        target = target_of(self._arrival.event)
        earned, told = "a last warning", _LAST_WARNING
        if step.case:
            earned, told = "a moderator's attention", ""
            if not self._call and not self._raid:
                self._call = OpenCase(*target, topic="repeated_abuse", urgent=False)
        if step.timeout_minutes:
            length = describe_minutes(step.timeout_minutes)
            earned, told = f"a timeout of {length}", f" You are timed out for {length}."
            self._effects.append(timeout_for(Sanction(strike, step), target))
        self._reasons.append(f"The player has {points:.0f} points, which earns {earned}.")
        if self._notice:
            self._notice = replace(self._notice, text=self._notice.text + told)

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
        # After its start, a raid calls moderators again only if it has turned into a threat.
        urgent = any(each and each.urgent for each in (self._call, *folded))
        escalates_anew = (
            self._verdict.action == Action.ESCALATE and raid.is_decided and not raid.urgent
        )
        if raid.history and urgent <= raid.urgent and not escalates_anew:
            self._call = None
            return
        replaces = tuple(each.id for each in folded)
        self._open(
            raid, OpenCase(*target_of(event), topic="raid", urgent=urgent, replaces=replaces)
        )

    def _new_raid(self, case_id: str) -> Case:
        raid = new_case(self._transaction, case_id, self._arrival.event, "raid")
        raid.author, raid.shadow = None, self._arrival.shadow
        return raid

    def _join(self, member: Case, raid: Case) -> bool:
        """Return whether the raid's case takes the place of the member's own open one."""
        store, now = self._transaction.store, self._transaction.now
        member.raid = raid.id
        key = store.key(CASES, member.id)
        self._transaction.add_to(lists.raid_members(store, raid.id), key, store.retention)
        if member.status is not Status.OPEN or any(entry.by for entry in member.history):
            return False
        member.status = Status.KEPT
        member.log(now, "joined a raid")
        return True
