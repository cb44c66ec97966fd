"""In shadow mode, what the bot would have done that calls for no card."""

import discord

from chatwarden.memory import Case
from chatwarden.verdicts import Verdict

from . import cards, quoting
from .desk import Desk
from .lanes import Lanes
from .timings import Timings

_MOST_SHOWN = 5
_WOULD = {"warn": "warn", "hide": "hide", "escalate": "hide", "block": "replace a name"}


class ShadowReports:
    def __init__(self, desk: Desk, timings: Timings) -> None:
        self._desk = desk
        self.lanes = Lanes(self._post, pause=timings.between_shadow_reports)

    async def report(self, verdict: Verdict, case: Case) -> None:
        if verdict.action in _WOULD and not self.lanes.is_crowded:
            await self.lanes.submit(case.community, (verdict, case))

    async def _post(self, community: str, found: list[tuple[Verdict, Case]]) -> None:
        embeds = [_describe(*each) for each in found[:_MOST_SHOWN]]
        more = len(found) - len(embeds)
        content = f"Shadow mode: these, and {more:,} more." if more else None
        verdict, case = found[0]
        key = "shadow", case.id, verdict.revision
        await self._desk.post(community, key, embeds, content=content, silent=True)


def _describe(verdict: Verdict, case: Case) -> discord.Embed:
    quote = cards.quote(case.latest, 400) if case.latest else ""
    reasons = quoting.block("\n".join(verdict.reasons), 300)
    embed = discord.Embed(
        title=f"Shadow mode: would {_WOULD[verdict.action]}",
        description=f"{cards.author_of(case)}, {cards.place_of(case)}\n{quote}{reasons}",
    )
    return embed.set_footer(text=f"Case {case.id}")
