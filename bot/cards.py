"""What moderators read. The limits on a card's parts add up to less than Discord's 6,000."""

import time
from collections.abc import Sequence

import discord

from chatwarden.discord_ids import SOURCE
from chatwarden.memory import Case, Memory, Status
from chatwarden.memory.case import Entry, Evidence
from chatwarden.memory.record import Record
from chatwarden.memory.wording import describe_state, describe_topic
from chatwarden.verdicts import Span

from . import quoting
from .addresses import MessageAddress, TitleAddress, locate, snowflake

# Notes on a case: the bot was not allowed to hide its message, or could not offer support.
STILL_VISIBLE, UNREACHED = "discord_still_visible", "discord_unreached"

_RED, _AMBER, _BLUE, _GREY = 0xDA373C, 0xF0B232, 0x5865F2, 0x80848E
_LAST_ENTRIES = 4


def card_for(memory: Memory, case: Case) -> discord.Embed:
    """It reads the store."""
    card = discord.Embed(title=title_of(case), colour=_colour(case), timestamp=case.created_at)
    card.set_footer(text=f"Case {case.id}")
    if case.latest:
        card.description = quote(case.latest, 2000)
    if case.topic == "raid":
        card.add_field(name="Raid", value=_raid(memory.cases.members(case)), inline=False)
    else:
        card.add_field(name="Player", value=author_of(case))
        card.add_field(name="State", value=_state(case))
    card.add_field(name="Where", value=place_of(case))
    if case.latest and case.latest.verdict.reasons:
        reasons = quoting.block("\n".join(case.latest.verdict.reasons), 700)
        card.add_field(name="Reasons", value=reasons, inline=False)
    if case.is_concern_with_strike and case.punished and case.punished is not case.latest:
        card.add_field(
            name="Punished before the edit", value=quote(case.punished, 700), inline=False
        )
    if case.author is not None and case.topic != "self_harm":
        record = memory.players.record(case.community, case.author)
        card.add_field(name="Record", value=describe_record(record), inline=False)
    if steps := [_entry(case, entry) for entry in case.history if entry.by]:
        card.add_field(name="History", value="\n".join(steps[-_LAST_ENTRIES:]), inline=False)
    if plea := next((entry.note for entry in reversed(case.history) if entry.note), None):
        card.add_field(name="Latest note", value=quoting.block(plea, 600), inline=False)
    return card


def title_of(case: Case) -> str:
    title = "Appeal: " * case.appealed + describe_topic(case.topic)
    remarks = [str(case.status)] * case.is_decided + ["shadow mode"] * case.shadow
    return f"{title} ({', '.join(remarks)})" if remarks else title


def _colour(case: Case) -> int:
    if case.status is not Status.OPEN:
        return _GREY
    if case.topic == "self_harm":
        return _BLUE
    return _RED if case.urgent else _AMBER


def quote(evidence: Evidence, limit: int) -> str:
    """The pieces of a split message get a line each."""
    text, spans = "", list[Span]()
    for message in evidence.messages:
        spans += [Span(len(text) + s.start, len(text) + s.end, s.weight) for s in message.spans]
        text += message.text + "\n"
    return quoting.marked(text.rstrip(), spans, limit)


def author_of(case: Case) -> str:
    return quoting.player(case.author, on_discord=case.source == SOURCE)


def place_of(case: Case) -> str:
    if case.source != SOURCE:
        return f"In the game: {quoting.inline(' '.join([case.community, case.channel or '']))}"
    address = locate(case.latest.verdict.id, case.latest.verdict.channel) if case.latest else None
    if isinstance(address, MessageAddress):
        link = f"https://discord.com/channels/{case.community}/{address.channel}/{address.message}"
        return f"<#{address.channel}>, [at this place]({link})"
    if isinstance(address, TitleAddress):
        return f"The title of <#{address.thread}>"
    return "Their name on this server" if address else "This server"


def _state(case: Case) -> str:
    if UNREACHED in case.notes and not case.shadow:
        return "I could not DM them. Please reach out yourself"
    if case.notes.get(STILL_VISIBLE) and case.kind == "chat" and not case.shadow:
        return "Still visible: I could not hide it"
    return describe_state(case)


def _raid(members: Sequence[Case]) -> str:
    authors = list(dict.fromkeys(map(author_of, members)))
    named = ", ".join(authors[:6]) + (", …" if len(authors) > 6 else "")
    return f"{len(members):,} messages from {len(authors):,} accounts: {named}"


def _entry(case: Case, entry: Entry) -> str:
    # The command line and the console name people in their own ways.
    is_game_player = case.source != SOURCE and entry.did in ("appealed", "reported")
    person = quoting.player(entry.by, on_discord=not is_game_player and bool(snowflake(entry.by)))
    return f"{entry.did.capitalize()} by {person} {discord.utils.format_dt(entry.at, 'R')}"


def describe_record(record: Record) -> str:
    standing = record.standing(time.time())
    parts = [f"Strikes: {standing.strikes}. Points: {standing.points:.1f}."]
    if standing.shadow_strikes:
        parts.append(f"In shadow mode: {standing.shadow_strikes} more, which do not count.")
    if standing.timed_out_until:
        parts.append(f"Timeout ends <t:{standing.timed_out_until.timestamp():.0f}:R>.")
    return " ".join(parts)
