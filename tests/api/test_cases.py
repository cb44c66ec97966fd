import pytest

from tests.api.server import HARMLESS, INSULT, THREAT, Client, case_of


@pytest.fixture
def case(api, community):
    return case_of(api.game.say(INSULT, id="m-1", author="p-42", community=community))


def decisions(api, community):
    after, found = 0, []
    while (page := api.game.get("/v1/decisions", after=after, limit=1).json())["decisions"]:
        found, after = found + page["decisions"], page["next"]
    assert page["next"] == after
    return [each for each in found if each["community"] == community]


def test_an_appeal_is_overturned_and_the_game_hears_of_it(api, case, community):
    appeal = api.game.post(f"/v1/cases/{case}/appeal", {"player": "p-42", "note": "a joke"})
    (listed,) = api.moderator.get("/v1/cases", community=community).json()["cases"]
    decided = api.moderator.post(f"/v1/cases/{case}/overturn").json()

    assert appeal.json() == {"case": case, "status": "open"}
    assert (listed["id"], listed["text"], listed["appealed"]) == (case, INSULT, True)
    assert (decided["status"], decided["history"][-1]["by"]) == ("overturned", "night")
    appealed, overturned = decisions(api, community)
    assert (appealed["outcome"], overturned["outcome"]) == ("appealed", "overturned")
    assert ("restore", "m-1") in [(each["type"], each["message"]) for each in overturned["effects"]]
    assert INSULT not in api.game.get("/v1/decisions").text


def test_a_report_punishes_nobody_until_it_is_upheld(api, community):
    event = {"text": HARMLESS, "id": "m-2", "author": "p-7", "community": community}
    first, second = (
        api.game.post("/v1/reports", {"event": event, "reporter": who}).json() for who in ("a", 5)
    )
    assert first == second == {"case": first["case"], "status": "open"}
    assert not api.memory.players.record(community, "p-7").strikes

    ruling = {"label": "insult", "timeout_minutes": 5, "note": "sarcasm"}
    upheld = api.moderator.post(f"/v1/cases/{first['case']}/uphold", ruling).json()

    assert (upheld["label"], upheld["history"][-1]["note"]) == ("insult", "sarcasm")
    effects = {each["type"] for each in decisions(api, community)[-1]["effects"]}
    assert {"delete", "timeout"} <= effects


def test_a_step_that_a_case_cannot_take_is_a_conflict(api, case):
    def step(name, body=None):
        return api.moderator.post(f"/v1/cases/{case}/{name}", body).status_code

    assert step("appeal", {"player": "somebody else"}) == 409
    steps = "reopen", "uphold", "overturn", "reopen", "overturn"
    assert list(map(step, steps)) == [409, 200, 409, 200, 200]


def test_an_unknown_case_is_not_found(api):
    assert api.moderator.get("/v1/cases/nope").status_code == 404
    assert api.moderator.post("/v1/cases/nope/uphold").status_code == 404
    assert api.game.post("/v1/cases/nope/appeal", {"player": "p"}).status_code == 404


def test_cases_come_in_pages(api, community):
    made = [case_of(api.game.say(THREAT, author=n, community=community)) for n in range(3)]

    first, last = (
        api.moderator.get("/v1/cases", community=community, limit=2, offset=offset).json()
        for offset in (0, 2)
    )

    assert [each["id"] for each in first["cases"] + last["cases"]] == made
    assert (first["more"], last["more"]) == (True, False)
    assert not api.moderator.get("/v1/cases", community=community, status="kept").json()["cases"]


def test_erasure_keeps_to_its_community_and_refuses_a_misspelt_one(api, case, community):
    elsewhere = case_of(api.game.say(INSULT, author="p-42", community="elsewhere"))

    misspelt = api.game.post("/v1/erasures", {"player": "p-42", "comunity": community})
    erased = api.game.post("/v1/erasures", {"player": "p-42", "community": community})

    assert misspelt.status_code == 400
    assert erased.json() == {"communities": 1, "accounts": 1, "cases": 1}
    assert api.moderator.get(f"/v1/cases/{case}").status_code == 404
    assert api.moderator.get(f"/v1/cases/{elsewhere}").json()["status"] == "kept"


def test_erasing_a_moderators_namesake_needs_a_moderators_key(api, case, community):
    api.moderator.post(f"/v1/cases/{case}/uphold", {"note": "again"})
    namesake = {"player": "night", "community": community}

    assert api.game.post("/v1/erasures", namesake).status_code == 403
    assert api.memory.cases.get(case).history[-1].by == "night"
    assert api.moderator.post("/v1/erasures", namesake).status_code == 200
    assert api.memory.cases.get(case).history[-1].by is None


def test_a_game_servers_key_can_neither_read_nor_decide_cases(api, case):
    replies = [api.game.get("/v1/cases", status="all"), api.game.get(f"/v1/cases/{case}")]
    replies += [api.game.post(f"/v1/cases/{case}/{s}") for s in ("uphold", "overturn", "reopen")]

    assert [reply.status_code for reply in replies] == [403] * 5
    assert api.memory.cases.get(case).status == "kept"


@pytest.mark.parametrize("key", [None, "wrong", "é"])
def test_all_that_is_not_public_needs_a_key(api, key):
    paths = api.game.get("/openapi.json").json()["paths"]
    statuses = {
        path: Client(api.url, key).send(method, path)
        for path, operations in paths.items()
        for method in operations
    }

    open_to_all = {
        path
        for path, reply in statuses.items()
        if reply.status_code != 401 and "API key not valid" not in reply.text
    }
    # The parts of a batch need keys.
    assert open_to_all == {"/health", "/$discovery/rest", "/batch"}
