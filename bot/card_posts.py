"""Keeps one card in the moderators' channel for each case that called them."""

import asyncio
from functools import partial
from itertools import islice

import discord

from chatwarden.memory import Case, Memory, Status

from . import buttons
from .cards import card_for
from .desk import Desk
from .lanes import Lanes
from .permissions import attempt
from .storing import find_case, note, patiently
from .timings import Timings

# Notes on a case: where its card is, and for which call it was posted.
_CARD = "discord_card"
_CALLS = {"opened", "appealed", "reopened", "upheld", "overturned"}
_MOST_IN_A_SWEEP = 25


class CardPosts:
    def __init__(
        self, client: discord.Client, memory: Memory, desk: Desk, timings: Timings
    ) -> None:
        self._client, self._memory, self._desk, self._timings = client, memory, desk, timings
        self.lanes = Lanes(self._refresh, pause=timings.between_card_edits)

    async def refresh(self, case: str) -> None:
        """Post, edit or remove the card to match the store. A sweep posts those left out here."""
        if not self.lanes.is_crowded:
            await self.lanes.submit(case, None)

    async def post_missing(self) -> None:
        """For cases opened while the bot or its channel was away, or by another door."""
        communities = await patiently(self._memory.communities.ids)
        settings = await patiently(self._memory.communities.get_many, communities)
        for community in filter(self._desk.channel_of, settings.values()):
            missing = await patiently(self._without_card, community.id)
            await asyncio.gather(*map(self.refresh, missing))

    async def remove(self, case: Case) -> None:
        if card := self._card_of(case):
            await attempt("remove a card", card.delete)

    def _without_card(self, community: str) -> list[str]:
        waiting = self._memory.cases.find(community, Status.OPEN)
        return [case.id for case in islice(filter(_needs_new_card, waiting), _MOST_IN_A_SWEEP)]

    def _card_of(self, case: Case) -> discord.PartialMessage | None:
        if not (place := case.notes.get(_CARD)):
            return None
        channel, message, _ = map(int, place.split("/"))
        return self._client.get_partial_messageable(channel).get_partial_message(message)

    async def _refresh(self, case_id: str, _: list[None]) -> None:
        case = await patiently(find_case, self._memory, case_id)
        if case and case.status is Status.OPEN and _CARD not in case.notes:
            await asyncio.sleep(self._timings.before_card)
            case = await patiently(find_case, self._memory, case_id)
        if not case:
            return
        async with self._desk.reporting(case.community):
            if _needs_new_card(case):
                await self._post(case)
            elif (card := self._card_of(case)) and case.raid and case.status is Status.KEPT:
                await self.remove(case)
                await note(self._memory, case.id, _CARD, "")
            elif card:
                embed = await patiently(card_for, self._memory, case)
                edit = partial(card.edit, embed=embed, view=buttons.for_card(case))
                await attempt("update a card", edit)

    async def _post(self, case: Case) -> None:
        """An appeal or a graver edit gets a new card, since nobody would notice an edited one."""
        posted = await self._desk.post(
            case.community,
            (case.id, case.created_at, _call_of(case)),
            [await patiently(card_for, self._memory, case)],
            view=buttons.for_card(case),
            silent=case.topic == "self_harm",
        )
        if not posted:
            return
        place = f"{posted.channel.id}/{posted.id}/{_call_of(case)}"
        if not await note(self._memory, case.id, _CARD, place):
            await attempt("remove a card", posted.delete)
        await self.remove(case)


def _call_of(case: Case) -> int:
    return sum(entry.did in _CALLS for entry in case.history)


def _needs_new_card(case: Case) -> bool:
    posted_for = case.notes.get(_CARD, "").rpartition("/")[2]
    return case.status is Status.OPEN and posted_for != str(_call_of(case))
