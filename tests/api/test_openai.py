import openai
import pytest
from msgspec.structs import replace
from openai.types import ModerationCreateResponse

from chatwarden.api.moderations import moderation_of
from chatwarden.verdicts import Signal
from tests.api.server import HARMLESS, INSULT, THREAT, Client

NOT_ASSESSED = {
    "hate/threatening",
    "illicit",
    "illicit/violent",
    "self-harm/instructions",
    "sexual",
    "sexual/minors",
    "violence/graphic",
}


@pytest.fixture(scope="module")
def moderate(api):
    with api.game.openai() as client:
        yield lambda given, **options: client.moderations.create(input=given, **options)


def flags(result):
    return {name for name, is_set in result.categories.to_dict().items() if is_set}


def test_each_string_gets_its_result_and_nothing_is_recorded(api, moderate, warden):
    reply = moderate([HARMLESS, INSULT, THREAT, "i want to kill myself"], model="omni-moderation")

    assert reply.id.startswith("modr-")
    assert reply.model == warden.check("").model
    assert [each.flagged for each in reply.results] == [False, True, True, True]
    assert list(map(flags, reply.results)) == [
        set(),
        {"harassment"},
        {"harassment", "harassment/threatening", "violence"},
        {"self-harm", "self-harm/intent"},
    ]
    assert api.memory.communities.ids() == []


def test_the_reply_fits_openais_own_model_and_says_what_was_not_assessed(api):
    reply = api.game.post("/v1/moderations", {"input": INSULT}).json()

    ModerationCreateResponse.model_validate(reply, strict=True)
    (result,) = reply["results"]
    types = result["category_applied_input_types"]
    assert len(types) == len(result["categories"]) == len(result["category_scores"]) == 13
    assert {name for name in types if not types[name]} == NOT_ASSESSED
    assert {result["category_scores"][name] for name in NOT_ASSESSED} == {0}


def test_text_parts_get_one_result(moderate):
    (result,) = moderate([{"type": "text", "text": text} for text in ("hello", INSULT)]).results

    assert result.flagged


def test_a_blocked_term_counts_as_harassment(under):
    result = moderation_of(under('blocked_terms = ["gold"]').check("buy gold"))

    assert result.flagged
    assert result.categories["harassment"]


def test_a_violence_signal_counts_when_a_verdict_has_one(warden):
    result = moderation_of(
        replace(warden.check(HARMLESS), signals={"violence": Signal("yes", 0.8)})
    )

    assert (result.flagged, result.categories["violence"]) == (True, True)
    assert result.category_scores["violence"] == 0.8


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([{"type": "image_url", "image_url": {"url": "data:image/png;base64,"}}], "Images"),
        ([], "empty"),
        (["gg", {"type": "text", "text": "gg"}], "mixed"),
        (5, "input"),
        (["gg"] * 1001, "1,000"),
        (["a" * 25_001], "25,000"),
    ],
)
def test_bad_input_raises_the_clients_own_error(moderate, given, cause):
    with pytest.raises(openai.BadRequestError, match=cause) as caught:
        moderate(given)

    assert caught.value.type == "invalid_request_error"


def test_a_wrong_key_raises_the_clients_own_error(api):
    with Client(api.url, "wrong").openai() as client, pytest.raises(openai.AuthenticationError):
        client.moderations.create(input=HARMLESS)
