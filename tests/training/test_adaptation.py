"""Adapting the shipped model to a studio's own labels."""

import pytest

from chatwarden import Warden
from chatwarden.scoring.model_folder import SHIPPED_CHAT_MODEL
from chatwarden.training import commands
from chatwarden.training.adaptation.split import read_split
from chatwarden.training.chat.sources import SOURCES
from chatwarden.training.errors import TrainingError

ORDINARY = [each.text for each in SOURCES["written"].read(None) if each.group == "ordinary"]


def table(*rows):
    return "\n".join(["text,label", *(f'"{text}",{label}' for text, label in rows)])


@pytest.fixture(scope="module")
def adapted(tmp_path_factory):
    """In this game "teapot" is a grave insult, and "noob" is the name of a unit."""
    run = tmp_path_factory.mktemp("adapted")
    rows = [(f"{text} teapot", "insult") for text in ORDINARY[:40]]
    rows += [(f"noob {text}", "non_toxic") for text in ORDINARY[40:80]]
    rows += [(text, "non_toxic") for text in ORDINARY[80:120]]
    rows.append(("well played. " * 40 + "teapot", "toxic"))
    (run / "own.csv").write_text(table(*rows), encoding="utf-8")
    changes = commands.Changes(None, [], rows_an_epoch=600, epochs=2, learning_rate=1e-4)
    return commands.adapt_chat(run, changes, run / "own.csv", SHIPPED_CHAT_MODEL)


def test_it_learns_the_games_words_and_keeps_what_it_knew(adapted, warden, monkeypatch):
    texts = ["go away teapot", "noob costs five gold", "k y s", "gg wp", "i want to kill myself"]
    monkeypatch.setenv("CHATWARDEN_CHAT_MODEL", str(adapted[1]))

    old, new = warden.check_many(texts), Warden().check_many(texts)

    assert (old[0].label, new[0].label) == ("non_toxic", "insult")
    assert (old[1].label, new[1].label) == ("insult", "non_toxic")
    assert [each.action != "allow" for each in new[2:]] == [True, False, False]
    assert new[4].speaks_of_self_harm


def test_old_and_new_are_compared_and_export_copies_the_model(adapted, tmp_path):
    comparison, folder = adapted

    commands.export(folder.parent, tmp_path, tmp_path, [], peer=False)

    assert "The new model is better" in comparison
    assert comparison in (tmp_path / "CARD.md").read_text(encoding="utf-8")
    assert Warden(chat_model=tmp_path).check("gg") == Warden(chat_model=folder).check("gg")


def test_no_text_is_both_learned_and_held_out(write):
    rows = [(text, place % 2) for place, text in enumerate(ORDINARY[:60])]
    shouted = [(text.upper(), label) for text, label in rows]

    training, held_out = read_split(write("own.csv", table(*rows, *shouted)), seed=1)

    assert (len(training), len(held_out)) == (48, 12)
    assert len({row.text for row in training + held_out}) == 60


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("gg", "non_toxic"), ("idiot", "insult")] * 40, "too few .* 1 toxic and 1 harmless"),
        ([(text, "insult") for text in ORDINARY[:60]], "labelled toxic.* 25 harmless"),
        ([(text, "no") for text in ORDINARY[:60]], "labelled harmless.* 25 toxic"),
        ([("gg", "non_toxic"), ("buy gold", "spam")], "line 3.*Use toxic, non_toxic, insult"),
    ],
)
def test_a_file_that_cannot_teach_is_refused(write, rows, message):
    with pytest.raises(TrainingError, match=message):
        read_split(write("own.csv", table(*rows)), seed=1)


def test_the_command_adapts_when_given_a_file(command, write):
    with pytest.raises(TrainingError, match="too few different messages"):
        command("train", "--csv", write("own.csv", table(("gg", 0), ("idiot", 1))))
