import pytest

from chatwarden.memory import case_id
from tests.api.server import GAME_KEY
from tests.console.browsing import OTHER_KEY, click, press, sign_in, texts
from tests.memory.conftest import INSULT, THREAT


def _shown(page):
    return page.locator(".case .id").inner_text()


def _report(chat, count):
    return [chat.recording.report(chat.event(f"gg {n}", f"p{n}"), "cy").id for n in range(count)]


def test_the_queue_is_worst_first_with_the_offending_words_marked(chat, page):
    chat.say("Admin Sam", "bob", kind="name")
    chat.memory.cases.appeal(case_id(chat.say(f"😀😀 {INSULT}")), "ann", note="a quote")
    chat.threaten("cy")

    page.reload()

    assert texts(page, ".list .said") == [THREAT, f"😀😀 {INSULT}", "Admin Sam"]
    assert texts(page, ".list .tabs a") == ["All 3", "Chat 1", "Names 1", "Appeals 1"]
    click(page, "Appeals", "link")
    assert {"idiot"} <= set(texts(page, ".evidence mark")) <= set(INSULT.split())
    assert texts(page, ".history q") == ["a quote"]


def test_keys_decide_and_each_decision_reaches_the_game_under_the_moderators_name(chat, page):
    first, second = (case_id(chat.threaten(player)) for player in ("ann", "bob"))
    name = case_id(chat.say("Admin Sam", "cy", kind="name"))
    page.reload()

    press(page, "j")
    page.keyboard.press("n")
    page.keyboard.type("our joke")
    page.keyboard.press("Escape")
    press(page, "o")
    assert _shown(page) == name
    press(page, "u")
    assert "The name is refused." in page.get_by_role("status").inner_text()
    page.get_by_label("timeout").select_option("1 hour")
    page.get_by_label("class").select_option("Hate")
    click(page, "Uphold")

    feed = page.request.get("/v1/decisions", headers={"Authorization": f"Bearer {GAME_KEY}"})
    announced = [
        (each["case"], [effect["type"] for effect in each["effects"]])
        for each in feed.json()["decisions"]
    ]
    assert {each.by for each in chat.memory.outbox.take("discord")} == {"mod-1"}
    assert announced == [
        (second, ["restore", "notify"]),
        (name, ["reject_name", "notify"]),
        (first, ["timeout", "notify"]),
    ]
    assert chat.memory.cases.get(second).history[-1].note == "our joke"
    assert chat.memory.cases.get(first).label == "hate"
    assert texts(page, ".empty h2") == ["All clear"]


def test_a_slip_of_the_finger_can_be_undone(chat, page):
    case = case_id(chat.threaten())
    page.reload()

    for key in "uzr":
        press(page, key)
    page.get_by_label("If overturned").select_option("Leave it hidden")
    click(page, "Overturn")

    steps = [entry.did for entry in chat.memory.cases.get(case).history]
    assert steps == ["opened", "upheld", "reopened", "overturned"]
    assert "restore" not in chat.announced()
    assert chat.strikes() == []


def test_a_held_key_decides_one_case_and_shortcuts_can_be_turned_off(chat, page):
    cases = _report(chat, 3)
    page.reload()

    with page.expect_navigation():
        page.keyboard.down("u")
    page.keyboard.down("u")
    page.keyboard.up("u")
    page.keyboard.press("?")
    page.get_by_label("Turn them off").check()
    page.keyboard.press("u")
    page.keyboard.press("Escape")
    click(page, "Overturn")

    statuses = [chat.memory.cases.get(case).status for case in cases]
    assert statuses == ["upheld", "overturned", "open"]


def test_the_second_of_two_moderators_is_told_who_was_first(chat, page, new_page):
    case = case_id(chat.threaten())
    page.reload()
    press(sign_in(new_page(), OTHER_KEY), "o")

    page.get_by_label("Note").fill("my reasons")
    click(page, "Uphold")

    assert "already overturned by mod-2" in page.get_by_role("alert").inner_text()
    assert page.get_by_label("Note").input_value() == "my reasons"
    assert chat.memory.cases.get(case).status == "overturned"


def test_a_text_that_was_edited_meanwhile_is_not_decided_unseen(chat, page):
    case = case_id(chat.threaten(id="m"))
    page.reload()
    chat.say("k y s", id="m", revision=1)

    press(page, "o")

    assert "changed while you were reading" in page.get_by_role("alert").inner_text()
    assert texts(page, ".case .said") == ["k y s", THREAT]
    assert chat.memory.cases.get(case).status == "open"


def test_keys_cross_pages_and_an_emptied_page_gives_way(chat, page):
    cases = _report(chat, 26)
    page.goto(f"/console/?case={cases[24]}")

    press(page, "j")
    assert _shown(page) == cases[25]
    press(page, "k")
    assert _shown(page) == cases[24]
    press(page, "j")
    press(page, "o")

    assert len(texts(page, ".list .row")) == 25


def test_a_raid_is_decided_at_once_in_its_own_community(chat, page):
    chat.threaten(community="other")
    for number in range(5):
        chat.insult(f"p{number}", community="eu")
    page.reload()

    page.get_by_label("Community").select_option("eu")
    click(page, "Switch")
    assert "5 messages in this raid" in texts(page, ".case h3")
    click(page, "Overturn")

    assert chat.announced().count("restore") == 5
    assert texts(page, ".empty h2") == ["All clear"]


def test_what_was_hidden_automatically_can_be_overturned(chat, page):
    chat.insult()

    press(page, "2")
    press(page, "o")
    click(page, "Decided", "link")

    assert chat.announced() == ["restore", "notify"]
    assert texts(page, ".list .tag") == ["Overturned"]


@pytest.mark.parametrize("scripts", [True, False])
def test_it_works_on_a_phone_with_or_without_scripts(chat, new_page, scripts):
    chat.say(f"{THREAT} {'a' * 300}", "p" * 200, community="c" * 200)
    chat.say("Admin Sam", kind="name")
    screen = {"width": 360, "height": 640}
    page = sign_in(new_page(viewport=screen, is_mobile=True, java_script_enabled=scripts))

    assert not page.locator(".case").is_visible()
    click(page, "Threat", "link")
    assert not page.locator(".list").is_visible()
    button = page.get_by_role("button", name="Uphold").bounding_box()
    assert button["y"] + button["height"] <= screen["height"]
    case = _shown(page)
    click(page, "Uphold")
    assert texts(page, ".evidence .said") == ["Admin Sam"]

    for path in "", f"?case={case}", "charts", "try", f"search?q={'p' * 200}":
        page.goto(f"/console/{path}")
        assert page.evaluate("document.documentElement.scrollWidth") == screen["width"], path


def test_a_concern_says_that_the_strike_before_it_stands(chat, page):
    chat.insult(id="m")
    chat.say("i want to kill myself", id="m", revision=1)
    page.reload()
    assert "leaves that strike alone" in texts(page, ".case .notice")[-1]

    click(page, "Mark as handled")

    assert "does not take back" in texts(page, ".notice.done")[0]
    assert len(chat.strikes()) == 1
