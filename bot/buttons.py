"""Buttons and forms. Each names its step and its case, so that it outlives a restart."""

import re
from collections.abc import Iterable
from enum import StrEnum

import discord

from chatwarden.discord_ids import SOURCE
from chatwarden.memory import Case
from chatwarden.memory.wording import describe_choices

from .addresses import snowflake


class Step(StrEnum):
    UPHOLD = "uphold"
    OVERTURN = "overturn"
    REPOST = "repost"
    TIME_OUT = "timeout"
    REOPEN = "reopen"
    APPEAL = "appeal"


TIMEOUT_MINUTES = 60
_CUSTOM_ID = re.compile(f"chatwarden:({'|'.join(Step)}):([0-9a-f]+)")
_STYLES = {Step.UPHOLD: discord.ButtonStyle.primary, Step.TIME_OUT: discord.ButtonStyle.danger}


def _custom_id(step: Step, case: str) -> str:
    return f"chatwarden:{step}:{case}"


def parse(custom_id: object) -> tuple[Step, str] | None:
    match = _CUSTOM_ID.fullmatch(str(custom_id))
    return (Step(match[1]), match[2]) if match else None


def view_of(buttons: Iterable[tuple[str, Step, str]]) -> discord.ui.View:
    """Each button is a label, a step and a case."""
    view = discord.ui.View(timeout=None)
    for label, step, case in buttons:
        style = _STYLES.get(step, discord.ButtonStyle.secondary)
        view.add_item(discord.ui.Button(label=label, style=style, custom_id=_custom_id(step, case)))
    # discord.py would keep a running view in memory for ever.
    view.stop()
    return view


def for_card(case: Case) -> discord.ui.View:
    return view_of((label, step, case.id) for label, step in _choices(case).items())


def _choices(case: Case) -> dict[str, Step]:
    if case.is_decided:
        return {"Reopen": Step.REOPEN}
    choices = dict(zip(describe_choices(case), (Step.UPHOLD, Step.OVERTURN), strict=True))
    if case.topic == "self_harm" or case.kind == "name":
        return choices
    if case.hidden:
        choices["Overturn and repost"] = Step.REPOST
    has_account = snowflake(case.author) if case.source == SOURCE else case.author
    if not case.shadow and (has_account or case.topic == "raid"):
        choices["Time out 1 hour"] = Step.TIME_OUT
    return choices


def appeal_form(case: str) -> discord.ui.Modal:
    form = discord.ui.Modal(title="Appeal", custom_id=_custom_id(Step.APPEAL, case))
    reason: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        style=discord.TextStyle.paragraph, custom_id="reason", required=False, max_length=500
    )
    form.add_item(discord.ui.Label(text="What should the moderators know?", component=reason))
    form.stop()
    return form
