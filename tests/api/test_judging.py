import json

import pytest

from chatwarden.api import limits
from tests.api.server import HARMLESS, INSULT, THREAT, case_of


def effects(verdict):
    return [effect["type"] for effect in verdict["effects"]]


@pytest.mark.parametrize("text", [HARMLESS, INSULT, THREAT, "", "😀 ты идиот"])
def test_a_stateless_verdict_is_the_librarys(api, warden, text):
    reply = api.game.post("/v1/events", {"text": text}, stateless="true")

    assert reply.json() == json.loads(warden.check(text).to_json())


def test_strikes_add_up_and_a_retry_strikes_once(api, community):
    def insult(number):
        return api.game.say(INSULT, id=number, author=42, community=community)

    first = insult(1)
    assert [insult(1) for _ in range(4)] == [first] * 4
    assert (first["action"], first["id"], first["author"]) == ("hide", "1", "42")
    assert ["timeout" in effects(insult(number)) for number in (2, 3, 4)] == [False, False, True]


def test_a_communitys_rules_apply_unless_the_request_is_stateless(api, community):
    api.memory.communities.change(community, lambda it: it.policy.update(blocked_terms=["gold"]))
    event = {"text": "buy gold", "community": community}

    assert api.game.post("/v1/events", event).json()["action"] == "hide"
    assert api.game.post("/v1/events", event, stateless="true").json()["action"] == "allow"


@pytest.mark.parametrize(("fields", "query"), [({"dry_run": True}, {}), ({}, {"stateless": "1"})])
def test_trying_a_message_leaves_no_case(api, community, fields, query):
    event = {"text": THREAT, "author": "p", "community": community, **fields}

    assert api.game.post("/v1/events", event, **query).json()["action"] == "escalate"
    assert not list(api.memory.cases.find(community))


def test_half_an_emoji_gets_nothing_past(api, community):
    verdict = api.game.say(f"{INSULT} 😀 \\ud83d \ud83d", community=community)

    assert verdict["action"] == "hide"
    assert api.memory.cases.get(case_of(verdict)).text == f"{INSULT} 😀 \\ud83d \ufffd"


def test_names_are_judged_as_names(api):
    good, bad = (api.game.post("/v1/names", {"text": t}).json() for t in ("Owls", "Fuck You All"))

    assert (good["kind"], good["action"], bad["action"]) == ("name", "allow", "block")


def test_a_batch_keeps_its_order_and_joins_a_split_message(api, community):
    split = [{"text": letter, "author": "p", "community": community} for letter in "kys"]
    events = [{"text": "Owls", "kind": "name"}, *split, *[{"text": HARMLESS}] * 996]
    events = [event | {"id": str(number)} for number, event in enumerate(events)]

    verdicts = api.game.post("/v1/batch", {"events": events}).json()["verdicts"]

    assert [each["id"] for each in verdicts] == [each["id"] for each in events]
    assert verdicts[0]["kind"] == "name"
    assert effects(verdicts[3]).count("delete") == 3
    assert api.game.post("/v1/batch", {"events": []}).json() == {"verdicts": []}


def test_a_batch_with_a_bad_event_names_it_and_records_nothing(api, community):
    events = [{"text": THREAT, "community": community}, {"text": 5}]

    reply = api.game.post("/v1/batch", {"events": events})

    assert reply.status_code == 400
    assert "events[1]" in reply.json()["error"]["message"]
    assert not list(api.memory.cases.find(community))


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/v1/events", b"", "`text`"),
        ("/v1/events", b"gg", "JSON"),
        ("/v1/events", b"[]", "object"),
        ("/v1/events", b'{"text": "\xff"}', "UTF-8"),
        ("/v1/events", b'{"a": ' + b"[" * 100_000, "nested"),
        ("/v1/events", b'{"text": "gg", "kind": "voice"}', "chat or name"),
        ("/v1/events", b'{"text": "gg", "author": "%b"}' % (b"a" * 513), "512"),
        ("/v1/events", b'{"text": "%b"}' % (b"a" * 25_001), "25,000"),
        ("/v1/events?stateles=true", b'{"text": "gg"}', "stateles"),
        ("/v1/names", b'{"text": "%b"}' % (b"a" * 201), "200"),
        ("/v1/batch", b'{"events": [%b{}]}' % (b"{}," * 1000), "1,000"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line_with_its_cause(api, path, body, cause):
    reply = api.game.send("POST", path, data=body)

    assert (reply.status_code, reply.json()["error"]["code"]) == (400, "invalid_request")
    assert cause in reply.json()["error"]["message"]


@pytest.mark.parametrize("wrap", [bytes, lambda body: iter([body])], ids=["sized", "chunked"])
def test_the_limit_on_a_body_is_exact(api, wrap):
    largest = b'{"text": "gg"}'.ljust(limits.LARGEST_BODY)

    assert api.game.send("POST", "/v1/events", data=wrap(largest)).status_code == 200
    refused = api.game.send("POST", "/v1/events", data=wrap(largest + b" "))
    assert refused.status_code == 413
    assert "1,000,000 bytes" in refused.json()["error"]["message"]


def test_a_wrong_path_or_method_gets_the_usual_form_of_error(api):
    path, method = api.game.post("/v1/event"), api.game.get("/v1/events")

    assert (path.status_code, method.status_code, method.headers["Allow"]) == (404, 405, "POST")
    assert path.json()["error"]["code"] == method.json()["error"]["code"] == "not_found"
