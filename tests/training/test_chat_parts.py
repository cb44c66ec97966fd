import random
import shutil

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score
from tokenizers import Tokenizer
from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

from chatwarden.labels import ABUSE, Label
from chatwarden.scoring.leave_one_out import leave_one_out
from chatwarden.text import normalise
from chatwarden.training.chat.corpus import load_rows
from chatwarden.training.chat.detoxify import Detoxify
from chatwarden.training.chat.folds import split
from chatwarden.training.chat.identity import with_another_group
from chatwarden.training.chat.own_file import read_own_chat
from chatwarden.training.chat.packing import token_states
from chatwarden.training.chat.recipe import Recipe
from chatwarden.training.chat.rows import Row
from chatwarden.training.chat.sampling import draw_epoch
from chatwarden.training.chat.sources import written_held_out
from chatwarden.training.chat.teacher import Teacher
from chatwarden.training.chat.vocabulary import fit_vocabulary
from chatwarden.training.encoders import pretrained_encoder
from chatwarden.training.errors import TrainingError
from chatwarden.training.losses import class_weights, focal_loss
from chatwarden.training.metrics import binary_f1, macro_f1
from chatwarden.training.recipes import Changes


def test_an_attribution_is_the_drop_when_a_word_is_left_out():
    def guide(texts):
        return np.array(
            [[0.1 + 0.5 * ("clown" in t), 0.1 * len(t.split()), *[0] * 5] for t in texts]
        )

    scores, (toxic, mild) = leave_one_out(["you big clown", "you big cat"], guide)

    assert scores[:, 0].tolist() == [0.6, 0.1]
    assert toxic == pytest.approx(np.array([[0, 0.1, 0, 0], [0, 0.1, 0, 0], [0.5, 0.1, 0, 0]]))
    assert mild.shape == (3, 4)
    assert not mild.any()


def test_cached_scores_need_no_teacher(tiny_teacher, tmp_path):
    checkpoint = str(shutil.copytree(tiny_teacher, tmp_path / "teacher"))
    texts = ["you big clown", "hi", "you big clown"]
    first = Teacher(checkpoint, tmp_path).scores(texts)
    shutil.rmtree(checkpoint)

    assert first == pytest.approx(Detoxify(tiny_teacher).scores(texts), abs=0.05)
    assert np.array_equal(Teacher(checkpoint, tmp_path).scores(texts), first)


def test_packed_tokens_get_the_states_that_the_encoder_gives(tiny_encoder):
    encoder = pretrained_encoder(tiny_encoder, 2).eval()
    token_ids = torch.arange(10, 31).view(3, 7)
    mask = torch.arange(7) < torch.tensor([[2], [7], [4]])

    expected = encoder(input_ids=token_ids, attention_mask=mask).last_hidden_state

    torch.testing.assert_close(token_states(encoder, token_ids, mask)[mask], expected[mask])


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1))
def test_the_quick_f1_is_scikit_learns(pairs):
    truth, answers = np.array(pairs).T

    assert macro_f1(truth, answers) == pytest.approx(f1_score(truth, answers, average="macro"))
    assert binary_f1(truth > 2, answers > 2) == pytest.approx(
        f1_score(truth > 2, answers > 2, zero_division=0)
    )


def test_another_group_takes_the_place_of_the_one_named():
    def versions(text, label):
        row = Row(text, frozenset({label}), False, "written")
        return {with_another_group(row, random.Random(seed)).text for seed in range(500)}

    assert {"ban women", "ban deaf people"} < versions("ban gay people", Label.HATE)
    assert "my dad is gay" in versions("my dad is polish", Label.NON_TOXIC)
    assert versions("thats so gay", Label.HATE) == {"thats so gay"}


@given(st.text(min_size=1), st.integers())
def test_a_varied_row_keeps_one_attribution_for_each_word(text, seed):
    words = normalise(text).text.split() or ["gg"]
    harmless = frozenset({Label.NON_TOXIC})
    row = Row(" ".join(words), harmless, False, "written", 3, np.zeros((len(words), 4), np.float32))

    for drawn in draw_epoch([row], Recipe(misspelt_share=0.5, padded_share=1), seed):
        assert drawn.text
        assert drawn.attributions is None or len(drawn.attributions) == drawn.text.count(" ") + 1


def test_a_held_out_label_has_no_say_in_its_fold(tmp_path):
    (tmp_path / "gametox").mkdir()
    lines = ["zork,1.0", "zork,0.0", "a,0.0", "b,1.0"]
    (tmp_path / "gametox/train.csv").write_text("\n".join(["message,label", *lines]))
    rows = [Row(text, frozenset(), False, "gametox") for text in ("zork", "a", "b")]

    for seed in range(4):
        folds = list(split(rows, Recipe(folds=2, seed=seed), tmp_path))
        for fold, other in folds, folds[::-1]:
            learned = {(row.text, row.labels) for row in fold.rows}
            assert learned <= {(each.text, each.labels) for each in other.held_out}
        assert sum(len(fold.held_out) for fold in folds) == len(lines)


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

    targets = {"hate": 400, "threat": 400}
    recipe = Recipe(sources={"gametox": 1}, oversampling=targets, padded_share=0, misspelt_share=0)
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


def test_missing_data_says_how_to_get_it(command):
    with pytest.raises(TrainingError, match="chatwarden data fetch"):
        command("train", "--data-dir", "nowhere")


def test_a_studios_own_label_wins_and_is_drawn_more_often(write, tmp_path):
    recipe = Recipe(sources={"written": 1})
    public = next(row for row in load_rows(recipe, tmp_path) if row.labels == {"insult"})
    own = read_own_chat(
        write("own.csv", f'Message;Label\n"{public.text}";Extremism\nzork it;TOXIC\n')
    )

    drawn = draw_epoch(load_rows(recipe, tmp_path, own), recipe, 0)

    assert [row.labels for row in drawn if row.text == public.text] == [{"extremism"}] * 3
    assert [row.labels for row in drawn if row.text == "zork it"] == [set(ABUSE)] * 3
