"""What the buttons do. A decision goes to the store, and its effects come back by the outbox."""

import asyncio
from functools import partial
from typing import Any

import discord

from chatwarden.discord_ids import SOURCE
from chatwarden.memory import Case
from chatwarden.memory.wording import describe_step

from . import buttons
from .answers import MODERATOR, Interaction, admit, answer, case_for, think
from .buttons import Step
from .errors import RefusedError
from .members import find_member
from .permissions import TO_TIME_OUT, lacking, outranks, require_over

_ALSO_DONE = {
    Step.REPOST: "Overturned. It no longer counts against the player, and it is being put back.",
    Step.TIME_OUT: "Upheld, with a timeout.",
}


async def handle(interaction: Interaction) -> None:
    data: dict[str, Any] = dict(interaction.data or {})
    if not (pressed := buttons.parse(data.get("custom_id"))):
        return
    step, case_id = pressed
    if step is not Step.APPEAL:
        await _decide(interaction, step, case_id)
    elif interaction.type is discord.InteractionType.modal_submit:
        await _appeal(interaction, case_id, data["components"][0]["component"].get("value") or "")
    else:
        await interaction.response.send_modal(buttons.appeal_form(case_id))
    interaction.client.decisions.look_now()


async def _appeal(interaction: Interaction, case_id: str, plea: str) -> None:
    await think(interaction)
    appeal = interaction.client.memory.cases.appeal
    await asyncio.to_thread(appeal, case_id, str(interaction.user.id), note=plea)
    await answer(interaction, "Your appeal has gone to the moderators.")


async def _decide(interaction: Interaction, step: Step, case_id: str) -> None:
    moderator = await admit(interaction, MODERATOR)
    case, cases = await case_for(interaction, case_id), interaction.client.memory.cases
    is_own = case.source == SOURCE and case.author == str(moderator.id)
    if is_own and not interaction.permissions.administrator:
        raise RefusedError("This case is about you. Leave it to another moderator.")
    if step is Step.TIME_OUT:
        await _check_timeout(interaction, moderator, case)
    decide = {
        Step.UPHOLD: partial(cases.uphold),
        Step.TIME_OUT: partial(cases.uphold, timeout_minutes=buttons.TIMEOUT_MINUTES),
        Step.OVERTURN: partial(cases.overturn, restore=False),
        Step.REPOST: partial(cases.overturn, restore=True),
        Step.REOPEN: partial(cases.reopen),
    }[step]
    case = await asyncio.to_thread(decide, case.id, str(moderator.id))
    await answer(interaction, _outcome(case, step))


async def _check_timeout(interaction: Interaction, moderator: discord.Member, case: Case) -> None:
    """The bot's permissions must not let a moderator do what their own would not."""
    granted = interaction.permissions
    if not granted.administrator and (missing := lacking(granted, TO_TIME_OUT)):
        raise RefusedError(f"A timeout needs the permission {missing}.")
    if case.source == SOURCE and (player := await find_member(moderator.guild, case.author)):
        if not outranks(moderator, player):
            raise RefusedError("You cannot time out a member whose role is as high as yours.")
        require_over(player, TO_TIME_OUT, "time out")


def _outcome(case: Case, step: Step) -> str:
    has_effects = case.kind == "chat" and case.topic != "self_harm" and not case.shadow
    return _ALSO_DONE[step] if has_effects and step in _ALSO_DONE else describe_step(case)
