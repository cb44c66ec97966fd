"""The same hostile messages through each door. The bot's are in `bot/test_carriers.py`."""

import json
from types import SimpleNamespace

import pytest

from chatwarden import Event
from chatwarden.errors import EventError, InputError
from chatwarden.memory import temporary_memory
from chatwarden.worker.decoding import decode
from tests.api.server import serving

INSULT = "you are a useless idiot"
RUN_ON = "good game everyone that was really fun thanks for the help and well played " * 47
ABUSE = {
    "half an emoji": f"{INSULT} \ud83d",
    "a lone low surrogate": f"\udc00{INSULT}",
    "marks on each letter": "".join(each + "\u0316\u0301" * 500 for each in INSULT),
    "marks after it": INSULT + "\u0f73" * 24_000,
    "run-on padding": f"{RUN_ON}k y s",
    "padding on both sides": f"{RUN_ON}{INSULT} {RUN_ON}",
    "lines of padding": "have a lovely day my friends\n" * 121 + "k y s",
}
TOO_MUCH = {
    "long text": (lambda: json.dumps({"text": "a" * 25_001}), "25,000"),
    "40 MB": (lambda: f'{{"text": "{"a" * 40_000_000}"}}', "1,000,000"),
    "deep nesting": (lambda: '{"text": "gg", "a": ' + "[" * 400_000, "nested"),
    "long id": (lambda: json.dumps({"text": "gg", "author": "a" * 513}), "512"),
}


class RefusedError(Exception):
    pass


@pytest.fixture(scope="module")
def api(warden):
    with temporary_memory() as memory, serving(memory, warden) as running:
        yield running


@pytest.fixture(params=["scan", "worker", "http"])
def door(request, warden, run, write):
    """Takes an event as JSON, and gives its verdict."""

    def scan(event):
        result = run("scan", write("chat.jsonl", event), catch_exceptions=True)
        if isinstance(result.exception, InputError):
            raise RefusedError(result.stderr)
        return json.loads(result.stdout)

    def worker(event):
        record = SimpleNamespace(
            value=event.encode(), topic="t", partition=0, offset=0, timestamp=1
        )
        if not isinstance(decoded := decode(record, "chat"), Event):
            raise RefusedError(decoded.cause)
        return json.loads(warden.check_events([decoded])[0].to_json())

    def http(event):
        reply = request.getfixturevalue("api").game.send("POST", "/v1/events", data=event.encode())
        if not reply.ok:
            raise RefusedError(reply.json()["error"]["message"])
        return reply.json()

    return {"scan": scan, "worker": worker, "http": http}[request.param]


@pytest.mark.parametrize("text", ABUSE.values(), ids=ABUSE)
def test_abuse_is_caught(door, text):
    verdict = door(json.dumps({"text": text}))

    assert verdict["action"] in {"hide", "escalate"}
    assert verdict["spans"]
    assert all(0 <= span["start"] < span["end"] <= len(text) for span in verdict["spans"])


@pytest.mark.parametrize(("make", "cause"), TOO_MUCH.values(), ids=TOO_MUCH)
def test_what_is_past_a_limit_is_refused_with_its_cause(door, make, cause):
    with pytest.raises(RefusedError, match=cause):
        door(make())


def test_padding_and_marks_alone_are_harmless(warden):
    verdicts = warden.check_many([RUN_ON, "gg wp" + "\u0316\u0301" * 5000])

    assert [each.action for each in verdicts] == ["allow", "allow"]


def test_spans_find_the_abuse_in_run_on_padding(warden):
    text = ABUSE["padding on both sides"]

    assert "idiot" in [text[span.start : span.end] for span in warden.check(text).spans]


def test_the_library_refuses_an_id_that_no_verdict_could_carry():
    with pytest.raises(EventError, match="lone surrogate"):
        Event("gg", author="ann\ud83d")
