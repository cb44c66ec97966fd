"""Encodings and markup that a game or Discord hides from the reader."""

import html
import re
from collections.abc import Iterator
from urllib.parse import unquote

from .edits import Edit
from .spelling import read_word
from .vocabulary import RUDE

_ESCAPES = re.compile(r"(?:%[0-9a-fA-F]{2})+|&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|[a-z]{2,6});")

# Names are listed so that a word cannot hide as a tag's value.
_COLOUR = (
    r"""['"]?(?:\#?[0-9a-f]{3,8}|red|green|blue|yellow|orange|purple|white|black|gr[ae]y|cyan"""
    r"""|magenta|pink|brown|gold|aqua|lime)['"]?"""
)
_TAG = rf"/?(?:[biusc]|size|font|colou?r)|(?:font\ )?(?:colou?r|c)={_COLOUR}|size=\d{{1,3}}%?"
_CODES = re.compile(
    rf"""
      <(?:{_TAG}|\#[0-9a-f]{{6,8}})> | \[(?:{_TAG}|[0-9a-f]{{6}})\]    # rich text, BBCode
    | \{{\#?[0-9a-f]{{6}}\}} | &\#[0-9a-f]{{6}} | §[0-9a-fk-orx]       # SA-MP, Minecraft
    | (?<!\b[a-z])(?<!\d)&[0-9a-fk-or](?=\S) | &[0-9a-fk-or](?=[a-z&])  # but not "r&d"
    | (?<!\d)\^\d(?=[^\W\d]|\^) | (?<=[a-z]{{2}})\^\d(?!\d)            # Quake, but not "x^2"
    | \|c[0-9a-f]{{8}} | (?<=\w)\|r\b | ~[rgbypocmuwsh]~               # Warcraft, GTA
    | \x1b\[[0-9;]{{0,20}}m                                            # terminals
    | <(?:@[!&]?|\#)\d{{5,25}}> | <a?(?=:\w{{2,32}}:\d{{5,25}}>) | (?<=\w:)\d{{5,25}}>  # Discord
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CLOSING_TAG = re.compile(r"[\[<]/(\w)[\]>]")
_MASKED_LINK = re.compile(r"\[([^\[\]]*)\]\(<?(https?://[^()\s<>]{1,2000})>?\)")
_MARKDOWN = re.compile(r"\|\|([^|]*)\|\||~~|`+|__+")


def decode_escapes(text: str) -> Iterator[Edit]:
    """Percent-encoding and HTML entities."""
    for match in _ESCAPES.finditer(text):
        escape, start = match[0], match.start()
        if escape[0] == "&":
            yield Edit(start, match.end(), html.unescape(escape))
        elif not _is_percentage(text, match) and "\ufffd" not in (decoded := unquote(escape)):
            for character in decoded:
                end = start + 3 * len(character.encode())
                yield Edit(start, end, character)
                start = end


def _is_percentage(text: str, match: re.Match[str]) -> bool:
    return len(match[0]) == len("%50") and text[match.start() - 1 : match.start()].isdigit()


def drop_codes(text: str) -> Iterator[Edit]:
    """Colour codes, rich-text tags and Discord's numeric references."""
    closed = {tag.lower() for tag in _CLOSING_TAG.findall(text)}
    for match in _CODES.finditer(text):
        # Left open, "[i]" is a letter in brackets, as in "k[i]ll".
        if len(code := match[0]) != len("[i]") or code[0] not in "[<" or code[1].lower() in closed:
            yield Edit(*match.span(), "")


def unmask_links(text: str) -> Iterator[Edit]:
    """Keep a masked link's label, and its address only if that is where the abuse is."""
    for match in _MASKED_LINK.finditer(text):
        yield Edit(match.start(), match.start(1), "")
        if RUDE.isdisjoint(read_word(match[2]).split()):
            yield Edit(match.end(1), match.end(), "")
        else:
            yield Edit(match.end(1), match.start(2), " ")
            yield Edit(match.end(2), match.end(), " ")


def drop_markdown(text: str) -> Iterator[Edit]:
    """Spoilers, code and underlines. Stars also mask letters, so words deal with those."""
    for match in _MARKDOWN.finditer(text):
        if match[1] is not None:
            yield Edit(match.start(), match.start(1), "")
            yield Edit(match.end(1), match.end(), "")
        elif not (match[0][0] == "_" and _is_mask(text, match)):
            yield Edit(*match.span(), "")


def _is_mask(text: str, match: re.Match[str]) -> bool:
    """Tell "f__k" from "__word__": an underline comes in pairs."""
    return text.find("__") == match.start() and text.find("__", match.end()) < 0
