import json

import pytest
from googleapiclient.errors import HttpError
from hypothesis import given, settings
from hypothesis import strategies as st

from chatwarden.api.perspective import swearing
from tests.api.server import GAME_KEY, HARMLESS, INSULT, THREAT, Client, comment

ANALYZE = "/v1alpha1/comments:analyze"
ALL = "TOXICITY", "SEVERE_TOXICITY", "INSULT", "IDENTITY_ATTACK", "THREAT", "PROFANITY"


@pytest.fixture(scope="module")
def google(api):
    with api.game.perspective() as client:
        yield client


@pytest.fixture(scope="module")
def analyze(google):
    return lambda body: google.comments().analyze(body=body).execute()


def summaries(reply):
    return {name: each["summaryScore"]["value"] for name, each in reply["attributeScores"].items()}


def error_of(call, *arguments):
    with pytest.raises(HttpError) as caught:
        call(*arguments)
    error = json.loads(caught.value.content)["error"]
    assert (caught.value.status_code, error["status"]) == (400, "INVALID_ARGUMENT")
    return error


def test_the_reply_has_perspectives_shape(analyze, warden):
    score = {"value": warden.check(INSULT).score, "type": "PROBABILITY"}
    ignored = {"doNotStore": False, "sessionId": "s", "context": {"entries": [{"text": "hi"}]}}

    assert analyze(comment(INSULT, clientToken="t1", **ignored)) == {
        "attributeScores": {
            "TOXICITY": {
                "summaryScore": score,
                "spanScores": [{"begin": 0, "end": len(INSULT), "score": score}],
            }
        },
        "languages": ["en"],
        "detectedLanguages": ["en"],
        "clientToken": "t1",
    }


@pytest.mark.parametrize(
    ("text", "high"),
    [
        (HARMLESS, set()),
        (INSULT, {"TOXICITY", "INSULT"}),
        (THREAT, {"TOXICITY", "SEVERE_TOXICITY", "THREAT"}),
    ],
)
def test_each_attribute_follows_its_classes_and_nothing_is_recorded(api, analyze, text, high):
    scores = summaries(analyze(comment(text, *ALL)))

    assert set(scores) == set(ALL)
    assert {name for name, value in scores.items() if value > 0.5} == high
    assert api.memory.communities.ids() == []


@pytest.mark.parametrize("text", ["f*cking great shot", "wtf", "Scheiße!", "ну ты сука", "enculé"])
def test_profanity_is_any_swearing(analyze, text):
    assert summaries(analyze(comment(text, "PROFANITY"))) == {"PROFANITY": 1}


@pytest.mark.parametrize("text", ["Scunthorpe assassin class", "kill the useless tank", "çok sık"])
def test_profanity_is_nothing_else(analyze, text):
    assert summaries(analyze(comment(text, "PROFANITY"))) == {"PROFANITY": 0}


def test_every_listed_swear_word_survives_the_normaliser():
    assert [
        word for word in (*swearing._WORDS, *swearing._STEMS) if not swearing.swears(word)
    ] == []


@pytest.mark.parametrize("padding", ["", "Well played. " * 200], ids=["short", "long"])
def test_spans_are_sentences_in_utf16_units(analyze, padding):
    text = f"{padding}Good game 😀😀! You are a useless idiot."
    body = comment(text, spanAnnotations=True)
    *_, kind, rude = analyze(body)["attributeScores"]["TOXICITY"]["spanScores"]

    units = text.encode("utf-16-le")[2 * rude["begin"] : 2 * rude["end"]]
    assert units.decode("utf-16-le") == "You are a useless idiot."
    assert kind["score"]["value"] < 0.5 < rude["score"]["value"]


@settings(max_examples=60)
@given(st.text(st.sampled_from(list("aZя İß😀。.!?\"'«»()\n\r…1\u200b\x00")), min_size=1))
def test_spans_lie_in_order_within_any_text(analyze, text):
    spans = analyze(comment(text, spanAnnotations=True))["attributeScores"]["TOXICITY"]
    edges = [edge for span in spans["spanScores"] for edge in (span["begin"], span["end"])]

    assert edges == sorted(edges)
    assert edges[-1] <= len(text.encode("utf-16-le")) // 2


def test_a_score_under_its_threshold_is_left_out(analyze):
    wanted = {name: {"scoreThreshold": 0.5} for name in ("INSULT", "THREAT")}

    assert set(summaries(analyze(comment(INSULT, requestedAttributes=wanted)))) == {"INSULT"}


def test_what_cannot_be_scored_is_refused_or_dropped_and_never_invented(analyze):
    body = comment(INSULT, "FLIRTATION", "INSULT_EXPERIMENTAL")

    message = error_of(analyze, body)["message"]
    assert message.startswith("Unknown requested attribute: FLIRTATION")
    assert all(name in message for name in ALL)
    dropped = analyze(body | {"dropUnsupportedAttributes": True})
    assert set(summaries(dropped)) == {"INSULT_EXPERIMENTAL"}


def test_only_a_language_that_the_caller_names_is_refused(analyze):
    (detail,) = error_of(analyze, comment("こんにちは", languages=["ja"]))["details"]
    german = analyze(comment("Das war ein wirklich gutes Spiel", languages=["pt-BR"]))

    assert detail["errorType"] == "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"
    assert detail["languageNotSupportedByAttributeError"] == {
        "attribute": "TOXICITY",
        "requestedLanguages": ["ja"],
    }
    assert analyze(comment("こんにちは", languages=[]))["languages"] == ["ja"]
    assert (german["languages"], german["detectedLanguages"]) == (["pt-BR"], ["de"])


@pytest.mark.parametrize(
    ("body", "kind", "start"),
    [
        (comment(""), "COMMENT_EMPTY", "Comment must be non-empty."),
        ({}, "COMMENT_EMPTY", "Comment must be non-empty."),
        (comment("я" * 10_241), "COMMENT_TOO_LONG", "Comment text was too many bytes."),
        ({"comment": {"text": "gg"}}, "NO_REQUESTED_ATTRIBUTES", "Missing requested_attributes"),
        (comment("gg", comment={"text": "gg", "type": "HTML"}), "INVALID_REQUEST", "Invalid"),
    ],
)
def test_errors_are_perspectives(analyze, body, kind, start):
    error = error_of(analyze, body)

    assert error["details"][0]["errorType"] == kind
    assert error["message"].startswith(start)


def test_loose_bodies_that_real_clients_send_are_read(api):
    body = """{comment: {text: "gg. wp"}, languages: "en", span_annotations: "true", context: null,
        client_token: 't',
        requested_attributes: {THREAT: null, INSULT: {score_threshold: "0.9"}}}"""
    headers = {"X-Goog-Api-Key": GAME_KEY}

    reply = Client(api.url, None).send("POST", ANALYZE, data=body, headers=headers).json()

    assert (set(reply["attributeScores"]), reply["clientToken"]) == ({"THREAT"}, "t")
    assert len(reply["attributeScores"]["THREAT"]["spanScores"]) == 2


@pytest.mark.parametrize("body", [b"{comment", b"\xff", b"[" * 1000], ids=len)
def test_what_is_no_json_is_refused(api, body):
    reply = api.game.send("POST", ANALYZE, data=body, params={"key": GAME_KEY})

    assert reply.json()["error"]["message"].startswith("Invalid JSON payload received.")


def test_a_suggestion_is_checked_and_acknowledged(google):
    def suggest(**fields):
        body = {"comment": {"text": "gg"}, "clientToken": "t", **fields}
        return google.comments().suggestscore(body=body).execute()

    assert suggest(attributeScores={"INSULT": {"summaryScore": {"value": 1}}}) == {
        "clientToken": "t"
    }
    assert "attribute_scores" in error_of(suggest)["message"]


def run_batch(client, bodies):
    replies = {}
    batch = client.new_batch_http_request(lambda name, *outcome: replies.update({name: outcome}))
    for name, body in bodies.items():
        batch.add(client.comments().analyze(body=body), request_id=name)
    batch.execute()
    return replies


def test_each_part_of_a_batch_gets_its_own_answer(google, analyze):
    folded = "a long id, " * 12
    bodies = {"rude": comment(INSULT), folded: comment("привет", clientToken="é"), "bad": {}}

    replies = run_batch(google, bodies)

    assert replies["rude"] == (analyze(bodies["rude"]), None)
    assert replies[folded] == (analyze(bodies[folded]), None)
    assert replies["bad"][1].reason == "Comment must be non-empty."


def test_a_wrong_key_fails_alone_and_in_a_batch(api):
    with Client(api.url, "wrong").perspective() as client:
        alone = error_of(client.comments().analyze(body=comment("gg")).execute)
        in_batch = error_of(run_batch, client, {"one": comment("gg")})

    assert alone["message"].startswith("API key not valid.")
    assert in_batch == alone


def send_batch(api, body):
    headers = {"Content-Type": "multipart/mixed; boundary=b"}
    return api.game.send("POST", f"/batch?key={GAME_KEY}", data=body, headers=headers)


def test_a_batch_lends_its_key_to_perspectives_paths_alone(api):
    part = "--b\r\nContent-ID: <x>\r\n\r\nPOST {} HTTP/1.1\r\n\r\n" + "{}\r\n"
    paths = ANALYZE, "/batch", f"{ANALYZE}?key=wrong"
    parts = (part.format(path, json.dumps(comment("gg"))) for path in paths)

    reply = send_batch(api, "".join(parts) + "--b--")

    statuses = [line for line in reply.text.splitlines() if line.startswith("HTTP/")]
    assert statuses == ["HTTP/1.1 200 OK", *["HTTP/1.1 400 Bad Request"] * 2]


@pytest.mark.parametrize(
    "body", ["", "--b\n\nPOST /x\n\n", "--b\n\n\n--b--", "--b\n" * 1001 + "--b--"], ids=len
)
def test_a_malformed_batch_is_refused(api, body):
    assert send_batch(api, body).json()["error"]["code"] == 400


def test_discovery_points_at_the_address_that_the_caller_used(api):
    headers = {"Host": "moderation.test", "X-Forwarded-Proto": "https"}

    document = api.game.send("GET", "/$discovery/rest", headers=headers).json()

    assert document["rootUrl"] == "https://moderation.test/"
