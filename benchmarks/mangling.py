"""The fuzzer's inputs: disguised text, and sound files with damage done to them."""

import json
import re
from random import Random

from chatwarden.events import LONGEST_TEXT

_TEXT_PARTS = [
    *"abfiksuyI013@$*_|.!?%&^<>[]()#'`~-\n\t\0   ",
    *"\u200b\u200d\u202e\u202c\u0301\u0316\u0f73\ufe0f\u20e3\u3164\u2028\x85\xa0\udc00\ud83d",
    *"𝐚🇰🇾🇸іİßﷺﬁⓜｍᴍ🅿😀你ก½",
    *("||", "__", "%66", "%20", "%CC%81", "&amp;", "&#0;", "&#55357;", "§c", "^1", "<b>", "</b>"),
    *("[x](https://a.b)", "https://", "k y s", "kys", "fuck", "you ", "idi ot", "h1tler", "admin"),
]
_FILE_PARTS = [
    *(bytes([byte]) for byte in b'",;\t|\n\r[]{}:\\ \0\xff\xc3-.=0'),
    *(b'""', b"\xef\xbb\xbf", b"\\ud83d", b"\\udc00", b"\\u0000", b"text", b"messages"),
]
_VALUES = [
    *(b"null", b"true", b"[]", b"{}", b'""', b"-1", b"1e999", b"nan", b"9" * 5000, b"20260231"),
    *(b"0001-01-01T00:00:00+23:59", b"9999-12-31 23:59:59-23:59", b"01/02/03", b"1:2 +9999"),
    *(b"[" * depth + b"]" * depth for depth in range(940, 1000, 3)),
]
_VALUE = re.compile(rb'"[^"\n]*"|[\w:.+/ -]+')

_EVENT = {"id": "1", "kind": "chat", "author": "a", "sent_at": "2026-01-31T18:05:00Z", "text": "é"}
_MESSAGE = {
    "id": "3",
    "timestamp": "2026-01-31T19:05:00.123+01:00",
    "content": "gg 😀",
    "author": {"id": "4", "name": "ann", "discriminator": "0000", "isBot": True},
    "embeds": [{"title": "a", "fields": [{"name": "b", "value": "c"}], "footer": {"text": "d"}}],
}
_EXPORT = {"guild": {"id": "1"}, "channel": {"id": "2"}, "messages": [_MESSAGE] * 2}
FILES = [
    ("a.txt", "gg wp\n\ncafé\n".encode()),
    ("a.csv", b'Log\nid,player,time,text,label\n1,a,31/01/2026 18:05,"a,\n""b""",1\n2,b,46053,c,0'),
    ("a.tsv", b'Date\tTime\tUser\tMessage\n31 Jan 2026\t6:05 PM UTC+1\ta\t"hi\n1.2.26\t1:02\tb\tx'),
    ("a.jsonl", f"{json.dumps(_EVENT | {'label': 1, 'revision': 2})}\n".encode() * 2),
    ("a.json", json.dumps([_EVENT] * 2).encode()),
    ("a.json", json.dumps(_EXPORT).encode()),
    ("a.json", json.dumps(_EXPORT, indent=1).encode()),
]
POLICY = b"""preset = "strict"
blocked_terms = ["gold"]
reserved_names = ["Sam"]
self_harm = 0.5
[thresholds.insult]
warn = 0.5
hide = "never"
[channels.kids]
allowed_terms = ["noob"]
exempt = false
"""


def mangled_text(chance: Random) -> str:
    parts = chance.choices(_TEXT_PARTS, k=chance.randint(1, 16))
    if chance.random() < 0.3:
        parts.insert(chance.randrange(len(parts)), chr(chance.randrange(0x1FFFF)))
    if chance.random() < 0.01:
        # Slow paths show only in long runs.
        start = chance.randrange(len(parts))
        parts[start : start + 2] *= chance.choice([40, 400, 12_000])
    return "".join(parts)[: LONGEST_TEXT["chat"]]


def mangled_file(chance: Random, content: bytes) -> bytes:
    for _ in range(chance.randint(1, 3)):
        start = chance.randint(0, len(content))
        end, new = start + chance.choice([0, 0, 1, 5, 500]), chance.choice([b"", *_FILE_PARTS])
        if chance.random() < 0.5 and (value := _VALUE.search(content, start)):
            (start, end), new = value.span(), chance.choice(_VALUES)
        content = content[:start] + new + content[end:]
    return content
