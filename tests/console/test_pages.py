import os
import signal
import subprocess
import sys

from chatwarden.clock import DAY
from chatwarden.memory import case_id, open_memory
from tests.console.browsing import KEY, click, press, sign_in, submit_key, texts
from tests.memory.conftest import INSULT, THREAT

MARKUP = "\"'></textarea><img src=x><b id=x>{{ 7*7 }}&amp;/?#"


def _search(page, wanted):
    page.keyboard.press("/")
    page.keyboard.type(wanted)
    press(page, "Enter")


def _try(page, text):
    page.get_by_label("Text").fill(text)
    click(page, "Check")


def test_an_empty_store_says_what_to_do(page):
    assert "--record" in page.locator(".empty").inner_text()
    press(page, "3")
    assert texts(page, ".empty h2") == ["Nothing to chart yet"]
    _search(page, "nobody")
    assert texts(page, ".empty h2") == ["No such player or case"]
    assert page.goto("/console/?case=0123").status == 404
    assert "may have expired" in page.get_by_role("alert").inner_text()
    assert page.goto("/console/?page=none").status == 400


def test_cases_that_an_earlier_release_left_are_sorted_in(chat, new_page, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("chatwarden.memory.case.place_of", lambda _: "")
        chat.threaten()
    assert chat.memory.overview.queue().cases == []

    page = sign_in(new_page())
    while page.get_by_text("still being sorted in").is_visible():
        page.reload()

    assert texts(page, ".list .said") == [THREAT]


def test_a_players_history_leaves_out_self_harm_and_offers_a_pardon(chat, page):
    chat.memory.players.link("eu-1", "ann", "ann-2")
    for account in "ann", "ann", "ann-2", "ann":
        chat.insult(account, 290, community="eu-1")
    chat.say("i want to kill myself", at=295, community="eu-1")
    chat.insult(community="us")

    _search(page, "ann")
    click(page, "eu-1", "link")

    assert texts(page, ".row .said") == 4 * [INSULT]
    strikes, points, timeout = texts(page, ".tiles dd")
    assert (strikes, points, timeout[:5]) == ("4", "12.0", "until")
    page.get_by_role("button", name="Pardon").click()
    click(page, "Clear the record")
    assert texts(page, ".tiles dd") == ["0", "0.0", "No"]
    assert {each.by for each in chat.memory.outbox.after(0)} == {"mod-1"}
    assert chat.announced() == ["lift_timeout"]


def test_the_charts_count_actions_classes_and_overturns(chat, page):
    insults = [case_id(chat.insult(f"p{n}", -DAY * (n + 1))) for n in range(5)]
    chat.threaten()
    chat.insult("old", -20 * DAY)
    chat.memory.cases.overturn(insults[0], "mod")
    for case in insults[1:4]:
        chat.memory.cases.uphold(case, "mod")

    press(page, "3")

    assert texts(page, "[aria-labelledby=classes] tr") == ["Insult 5", "Threat 1"]
    assert texts(page, "[aria-labelledby=overturned] tr") == ["Insult 25% 1 of 4"]
    bars = [each.bounding_box() for each in page.locator(".timeline .hide").all()]
    assert len({bar["x"] for bar in bars if bar["height"] > 50}) == 5
    click(page, "30 days", "link")
    assert texts(page, ".tiles dd") == ["7", "1", "4", "25%"]


def test_the_charts_go_back_to_a_log_that_lies_in_the_past(chat, page):
    chat.insult(at=-400 * DAY)

    press(page, "3")

    assert texts(page, "[aria-labelledby=classes] tr") == ["Insult 1"]


def test_trying_uses_the_communitys_rules_and_records_nothing(chat, page):
    chat.memory.communities.change("eu", lambda each: each.policy.update(blocked_terms=["zebra"]))
    press(page, "4")

    page.keyboard.type("a zebra")
    press(page, "Enter")
    assert texts(page, ".verdict h2") == ["Allow"]
    page.goto("/console/try?community=eu")
    _try(page, "a zebra")
    assert texts(page, ".verdict :is(h2, mark)") == ["Hide", "zebra"]
    page.get_by_label("Name", exact=True).check()
    _try(page, "zebra club")
    assert texts(page, ".verdict h2") == ["Block"]
    _try(page, "a" * 201)
    assert "limit" in page.get_by_role("alert").inner_text()

    assert list(chat.memory.cases.find()) == []


def test_players_text_stays_text_and_nothing_comes_from_elsewhere(chat, page, site):
    said = chat.say(f"{INSULT} {MARKUP}\u202e", MARKUP, community=MARKUP, channel=MARKUP)
    chat.memory.cases.appeal(case_id(said), MARKUP, note=MARKUP)
    chat.insult()
    asked, injected = [], []
    page.on("request", lambda request: asked.append(request.url))

    def look():
        injected.append(page.locator("#x, img[src=x]").count())

    page.reload()
    page.get_by_label("Community").select_option(MARKUP)
    click(page, "Switch")
    look()
    assert texts(page, ".case .said") == [f"{INSULT} {MARKUP}\\u202e", MARKUP]
    press(page, "p")
    look()
    assert texts(page, "h1 bdi") == [MARKUP, MARKUP]
    assert len(texts(page, ".row")) == 1
    press(page, "4")
    _try(page, MARKUP)
    look()
    assert page.get_by_label("Text").input_value() == MARKUP

    assert injected == [0, 0, 0]
    assert [url for url in asked if not url.startswith(f"{site}/console/")] == []


def test_a_store_that_is_down_is_said_so(new_page, serve, private_redis):
    redis, page = private_redis(), new_page()
    with open_memory(redis.url, key=KEY) as memory:
        page.goto(serve(memory=memory))
        submit_key(page, KEY)
        assert texts(page, ".moderator") == ["mod-1"]
        redis.kill()

        assert page.reload().status == 503
        assert "Check that it runs" in page.get_by_role("alert").inner_text()


def test_the_demo_opens_with_its_sample_and_leaves_the_store_alone(new_page, tmp_path):
    (folder := tmp_path / "demo").mkdir()
    command = [sys.executable, "-m", "chatwarden", "demo", "--web"]
    settings = os.environ | {"CHATWARDEN_STORE": str(folder / "store.db")}
    with subprocess.Popen(command, cwd=folder, env=settings, stdout=subprocess.PIPE) as demo:
        try:
            (page := new_page()).goto(demo.stdout.readline().decode().split()[-1])
            click(page, "Sign in")
            assert all(int(count) for count in texts(page, ".count"))
            press(page, "3")
            assert texts(page, "[aria-labelledby=overturned] tr")
        finally:
            demo.send_signal(signal.SIGINT)

    assert demo.returncode == 0
    assert list(folder.iterdir()) == []
