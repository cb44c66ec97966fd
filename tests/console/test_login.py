from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from chatwarden.api.console.guesses import MOST_GUESSES
from chatwarden.memory import case_id
from tests.api.server import GAME_KEY
from tests.console.browsing import KEY, OTHER_KEY, click, press, submit_key, texts


@pytest.fixture
def other_site(tmp_path):
    """Another port of this host, to which a browser's SameSite rule does not apply."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.05,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def _is_login(page):
    return page.get_by_label("Your moderator key").is_visible()


def test_nothing_is_shown_or_done_without_a_session(chat, new_page):
    case, ask = case_id(chat.threaten()), new_page().request
    as_game = {"headers": {"Authorization": f"Bearer {GAME_KEY}"}, "max_redirects": 0}

    answers = [
        *(ask.get(f"/console/{path}", **as_game) for path in ("", "charts", "try", "search")),
        ask.get("/console/player?id=ann", **as_game),
        *(
            ask.post(f"/console/{path}", **as_game)
            for path in (f"cases/{case}/overturn", "pardon?id=ann&home=default", "try", "logout")
        ),
    ]

    assert {each.headers["location"].partition("?")[0] for each in answers} == {"/console/login"}
    assert chat.memory.outbox.after(0) == []


def test_only_a_moderators_key_signs_in_and_a_link_survives_it(chat, new_page, site):
    case, page = case_id(chat.insult()), new_page()
    page.goto(f"/console/?case={case}")

    for key in GAME_KEY, "wröng":
        assert submit_key(page, key).status == 403
    headers = submit_key(page, OTHER_KEY).headers

    assert texts(page, ".moderator, .case .id") == ["mod-2", case]
    assert page.evaluate("document.cookie") == ""
    assert headers["cache-control"] == "no-store"
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]


def test_signing_in_never_leads_to_another_site(new_page, site, other_site):
    (page := new_page()).goto(f"/console/login?then={other_site}/console/")

    submit_key(page, KEY)

    assert page.url == f"{site}/console/"


def test_wrong_keys_lock_the_login_but_not_those_who_are_signed_in(page, new_page):
    (guesser := new_page()).goto("/")
    for number in range(MOST_GUESSES):
        # A right key in between buys no more guesses.
        assert guesser.request.post("/console/login", form={"key": KEY}).ok
        assert guesser.request.post("/console/login", form={"key": number}).status == 403

    assert submit_key(guesser, KEY).status == 429
    assert "Wait 5 minutes" in guesser.get_by_role("alert").inner_text()
    page.reload()
    assert not _is_login(page)


def test_a_session_outlives_a_restart_but_not_its_key_or_signing_out(page, serve, site):
    page.goto(serve())
    assert not _is_login(page)
    page.goto(serve(f"mod-1:{OTHER_KEY}"))
    assert _is_login(page)

    page.goto(site)
    cookies = page.context.cookies()
    click(page, "Sign out")
    page.context.add_cookies(cookies)
    page.goto(site)
    assert _is_login(page)


def test_a_decision_after_the_session_has_ended_says_that_it_was_not_made(chat, page):
    chat.threaten()
    page.reload()
    page.context.clear_cookies()

    press(page, "u")

    assert "nothing was done" in page.get_by_role("alert").inner_text()


def test_another_sites_form_neither_decides_nor_signs_in(chat, page, site, other_site, write):
    case = case_id(chat.threaten())
    token = page.locator("[name=token]").first.input_value()
    write(
        "index.html",
        f"""<form method=post><input name=token value={token}><input name=key value={OTHER_KEY}>
        <button formaction={site}/console/cases/{case}/overturn>Decide</button>
        <button formaction={site}/console/login>Enter</button></form>""",
    )

    for button in "Decide", "Enter":
        page.goto(other_site)
        assert click(page, button).status == 403

    assert chat.memory.cases.get(case).status == "open"


def test_a_form_needs_its_sessions_token_and_origin(chat, page, site, other_site):
    address = f"/console/cases/{case_id(chat.threaten())}/overturn"
    token = page.locator("[name=token]").first.input_value()

    def status(token, origin):
        return page.request.post(address, form={"token": token}, headers={"Origin": origin}).status

    assert [status(each, site) for each in ("", token[::-1], "é")] == [403, 403, 403]
    assert status(token, other_site) == 403
    assert status(token, site) == 200
