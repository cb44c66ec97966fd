"""Players' text, made unable to ping, format or overflow what the bot posts.

Discord renders nothing inside code, and only a backtick ends code. `escape_markdown` would not do:
it leaves mentions and links as they are.
"""

from collections.abc import Sequence

import regex

from chatwarden.discord_ids import APP, WEBHOOK
from chatwarden.verdicts import Span

from .addresses import snowflake

FIELD, DESCRIPTION = 1024, 4096

_MOST_LINES = 15
_LEAD_IN = 80
# Controls, lone surrogates, and what turns the direction of the text after it.
_UNSAFE = regex.compile(r"(?V1)[[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Zl}\p{Zp}]--[\n]]")
# Piles of accents reach over the lines around them.
_PILE = regex.compile(r"(\p{M}{4})\p{M}+")


def fit(text: str, limit: int) -> str:
    """Cut to a number of UTF-16 units, the stricter of the two ways to count."""
    units = text.encode("utf-16-le")
    if len(units) <= 2 * limit:
        return text
    return units[: 2 * (limit - 1)].decode("utf-16-le", "ignore") + "…"


def _inert(text: str) -> str:
    return _PILE.sub(r"\1", _UNSAFE.sub(" ", text)).replace("`", "ˋ")


def block(text: str, limit: int = FIELD) -> str:
    lines = _inert(text).split("\n", _MOST_LINES - 1)
    lines[-1] = lines[-1].replace("\n", " ⏎ ")
    body = fit("\n".join(lines), limit - len("```\n\n```"))
    return f"```\n{body}\n```"


def inline(text: str, limit: int = 100) -> str:
    return f"`{fit(' '.join(_inert(text).split()), limit - 2) or ' '}`"


def marked(text: str, spans: Sequence[Span], limit: int = FIELD) -> str:
    """A block with the spans »marked«. A long text starts near the heaviest one."""
    start = 0
    if spans and len(text) > limit // 2:
        heaviest = max(spans, key=lambda span: span.weight)
        start = heaviest.start - _LEAD_IN if heaviest.end > limit // 3 else 0
    pieces, place = ["…" if start > 0 else ""], max(start, 0)
    for span in sorted(spans, key=lambda span: span.start):
        if span.start >= place:
            pieces += [text[place : span.start], "»", text[span.start : span.end], "«"]
            place = span.end
    return block("".join([*pieces, text[place:]]).replace("« »", " "), limit)


def player(author: str | None, *, on_discord: bool = True) -> str:
    """Name an event's author. A game's ids may look like Discord's, and mean someone else."""
    if author is None:
        return "Unknown"
    if on_discord and (account := snowflake(author.removeprefix(APP))):
        return f"<@{account}>"
    if on_discord and author.startswith(WEBHOOK):
        return f"{inline(author.removeprefix(WEBHOOK))} (through a webhook)"
    return inline(author)
