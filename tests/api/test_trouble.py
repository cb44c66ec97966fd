"""Sharing batches, overload, and parts that are down."""

import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest
from googleapiclient.errors import HttpError
from structlog.testing import capture_logs

from chatwarden import Warden
from chatwarden.api import health, limits
from chatwarden.memory import open_memory
from tests.api.server import HARMLESS, INSULT, comment


class HeldWarden:
    """The real one, but "hold" waits for `release`, and "crash …" meets a bug."""

    def __init__(self, warden):
        self._warden = warden
        self.batches = []
        self.holding, self.release = threading.Event(), threading.Event()

    def __getattr__(self, name):
        return getattr(self._warden, name)

    def check_under(self, events, policy_of):
        self.batches.append(texts := [event.text for event in events])
        if "hold" in texts:
            self.holding.set()
            assert self.release.wait(60)
        for text in texts:
            if text.startswith("crash"):
                raise ValueError(text)
        return self._warden.check_under(events, policy_of)


@pytest.fixture
def held(warden):
    return HeldWarden(warden)


@pytest.fixture
def api(start_api, held):
    return start_api(held)


@pytest.fixture
def queue_up(api, held):
    """Sends messages while the scorer is busy. Returns a function that lets it go on."""

    def waiting():
        return api.service.metrics.registry.get_sample_value("chatwarden_api_waiting")

    def send(*texts):
        sent = [pool.submit(api.game.post, "/v1/events", {"text": "hold"})]
        assert held.holding.wait(60)
        sent += [pool.submit(api.game.post, "/v1/events", {"text": text}) for text in texts]
        while waiting() < len(sent) and not any(each.done() for each in sent):
            time.sleep(0.005)

        def finish():
            held.release.set()
            return [each.result() for each in sent[1:]]

        return finish

    with ThreadPoolExecutor(16) as pool:
        yield send
        held.release.set()


def test_concurrent_requests_share_a_batch_and_each_gets_its_own_verdict(queue_up, held):
    replies = queue_up(*[HARMLESS, INSULT] * 5)()

    assert [reply.json()["action"] for reply in replies] == ["allow", "hide"] * 5
    assert list(map(len, held.batches)) == [1, 10]


@pytest.mark.parametrize(("limit", "value"), [("MOST_WAITING", 3), ("MOST_CHARACTERS_WAITING", 14)])
def test_a_full_queue_refuses_at_once_and_recovers(api, queue_up, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    finish = queue_up(HARMLESS, HARMLESS)

    refused = api.game.post("/v1/events", {"text": HARMLESS})

    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    assert api.game.get("/health").status_code == 200
    assert [reply.status_code for reply in finish()] == [200, 200]
    assert api.game.say(HARMLESS)["action"] == "allow"


def test_the_vendors_clients_know_an_overload(api, monkeypatch):
    monkeypatch.setattr(limits, "MOST_WAITING", 0)

    assert vendors_errors(api) == ((429, "RESOURCE_EXHAUSTED"), openai.RateLimitError)


def test_requests_for_the_store_are_bounded_too(api, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CALLS_WAITING", 1)
    with ThreadPoolExecutor() as pool:
        report = {"event": {"text": "hold"}, "reporter": "p"}
        pool.submit(api.game.post, "/v1/reports", report)
        (held := api.service.recording.warden).holding.wait(60)
        refused = api.game.get("/v1/decisions")
        held.release.set()

    assert (refused.status_code, api.game.get("/v1/decisions").status_code) == (429, 200)


def test_a_request_that_waited_too_long_is_not_judged(api, held, monkeypatch):
    monkeypatch.setattr(limits, "LONGEST_WAIT_SECONDS", -1)

    assert api.game.post("/v1/events", {"text": INSULT}).status_code == 503
    assert held.batches == []


def test_live_chat_does_not_wait_behind_a_large_batch(api, held):
    with ThreadPoolExecutor() as pool:
        pool.submit(api.game.post, "/v1/batch", {"events": [{"text": "hold"}] * 100})
        held.holding.wait(60)
        verdict = api.game.say(HARMLESS)
        held.release.set()

    assert verdict["action"] == "allow"


def test_a_bug_fails_one_request_and_logs_none_of_its_text(queue_up):
    with capture_logs() as logs:
        replies = queue_up(HARMLESS, "crash with-a-secret", INSULT)()

    assert [reply.status_code for reply in replies] == [200, 500, 200]
    assert [entry["error"] for entry in logs] == ["ValueError"]
    assert "with-a-secret" not in str(logs) + replies[1].text


def vendors_errors(api):
    with api.game.perspective() as client, pytest.raises(HttpError) as google:
        client.comments().analyze(body=comment(HARMLESS)).execute()
    with api.game.openai() as client, pytest.raises(openai.APIStatusError) as theirs:
        client.moderations.create(input=HARMLESS)
    status = next(
        s for s in ("UNAVAILABLE", "RESOURCE_EXHAUSTED") if s in str(google.value.content)
    )
    return (google.value.status_code, status), theirs.type


def test_a_scorer_that_is_down_is_an_error_at_every_door(start_api):
    with socket.socket() as silent:
        # Bound, so that the port is ours, but it takes no connection.
        silent.bind(("127.0.0.1", 0))
        api = start_api(Warden("standard", triton=f"127.0.0.1:{silent.getsockname()[1]}"))

        reply, state = api.game.post("/v1/events", {"text": HARMLESS}), api.game.get("/health")

        assert (reply.status_code, reply.json()["error"]["code"]) == (503, "scorer_unavailable")
        assert vendors_errors(api) == ((503, "UNAVAILABLE"), openai.InternalServerError)
        assert (state.status_code, state.json()) == (503, {"scorer": "down", "store": "ok"})


def test_a_store_that_is_down_stops_only_what_needs_it(
    start_api, warden, private_redis, monkeypatch
):
    monkeypatch.setattr(health, "_FRESH_SECONDS", 0)
    redis = private_redis()
    api = start_api(warden, open_memory(redis.url, key="a key for this test"))

    redis.kill()
    reply = api.game.post("/v1/events", {"text": HARMLESS})
    assert (reply.status_code, reply.json()["error"]["code"]) == (503, "store_unavailable")
    assert api.game.get("/health").json() == {"scorer": "ok", "store": "down"}
    assert api.game.post("/v1/moderations", {"input": HARMLESS}).status_code == 200

    redis.start()
    assert api.game.say(INSULT)["action"] == "hide"
    assert api.game.get("/health").status_code == 200


def test_metrics_count_verdicts_and_hold_no_ids(api):
    api.game.say(INSULT, author="p-42")
    api.moderator.get("/v1/cases/p-42")

    metrics = api.game.get("/metrics").text

    assert 'chatwarden_api_verdicts_total{action="hide",kind="chat"} 1.0' in metrics
    assert 'request_seconds_count{route="/v1/cases/{case}",status="404"} 1.0' in metrics
    assert "p-42" not in metrics
