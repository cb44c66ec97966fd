import msgspec
import numpy as np
import pytest
import torch

from chatwarden import Warden
from chatwarden.names.model_files import NameManifest
from chatwarden.names.spelling import Spelling
from chatwarden.scoring import model_folder
from chatwarden.scoring.runtime import open_session
from chatwarden.training.errors import TrainingError
from chatwarden.training.names.corpus import build_corpus
from chatwarden.training.names.evaluation import recall_at
from chatwarden.training.names.generator import NameGenerator
from chatwarden.training.names.network import NameNetwork, rebuild, write_graph
from chatwarden.training.names.own_file import read_own_names
from chatwarden.training.names.recipe import PRESETS, NameRecipe
from chatwarden.training.names.thesis import compare_thesis_models
from chatwarden.training.names.train import draw_epoch

PLAIN_ROWS = "".join(f"Quux {n},toxic,1\nTeam {n},non_toxic,1\n" for n in range(10))
BIGRAMS = torch.randint(3000, (5, 12), generator=torch.Generator().manual_seed(0))


def agrees_with_graph(network, graph):
    (served,) = open_session(graph).run(None, {"bigrams": BIGRAMS.numpy()})
    return served == pytest.approx(network(BIGRAMS).detach().numpy(), abs=1e-4)


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_exports_and_is_rebuilt(preset, tmp_path):
    network, graph = NameNetwork(PRESETS[preset]), tmp_path / "network.onnx"
    for weights in network.parameters():
        torch.nn.init.normal_(weights, std=0.2)

    write_graph(network, graph)

    assert agrees_with_graph(network, graph)
    assert agrees_with_graph(rebuild(graph, PRESETS[preset]), graph)


def test_torch_is_rebuilt_from_the_shipped_file():
    shipped = model_folder.SHIPPED_NAME_MODEL
    recipe = msgspec.convert(model_folder.read_manifest(shipped, NameManifest).recipe, NameRecipe)
    graph = shipped / model_folder.NETWORK

    assert agrees_with_graph(rebuild(graph, recipe), graph)


def test_each_epoch_draws_k_fresh_harmless_names_for_each_toxic_one():
    labels = [True] * 10 + [False] * 500

    first, second = (draw_epoch(labels, 3, seed) for seed in ("1/0", "1/1"))

    assert len(set(first)) == 40
    assert set(range(10)) <= set(first) & set(second)
    assert set(first) != set(second)


def test_the_generator_is_seeded_and_varied():
    def names(seed):
        generator = NameGenerator(seed, ["wolf", "night"])
        return [generator.around("bastard") for _ in range(500)]

    assert names(1) == names(1) != names(2)
    assert len(set(names(1))) > 300
    assert all(any(trick in name.lower() for name in names(1)) for trick in ("dratsab", "b4", "["))


def test_real_lists_are_cleaned_and_roots_stay_in_one_split(tmp_path):
    terms = [f"{first}{second}uzzlo" for first in "bdgkp" for second in "lrwy"]
    for name, content in {
        "lex-surge/profanity_en.csv": "text,severity_rating\n"
        + "".join(f"{term},3\n{term}head,3\n" for term in terms),
        "names-frc-teams/data.json": '[{"name": "Robo Fuckers"}, {"name": "Robo Hancock"},'
        ' {"name": "Dota Person"}]',
        "conda/CONDA_train.csv": "playerId\nDOTA person\n",
        "conda/CONDA_valid.csv": "playerId\n",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    sources = {"generated": 1, "lex-surge": 1, "names-frc-teams": 1}
    recipe = NameRecipe(sources=sources, generated_names=20_000, held_out_share=0.5)

    rows = build_corpus(recipe, tmp_path).rows

    assert [row.text for row in rows if row.source == "names-frc-teams"] == ["Robo Hancock"]
    toxic = [(Spelling(row.text).letters, row.split) for row in rows if row.toxic]
    splits = [{split for letters, split in toxic if letters.startswith(term)} for term in terms]
    assert all(len(each) <= 1 for each in splits)
    assert set().union(*splits) == {"train", "validation", "test"}


def test_a_name_takes_the_label_of_its_latest_wave(write):
    rows = "Red Fox,1,Wave 10\nRED  FOX,0,2\n,1,1\nBlue Owl,TRUE,1.0\nblue owl,Non-Toxic,1\n"

    names = read_own_names(write("ours.csv", f"Name,Label,Review Wave\n{PLAIN_ROWS}{rows}"))

    assert [(row.text, row.toxic) for row in names[20:]] == [("Red Fox", True), ("blue owl", False)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (f"{PLAIN_ROWS}Fox,maybe,1\n", "line 22: The `label`"),
        (f"{PLAIN_ROWS}Fox,1,March\n", "line 22: The `wave`"),
        ("Fox,1,1\n", "at least 10 of each"),
    ],
    ids=["label", "wave", "too few"],
)
def test_a_bad_file_of_names_is_refused(write, rows, message):
    with pytest.raises(TrainingError, match=message):
        read_own_names(write("ours.csv", f"name,label,wave\n{rows}"))


def test_a_studio_s_labels_make_a_model_that_the_engine_loads(command, warden, write, tmp_path):
    words = ["red", "sky", "iron", "wolf", "moon", "king", "fast", "tiny", "gold", "dark", "blue"]
    pairs = [(one, other) for one in words for other in words]
    rows = "".join(f"{one} vorplex {other},1\n{one} {other},0\n" for one, other in pairs)
    write("ours.csv", f"name,label\n{rows}")
    write("small.toml", "epochs = 2\ngenerated_names = 4000\n[sources]\ngenerated = 1\n")

    command("train", "--names", "--csv", "ours.csv", "--recipe", "small.toml")
    command("export", "runs/names", "model")

    ours, shipped = (
        each.check_name("green vorplex") for each in (Warden(name_model=tmp_path / "model"), warden)
    )
    assert (ours.action != "allow", shipped.action != "allow") == (True, False)
    assert "Your own names, held out" in (tmp_path / "model" / "CARD.md").read_text("utf-8")


def test_the_thesis_s_table_has_each_model_with_and_without_preprocessing(tmp_path):
    small = {"sources": {"generated": 1}, "generated_names": 1500, "epochs": 1}
    presets = {name: msgspec.structs.replace(PRESETS[name], **small) for name in ("rnn", "bilstm")}

    table = compare_thesis_models(tmp_path, tmp_path, [], presets).splitlines()

    assert [line.split(" | ")[:2] for line in table[2:]] == [
        [f"| {name}", mode] for name in presets for mode in ("with", "without")
    ]


def test_recall_is_read_where_false_alarms_stay_within_the_rate():
    toxic = np.array([False] * 100 + [True] * 4)
    scores = np.array([*range(100), 96, 97.5, 98.5, 200])

    assert [recall_at(rate, toxic, scores) for rate in (0, 0.01, 0.02)] == [0.25, 0.5, 0.75]
