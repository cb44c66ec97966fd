"""The German recipes, on tiny random models and on files in the shape of the public ones."""

import csv
from itertools import combinations

import msgspec
import optuna
import pytest
import torch
from sklearn import metrics

from chatwarden import Event, Warden
from chatwarden.german.heads import CALL, ORDER, VIOLENCE
from chatwarden.training import commands
from chatwarden.training.errors import TrainingError
from chatwarden.training.german import paper, paper_evaluation, search
from chatwarden.training.german.corpus import draw_epoch, load_posts
from chatwarden.training.german.mean_pooled import MeanPooled
from chatwarden.training.german.posts import fingerprint, of_split, preprocess
from chatwarden.training.german.recipes import GermanRecipe, TaskRecipe
from chatwarden.training.german.sources import written
from chatwarden.training.german.tasks import TASKS, read_task, truth
from chatwarden.training.losses import balanced_weights, focal_loss
from chatwarden.training.run_folder import RunFolder


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    posts = [post for post in of_split(written(), "train") if post.group == "politics"][::3]
    texts = [post.text for post in posts]
    # The same words with another link, and with other punctuation.
    linked = [f"Lest das hier alle https://example.org/{n}" for n in range(40)]
    tables = {
        f"germeval2025/{task}_train.csv": [
            ("id", "description", task.upper()),
            *((0, post.text, _answer(post, head)) for post in posts[number:]),
            *((0, post.text.upper() + "!!", _answer(post, head)) for post in posts[:60]),
            *((0, text, "nothing" if head == ORDER else "FALSE") for text in linked),
        ]
        for number, (task, head) in enumerate(TASKS.items())
    }
    tweets = [(f'@wer "{text}', "OFFENSE", "INSULT") for text in texts[:30]]
    tweets += [(f"Guten Morgen |LBR| Nummer {n}", "OTHER", "OTHER") for n in range(30)]
    tables["germeval2018/germeval2018.training.txt"] = tweets[::2]
    tables["germeval2018/germeval2018.test.txt"] = tweets[1::2]
    for part, first in ("Train", 0), ("Test", 1):
        rows = [(text, n % 2) for n, text in enumerate(texts[40 + first : 80 : 2])]
        tables[f"germeval2021/GermEval21_{part}Data.csv"] = [("comment_text", "Sub1_Toxic"), *rows]
    splits = "train", "dev", "test"
    rows = [(text, n % 2, splits[n % 3]) for n, text in enumerate(["", *texts[80:140]])]
    tables["gahd/gahd.csv"] = [("text", "label", "split"), *rows]
    folder = tmp_path_factory.mktemp("german")
    for name, rows in tables.items():
        (folder / name).parent.mkdir(exist_ok=True)
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            if "2018" in name:
                file.writelines("\t".join(row) + "\n" for row in rows)
            else:
                csv.writer(file, delimiter=";" if "2025" in name else ",").writerows(rows)
    return folder


def _answer(post, head):
    (label,) = post.labels[head]
    return {"yes": "TRUE", "no": "FALSE"}.get(label, label)


def test_preprocessing_replaces_links_and_addresses_and_nothing_else():
    text = "[@POL] Schreibt an a.b@example.org, SOFORT: https://example.org/x?y=1 @Name"

    assert preprocess(text) == "[@POL] Schreibt an [@EMAIL], SOFORT: [@URL] @Name"


def test_no_training_text_is_held_out_in_any_task_or_source(data):
    posts = load_posts(GermanRecipe(), data)
    learned = {fingerprint(post.text) for post in of_split(posts, "train")}
    held_out = [post for post in posts if post.split != "train" and post.text.count(" ") > 1]
    tasks = [read_task(task, data) for task in TASKS]

    assert learned.isdisjoint(fingerprint(post.text) for post in held_out)
    assert {post.source for post in held_out} == set(GermanRecipe().sources) - {"english"}
    for one, other in [*combinations(tasks, 2), (tasks[0], tasks[0])]:
        seen = {fingerprint(post.text) for post in one["train"]}
        assert seen.isdisjoint(fingerprint(p.text) for p in other["validation"] + other["test"])


def test_an_epoch_adds_changed_copies_of_the_rarest_class(data):
    recipe = GermanRecipe(sources={"germeval2025": 0.5})
    posts = of_split(load_posts(recipe, data), "train")
    before, after = (
        [post.text for post in each if post.has(ORDER, "subversive")]
        for each in (posts, draw_epoch(posts, recipe, 0))
    )

    assert len(after) == 5 * len(before)
    assert len(set(after)) > 3 * len(before)


def test_the_weighted_loss_is_cross_entropy_with_the_papers_weights():
    logits, classes = torch.tensor([[2.0, 0], [0, 1], [1, 1], [0, 3]]), torch.tensor([0, 0, 0, 1])
    weights = balanced_weights(classes.bincount())
    allowed = torch.nn.functional.one_hot(classes).bool()

    loss = focal_loss(logits, allowed, weights, gamma=0, smoothing=0)

    assert weights.tolist() == pytest.approx([4 / (3 * 2), 4 / (1 * 2)])
    assert loss == pytest.approx(torch.nn.functional.cross_entropy(logits, classes, weights))


def test_frozen_layers_change_no_answer(tiny_encoder):
    texts = ["macht sie fertig", "gg", "wir treffen uns am montag vor dem rathaus"]
    whole, frozen = (
        MeanPooled(TaskRecipe(encoder=tiny_encoder, frozen_layers=layers), 2) for layers in (0, 1)
    )

    assert frozen.logits(texts) == pytest.approx(whole.logits(texts), abs=0.02)
    assert frozen.logits(texts[::-1])[::-1] == pytest.approx(whole.logits(texts), abs=0.02)


def test_the_modernbert_preset_learns_and_reports_the_papers_figures(
    data, tiny_modernbert, write, tmp_path, command
):
    changes = write("recipe.toml", "learning_rate = 3e-3\nwarm_up_steps = 5\nepochs = 4")
    run, options = tmp_path / "run", ("--encoder", tiny_modernbert, "--recipe", changes)

    told = command("train", run, "--preset", "VIO", "--loss", "focal", *options, "--data-dir", data)
    own, zero_shot = paper_evaluation.evaluate(RunFolder(run), data).values()

    recipe = msgspec.convert(RunFolder(run).plan().recipe, TaskRecipe)
    posts = read_task("vio", data)["test"]
    expected = truth(posts, VIOLENCE)
    answers = paper.best_model(recipe, RunFolder(run)).logits([p.text for p in posts]).argmax(1)
    figures = {figure.measure: figure.value for figure in own}
    macro = metrics.precision_recall_fscore_support(expected, answers, average="macro")[:3]
    assert [figures[f"macro{name}"] for name in (" precision", " recall", "-F1")] == pytest.approx(
        macro
    )
    assert figures["ROC-AUC"] > 0.7
    assert zero_shot[0].rows == 30
    assert f"evaluate --run {run}" in told
    with pytest.raises(TrainingError, match="cannot moderate chat"):
        commands.export(run, tmp_path / "model", data, [], peer=False)


def test_training_stops_when_validation_no_longer_improves_and_keeps_the_best_epoch(
    data, tiny_encoder, tmp_path, monkeypatch
):
    figures = iter([0.5, 0.7, 0.6, 0.7, 0.9])
    monkeypatch.setattr(paper, "macro_f1", lambda *_: next(figures))
    recipe = TaskRecipe(preset="dbo", encoder=tiny_encoder, patience=2, batch_size=128)
    run = RunFolder(tmp_path)

    assert paper.train(recipe, run, data) == 0.7
    assert paper.train(recipe, run, data) == 0.7
    assert next(figures) == 0.9
    best, last = paper.best_model(recipe, run).head[1].bias, run.load()["model"]["head.1.bias"]
    assert not torch.equal(best, last)


def test_a_stopped_search_resumes_its_trial_and_keeps_the_best(
    data, tiny_encoder, tmp_path, monkeypatch
):
    recipe, run = TaskRecipe(encoder=tiny_encoder, loss="focal", epochs=1), RunFolder(tmp_path)
    tried, train = [], paper.train

    def stop_once(changed, *rest):
        tried.append(changed)
        if len(tried) == 2:
            raise KeyboardInterrupt
        return train(changed, *rest)

    monkeypatch.setattr(paper, "train", stop_once)
    with pytest.raises(KeyboardInterrupt):
        search.search(recipe, 3, run, data)
    best = search.search(recipe, 3, run, data)

    study = optuna.load_study(study_name="c2a", storage=f"sqlite:///{tmp_path}/search.sqlite3")
    assert tried[1] == tried[2]
    assert len({each.focal_gamma for each in tried}) == len(study.trials) == 3
    assert study.best_params.items() <= best.plan().recipe.items()
    assert list(tmp_path.glob("trial-*")) == [best.path]
    with pytest.raises(TrainingError, match="another recipe"):
        search.search(msgspec.structs.replace(recipe, loss="weighted"), 4, run, data)


def test_the_joint_model_teaches_a_student_that_the_engine_serves(
    data, tiny_encoder, write, tmp_path, command
):
    changes = write(
        "recipe.toml",
        f"""
        frozen_layers = 1
        learning_rate = 3e-3
        batch_size = 128
        warm_up_steps = 0
        [student]
        encoder = {tiny_encoder!r}
        layers = 1
        ngram_bits = 13
        epochs = 1
        batch_size = 128
        learning_rate = 3e-3
        """,
    )
    run, model = tmp_path / "run", tmp_path / "model"
    options = "--encoder", tiny_encoder, "--epochs", 1, "--recipe", changes, "--without", "english"

    command("train", run, "--german", *options, "--data-dir", data)
    command("export", run, model, "--data-dir", data)

    texts = "du dummer hurensohn", "danke für das schöne spiel", "kommt alle zur demo am samstag"
    insult, thanks, call = Warden(german_model=model).check_events(map(Event, texts))
    assert (insult.label, thanks.action) == ("insult", "allow")
    assert insult.model.startswith("german-")
    assert call.signals[CALL].score > thanks.signals[CALL].score
    card = (model / "CARD.md").read_text()
    assert card.count("DBO macro-F1") == 2
    assert "GPL-3.0" in card
    assert "`english`" not in card
