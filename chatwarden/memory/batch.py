"""One batch of judged events, recorded in one transaction."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from ..clock import DAY
from ..store.store import Transaction
from ..verdicts import Verdict
from . import raids
from .arrival import Arrival
from .case import CASES, Evidence, Message
from .communities import register
from .context import CONTEXTS, LIFETIME, Context, Piece
from .offences import Offence
from .record import HALF_LIVES_KEPT, RECORDS
from .split_messages import Run, Split, SplitReader, abuse_in
from .tallies import tally_key

_JOINABLE = {"allow", "warn"}


class Batch:
    def __init__(
        self, transaction: Transaction, arrivals: Sequence[Arrival], reader: SplitReader
    ) -> None:
        self._transaction = transaction
        self._store = transaction.store
        self._arrivals = arrivals
        self._reader = reader
        self._case_keys = {each.case: self._store.key(CASES, each.case) for each in arrivals}
        self._splits: dict[str, Split] = {}
        self._seen_before: set[str] = set()

    def record(self) -> list[Verdict]:
        store, arrivals = self._store, self._arrivals
        by_player = defaultdict(list)
        for arrival in arrivals:
            if (event := arrival.event).author is not None and event.kind == "chat":
                by_player[event.community, event.author, event.dry_run].append(arrival)
        by_context = {store.key(CONTEXTS, *player): own for player, own in by_player.items()}
        self._transaction.load([*self._case_keys.values(), *by_context, *self._offenders_keys()])
        self._update_contexts(by_context)
        verdicts = list(map(self._record_one, arrivals))
        self._register_communities(verdicts)
        return verdicts

    def _offenders_keys(self) -> list[str]:
        offences = [each for each in self._arrivals if each.alone.effects]
        events = [each.event for each in offences]
        players = {(event.community, event.author) for event in events}
        places = {(event.community, event.channel) for event in events}
        keys = [self._store.key(RECORDS, *player) for player in players]
        days = {(each.event.community, each.at // DAY * DAY) for each in offences}
        expires = self._transaction.now + self._store.retention
        keys += [tally_key(self._store, *day, expires) for day in days]
        return keys + [key for place in places for key in raids.keys_for(self._store, *place)]

    def _update_contexts(self, by_context: dict[str, list[Arrival]]) -> None:
        """Few runs are abuse, so suppose that none is, and go back over the players who had one."""
        unsettled, contexts = by_context, {}
        while unsettled:
            for key, arrivals in unsettled.items():
                contexts[key] = self._follow(key, arrivals)
            abusers = self._reader.judge_wanted()
            unsettled = {
                key: arrivals
                for key, arrivals in unsettled.items()
                if (arrivals[0].event.community, arrivals[0].event.author) in abusers
            }
        for key, context in contexts.items():
            self._transaction.put(key, context, LIFETIME)

    def _follow(self, key: str, arrivals: list[Arrival]) -> Context:
        """Return a player's context after their new messages."""
        stored = self._transaction.get(CONTEXTS, key) or Context()
        context = Context(stored.pieces[:], stored.seen[:])
        for arrival in arrivals:
            if arrival.identity in context.seen:
                if arrival.identity in stored.seen:
                    self._seen_before.add(arrival.identity)
                continue
            self._splits.pop(arrival.identity, None)
            pieces = context.add(_piece(arrival), arrival.policy.context.split_seconds)
            if len(pieces) < 2:
                continue
            if earlier := self._evidence(arrival):
                messages = earlier.messages if len(earlier.messages) > 1 else ()
            elif split := self._reader.find(Run(arrival, pieces)):
                self._splits[arrival.identity], messages = split, split.messages
            else:
                continue
            context.spend({message.id for message in messages}, arrival.event.channel)
        return context

    def _record_one(self, arrival: Arrival) -> Verdict:
        if earlier := self._evidence(arrival):
            return earlier.verdict
        event, verdict = arrival.event, arrival.alone
        verdict, messages = self._splits.get(arrival.identity) or (verdict, ())
        if not verdict.effects:
            return verdict
        if arrival.identity in self._seen_before:
            # It left no case, so it was allowed, whatever the rules say by now.
            return replace(verdict, action="allow", reasons=(), effects=())
        messages = messages or (Message(event.id, event.text, verdict.spans),)
        return Offence(self._transaction, arrival, verdict, messages).record()

    def _evidence(self, arrival: Arrival) -> Evidence | None:
        """Return what an earlier delivery of this event left."""
        case = self._transaction.get(CASES, self._case_keys[arrival.case])
        if case and not arrival.event.dry_run:
            for evidence in case.evidence:
                if evidence.identity == arrival.identity and not evidence.reported:
                    return evidence
        return None

    def _register_communities(self, verdicts: list[Verdict]) -> None:
        lifetimes: dict[str, float] = {}
        for arrival, verdict in zip(self._arrivals, verdicts, strict=True):
            if verdict.needs_action and not arrival.event.dry_run:
                record_days = HALF_LIVES_KEPT * arrival.policy.strikes.scale.half_life_days
                # A decision on a case's last day still renews the record.
                lifetimes[verdict.community] = self._store.retention + DAY * max(30, record_days)
            elif verdict.author is not None:
                lifetimes.setdefault(verdict.community, LIFETIME)
        for community, lifetime in lifetimes.items():
            register(self._transaction, community, lifetime)


def _piece(arrival: Arrival) -> Piece:
    event, alone = arrival.event, arrival.alone
    is_joinable = (
        alone.action in _JOINABLE
        and arrival.policy.context.split_seconds
        and not alone.speaks_of_self_harm
    )
    text, abuse = (event.text, abuse_in(alone)) if is_joinable else ("", 0)
    return Piece(arrival.identity, event.id, event.revision, event.channel, arrival.at, text, abuse)
