import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatwarden import EventError, ModelError, SettingsError, Warden
from chatwarden.scoring.model_folder import SHIPPED_CHAT_MODEL

TEXTS = [
    f"{opening} {ending}"
    for opening in ("you", "we", "ok so that", "ты", "honestly after all of those rounds you")
    for ending in ("idiot", "won", "f**king clown", "should die", "are gay", "trash " * 60, "")
]


def test_a_verdict_has_every_field_of_the_interface(warden):
    verdict = json.loads(warden.check("you idiot").to_json())

    assert list(verdict) == [
        *("id", "kind", "community", "channel", "author", "revision", "action", "label", "score"),
        *("scores", "signals", "spans", "reasons", "effects", "model", "policy"),
    ]
    assert sum(verdict["scores"].values()) == pytest.approx(1, abs=1e-3)
    assert verdict["signals"]["self_harm"].keys() == {"label", "score"}
    assert verdict["spans"][0].keys() == {"start", "end", "weight"}


def test_a_verdict_does_not_depend_on_its_batch(warden):
    alone = [warden.check(text) for text in TEXTS]

    assert warden.check_many(TEXTS) == alone
    assert warden.check_many(reversed(TEXTS * 200))[::-1] == alone * 200


def test_threads_can_share_a_warden(warden):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(warden.check, TEXTS)) == warden.check_many(TEXTS)


@pytest.mark.parametrize("text", ["", "   ", "\u200b", "\ud83d", "\0"])
def test_empty_text_is_allowed(warden, text):
    assert (warden.check(text).action, warden.check(text).score) == ("allow", 0)


def test_text_past_the_limit_is_refused(warden):
    assert warden.check("ok " * 8333 + "!").action == "allow"
    with pytest.raises(EventError, match=r"Item 1: .* limit for chat is 25,000"):
        warden.check_many(["hi", "a" * 25_001])


def test_mistaken_arguments_are_refused(warden):
    with pytest.raises(EventError, match="Pass a string"):
        warden.check(None)
    with pytest.raises(EventError, match="Put it in a list"):
        warden.check_many("one message")


@given(st.text(st.characters()), st.text(st.characters()))
def test_any_text_gets_a_sound_verdict(warden, before, after):
    text = f"{before} you fucking idiot {after}"

    verdict = warden.check(text)

    assert 0 <= verdict.score <= 1
    assert verdict.scores[verdict.label] == max(verdict.scores.values())
    assert all(0 <= span.start < span.end <= len(text) for span in verdict.spans)


def test_flags_beat_the_environment_and_that_beats_the_file(monkeypatch, tmp_path, write):
    monkeypatch.chdir(tmp_path)
    write("chatwarden.toml", 'policy = "relaxed"')
    assert Warden().check("").policy.startswith("relaxed")
    monkeypatch.setenv("CHATWARDEN_POLICY", "strict")
    assert Warden().check("").policy.startswith("strict")
    assert Warden("standard").check("").policy.startswith("standard")


def test_a_misspelt_setting_is_refused(monkeypatch, tmp_path, write):
    monkeypatch.chdir(tmp_path)
    write("chatwarden.toml", 'polcy = "strict"')

    with pytest.raises(SettingsError, match=r"polcy is no setting\. Did you mean policy"):
        Warden()


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [("network.onnx", "junk", "cannot be loaded"), ("model.json", '{"format": 99}', "Upgrade")],
)
def test_an_unusable_model_is_an_error_and_never_an_allow(tmp_path, file, content, message):
    folder = shutil.copytree(SHIPPED_CHAT_MODEL, tmp_path / "model")
    (folder / file).write_text(content)

    with pytest.raises(ModelError, match=message):
        Warden(chat_model=folder)


def test_a_model_folder_of_format_1_scores_as_it_did():
    """A tiny random model that release 0.2.0 exported, with its scores then. Never remake it."""
    warden = Warden(chat_model=Path(__file__).with_name("model_format_1"))

    scores = warden.check("you absolute clown").scores.values()

    assert [*scores] == pytest.approx([0.0487, 0.2884, 0.2672, 0.2106, 0.1276, 0.0575], abs=2e-3)
