import shutil

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer
from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

from chatwarden.labels import Label
from chatwarden.training.chat import teacher
from chatwarden.training.chat.corpus import Row, load_rows
from chatwarden.training.chat.detoxify import Detoxify
from chatwarden.training.chat.own_file import read_own_chat
from chatwarden.training.chat.recipe import Recipe
from chatwarden.training.chat.sampling import draw_epoch
from chatwarden.training.chat.sources import written_held_out
from chatwarden.training.chat.vocabulary import fit_vocabulary
from chatwarden.training.errors import TrainingError
from chatwarden.training.losses import class_weights, focal_loss
from chatwarden.training.recipes import Changes


def test_an_attribution_is_the_drop_when_a_word_is_left_out(tiny_teacher, tmp_path, monkeypatch):
    monkeypatch.setattr(teacher, "TOXICITY_FLOOR", 0)
    whole, *rests = Detoxify(tiny_teacher, allow_bfloat16=True).toxicity(
        ["you big clown", "big clown", "you clown", "you big"]
    )

    (values,) = teacher.Teacher(tiny_teacher, tmp_path).attributions(["you big clown"])

    assert values.shape == (3, 4)
    assert values.max() > 0.05
    assert values[:, 0] == pytest.approx(np.maximum(0, whole - np.array(rests)), abs=0.02)


def test_mild_text_gets_no_attributions(tiny_teacher, tmp_path, monkeypatch):
    monkeypatch.setattr(teacher, "TOXICITY_FLOOR", 1)

    assert not teacher.Teacher(tiny_teacher, tmp_path).attributions(["you big clown"])[0].any()


def test_cached_attributions_need_no_teacher(tiny_teacher, tmp_path):
    checkpoint = str(shutil.copytree(tiny_teacher, tmp_path / "teacher"))
    first = teacher.Teacher(checkpoint, tmp_path).attributions(["you big clown"])
    shutil.rmtree(checkpoint)

    assert np.array_equal(
        teacher.Teacher(checkpoint, tmp_path).attributions(["you big clown"]), first
    )


def test_focal_loss_is_cross_entropy_less_what_is_already_known():
    logits, possible = torch.tensor([[0.6, 0.3, 0.1]]).log(), torch.tensor([[True, False, False]])

    def loss(possible, gamma):
        return focal_loss(logits, possible, torch.ones(3), gamma=gamma, smoothing=0).item()

    assert loss(possible, 0) == pytest.approx(-np.log(0.6))
    assert loss(possible, 2) == pytest.approx(-(0.4**2) * np.log(0.6))
    assert loss(torch.tensor([[True, True, False]]), 0) == pytest.approx(-np.log(0.9))


def test_class_weights_follow_the_paper():
    weights = class_weights(torch.tensor([34797, 5925, 1874, 279, 60, 24]), largest=5)

    assert weights.tolist() == pytest.approx([1, 1.099, 1.955, 5, 5, 5], abs=1e-3)


def test_rare_classes_are_oversampled_within_the_limit():
    def rows(label, count):
        return [Row(f"{label} {n}", frozenset({label}), False, "gametox") for n in range(count)]

    recipe = Recipe(sources={"gametox": 1}, oversampling={"hate": 400, "threat": 400})
    given = rows(Label.NON_TOXIC, 500) + rows(Label.HATE, 200) + rows(Label.THREAT, 2)

    drawn = draw_epoch(given, recipe, 0)

    counts = [
        sum(label in row.labels for row in drawn) for label in ("non_toxic", "hate", "threat")
    ]
    assert counts == [500, 400, 30]
    assert drawn == draw_epoch(given, recipe, 0) != draw_epoch(given, recipe, 1)


def test_a_wordpiece_vocabulary_learns_emoji_and_frequent_words():
    pieces = ["[UNK]", "pile", "of", "poo", "you", "z", "##o", "##r", "##g"]
    original = Tokenizer(WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token="[UNK]"))
    original.normalizer, original.pre_tokenizer = BertNormalizer(), BertPreTokenizer()

    grown, origins = fit_vocabulary(original, ["zorg"] * 4, size=9000)

    ids = grown.encode("you💩 zorg").ids
    assert [[pieces[old] for old in origins[new]] for new in ids] == [
        ["you"],
        ["pile", "of", "poo"],
        ["z", "##o", "##r", "##g"],
    ]


def test_evaluation_text_is_kept_out_of_training(tmp_path):
    held_out = next(each.text for each in written_held_out("test") if each.text.count(" ") > 4)
    for name, content in {
        "gametox/train.csv": "message,label\nA made up case!,3.0\nPush left,0.0\npush left,1.0\n"
        f'push LEFT,0.0\n#NAME?,0.0\n"{held_out}",0.0\n',
        "hatecheck/test_suite_cases.csv": "test_case\nA made up case.\n",
    }.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(content, encoding="utf-8")

    rows = load_rows(Recipe(sources={"gametox": 1}), tmp_path)

    assert [(row.text, row.labels) for row in rows] == [("push left", {Label.NON_TOXIC})]


def test_a_recipe_takes_a_file_then_flags_and_can_leave_sources_out(write):
    file = write("recipe.toml", "epochs = 2\nseed = 5")

    recipe = Changes(file, ["gametox"], seed=7, encoder=None).applied_to(Recipe())

    assert (recipe.epochs, recipe.seed, recipe.encoder) == (2, 7, Recipe().encoder)
    assert recipe.sources.keys() == Recipe().sources.keys() - {"gametox"}


@pytest.mark.parametrize(
    ("content", "without", "message"),
    [("epoch = 2", [], "epoch"), ("epochs = 0", [], "epochs"), ("", ["gamtox"], "mean gametox")],
)
def test_a_bad_recipe_is_refused(write, content, without, message):
    with pytest.raises(TrainingError, match=message):
        Changes(write("recipe.toml", content), without).applied_to(Recipe())


def test_missing_data_says_how_to_get_it(cli):
    result = cli("train", "--data-dir", "nowhere")

    assert result.returncode == 1
    assert "chatwarden data fetch" in result.stderr.splitlines()[-1]


def test_a_studios_own_label_wins_and_is_drawn_more_often(write, tmp_path):
    recipe = Recipe(sources={"written": 1}, retold_share=0)
    public = next(row for row in load_rows(recipe, tmp_path) if row.labels == {"insult"})
    own = read_own_chat(
        write("own.csv", f'Message;Label\n"{public.text}";Extremism\nzork it;TOXIC\n')
    )

    drawn = draw_epoch(load_rows(recipe, tmp_path, own), recipe, 0)

    assert [row.labels for row in drawn if row.text == public.text] == [{"extremism"}] * 3
    assert [len(row.labels) for row in drawn if row.text == "zork it"] == [5] * 3
