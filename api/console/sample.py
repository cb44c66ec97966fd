"""The demo's model-written chat, judged for real. The decisions in its past are drawn by lot."""

import random
import time
from contextlib import suppress
from itertools import count

from chatwarden.clock import DAY, to_datetime
from chatwarden.errors import CaseError
from chatwarden.events import Event, Kind
from chatwarden.memory import RecordingWarden, Status, case_id

MODERATOR = "demo"

_COMMUNITY = "eu-1"
_MINUTE = 60
_PAST_DAYS = 13
_INSULTS = (
    "you are a useless idiot",
    "uninstall, you absolute clown",
    "worst healer ever, you moron",
    "shut up, loser",
    "are you stupid? defend the gate",
)
_OVERTURNED = {"insult": 0.15, "name": 0.3, "threat": 0.05}
_RAID = "this server is trash and you are all losers"
_NAMES = ("Mod Squad", "Dumb Noob Slayers", "Butt Kickers", "Official Support Crew")


class _Script:
    def __init__(self, recording: RecordingWarden) -> None:
        self.recording = recording
        self.cases = recording.memory.cases
        self._ids = count(1)

    def event(self, text: str, player: int, ago: float, kind: Kind = "chat") -> Event:
        channel = f"match-{900 - ago // (30 * _MINUTE):.0f}" if kind == "chat" else None
        sent_at = to_datetime(time.time() - ago)
        return Event(
            text, f"m-{next(self._ids)}", kind, _COMMUNITY, channel, f"p-{player}", sent_at
        )

    def say(self, text: str, player: int, ago: float, kind: Kind = "chat") -> str:
        """Return the id of the case that it has or would get."""
        return case_id(*self.recording.check_events([self.event(text, player, ago, kind)]))


def record_sample(recording: RecordingWarden, texts: dict[Kind, list[str]]) -> None:
    script = _Script(recording)
    _record_past(script, texts)
    for number, text in enumerate(_INSULTS[1:3]):
        script.say(text, 42, (50 - 9 * number) * _MINUTE)
    script.say("i know where you live, i am going to hurt you", 42, 34 * _MINUTE)
    for kind, lines in texts.items():
        for number, text in enumerate(lines):
            script.say(text, 10 + number, (28 - number) * _MINUTE, kind)
    for number in range(6):
        script.say(f"{_RAID} {number}", 70 + number, 9 * _MINUTE - number)
    for number, name in enumerate(_NAMES):
        script.say(name, 80 + number, 6 * _MINUTE, "name")
    script.say("stop feeding, noob", 57, 2 * DAY)
    _record_appeal(script)
    taunt = script.event("nice one, maybe try the tutorial again", 61, 3 * _MINUTE)
    recording.report(taunt, "p-64", "They say this after every round.")


def _record_appeal(script: _Script) -> None:
    """Banter that the model or the policy lets pass leaves nothing to appeal."""
    for text in "you absolute idiot, that was brilliant", _INSULTS[0]:
        with suppress(CaseError):
            plea = "That is my brother, and he had just won the game."
            script.cases.appeal(script.say(text, 57, 5 * _MINUTE), "p-57", note=plea)
            return


def _record_past(script: _Script, texts: dict[Kind, list[str]]) -> None:
    lot = random.Random(0)
    lines: list[tuple[str, Kind]] = [(text, kind) for kind in texts for text in texts[kind]]
    lines += [(text, "chat") for text in 4 * _INSULTS]
    script.recording.check_events(
        script.event(text, lot.randrange(100, 400), (day - 0.9 * lot.random()) * DAY, kind)
        for day in range(_PAST_DAYS, 0, -1)
        for text, kind in lot.choices(lines, k=lot.randrange(25, 60))
    )
    for case in list(script.cases.find()):
        if case.status is Status.OPEN or lot.random() < 0.2:
            is_mistake = lot.random() < _OVERTURNED.get(case.topic, 0)
            decide = script.cases.overturn if is_mistake else script.cases.uphold
            decide(case.id, MODERATOR)
