"""The paper's preset, on tiny random models of DeBERTa-v3 and of both Detoxify architectures."""

from itertools import pairwise

import detoxify
import msgspec
import numpy as np
import pytest

from chatwarden import Warden
from chatwarden.labels import Label
from chatwarden.scoring.blend import to_probabilities
from chatwarden.scoring.chat import ChatScorer
from chatwarden.training import commands
from chatwarden.training.chat.detoxify import Detoxify
from chatwarden.training.chat.examples import Example
from chatwarden.training.chat.fitting import predict
from chatwarden.training.chat.stored_network import load_network
from chatwarden.training.chat.taga import Design
from chatwarden.training.errors import TrainingError
from chatwarden.training.paper.ablation import PICTURE, ablate, phase_recipes
from chatwarden.training.paper.recipe import PaperRecipe
from chatwarden.training.paper.train import as_rows
from chatwarden.training.run_folder import RunFolder

TEXTS = ["gg", "stfu you stupid idiot", "push left now, they are all in the city", "f**k h1tler"]


@pytest.fixture(scope="module")
def settings(tiny_deberta, tiny_unbiased, tiny_teacher):
    guides = tiny_unbiased, tiny_teacher
    return {"encoder": tiny_deberta, "guides": guides, "learning_rate": 3e-3, "epochs": 1}


@pytest.fixture(scope="module")
def run(settings, small_data, tmp_path_factory):
    run = tmp_path_factory.mktemp("paper")
    changes = commands.Changes(None, [], **settings)
    commands.train_chat(run, changes, "paper", None, small_data, run / "cache")
    return run


@pytest.fixture(scope="module")
def exported(run, small_data):
    commands.export(run, run / "model", small_data, [], peer=False)
    return run / "model"


def test_the_features_are_the_packages_scores_and_a_missing_one_is_zero(
    tiny_unbiased, tiny_teacher
):
    scores = detoxify.Detoxify(checkpoint=tiny_unbiased).predict(TEXTS)
    names = "toxicity", "threat", "insult", "identity_attack", "severe_toxicity", "obscene"
    expected = np.array([scores[name] for name in (*names, "sexual_explicit")]).T

    assert Detoxify(tiny_unbiased).scores(TEXTS) == pytest.approx(expected, abs=1e-5)
    assert Detoxify(tiny_teacher).scores(TEXTS).any(axis=0).tolist() == [True] * 6 + [False]


def test_preprocessing_has_the_papers_three_steps():
    example = Example("H1tler says f**k, KYS!", frozenset({Label.THREAT}))

    (row,) = as_rows([example], PaperRecipe(design=Design.PLAIN), [])

    assert row.text == "hitler says fuck, kill yourself!"


def test_the_engine_gives_the_scores_that_training_does(run, exported, settings, monkeypatch):
    monkeypatch.setattr("chatwarden.training.hardware.has_fast_bfloat16", lambda _: False)
    model, tokenizer, _ = load_network(RunFolder(run), Design.GUIDED)
    guides = [Detoxify(name).scores for name in settings["guides"]]
    rows = as_rows([Example(text, frozenset()) for text in TEXTS], PaperRecipe(), guides)
    unguided = [msgspec.structs.replace(row, features=None, attributions=None) for row in rows]

    served = [[*each.scores.values()] for each in Warden(chat_model=exported).check_many(TEXTS)]

    def in_torch(rows):
        return pytest.approx(to_probabilities(predict(model, tokenizer, rows))[:, :-1], abs=2e-4)

    assert any(row.attributions.any() for row in rows)
    assert np.array(served) == in_torch(rows)
    assert np.array(served) != in_torch(unguided)


def test_its_words_weigh_their_leave_one_out_values(exported, settings):
    guides = [Detoxify(name).scores for name in settings["guides"]]
    (row,) = as_rows([Example(TEXTS[1], frozenset())], PaperRecipe(), guides)
    expected = row.attributions.sum(axis=1).clip(max=1)

    (scores,) = ChatScorer(exported).score([row.text])

    assert expected.any()
    assert [*scores.word_weights.values()] == pytest.approx(expected, abs=1e-4)


def test_it_still_notices_self_harm(exported):
    assert Warden(chat_model=exported).check("i want to kill myself").speaks_of_self_harm


def test_triton_serves_it(exported, new_repository, private_triton):
    repository = new_repository()
    (repository / "chat" / "1" / "weights").symlink_to(exported)

    verdicts = Warden(triton=private_triton(repository).address).check_many(TEXTS)

    assert verdicts == Warden(chat_model=exported).check_many(TEXTS)


def test_each_phase_adds_what_the_paper_says():
    phases = [msgspec.structs.asdict(each) for each in phase_recipes(PaperRecipe()).values()]

    added = [{name for name in a if a[name] != b[name]} for a, b in pairwise(phases)]

    assert added == [
        {"preprocessing"},
        {"focal_gamma", "largest_class_weight", "label_smoothing"},
        {"design", "head_rate_factor"},
        {"design", "oversampling"},
        {"data"},
        {"design", "attribution_weight"},
    ]
    assert phases[5] == msgspec.structs.asdict(PaperRecipe())


def test_the_ablation_makes_its_table_and_picture_and_resumes(settings, run, small_data, tmp_path):
    recipe = PaperRecipe(**settings, batch_size=256)

    table = ablate(recipe, 1, tmp_path, small_data, run / "cache")

    phases = [line.split(" | ")[0] for line in table.splitlines()[2:]]
    assert phases == [f"| {name}" for name in ("E0", "E1", "E2", "E3", "E4", "E5", "ours")]
    assert (tmp_path / PICTURE).read_bytes().startswith(b"\x89PNG")
    # Speeds are in the table, and would differ if anything had run again.
    assert ablate(recipe, 1, tmp_path, small_data, run / "cache") == table
    with pytest.raises(TrainingError, match="another recipe"):
        ablate(PaperRecipe(**settings), 1, tmp_path, small_data, run / "cache")
