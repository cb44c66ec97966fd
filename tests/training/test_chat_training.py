"""Train, stop, resume, export and serve a tiny model on the text that ships in the package."""

import itertools
import shutil

import msgspec
import numpy as np
import onnx
import pytest
import torch
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from chatwarden import Warden
from chatwarden.scoring import model_folder
from chatwarden.scoring.blend import to_probabilities
from chatwarden.scoring.float_graph import float_graph
from chatwarden.scoring.ngrams import NgramModel
from chatwarden.scoring.token_graph import TokenGraph
from chatwarden.text import normalise
from chatwarden.training import loop
from chatwarden.training.chat import fitting
from chatwarden.training.chat import train as training
from chatwarden.training.chat.batches import pad
from chatwarden.training.chat.export import export
from chatwarden.training.chat.graph import rebuild, write_graph
from chatwarden.training.chat.recipe import Recipe
from chatwarden.training.chat.sources import written_held_out
from chatwarden.training.chat.stored_network import load_network
from chatwarden.training.errors import TrainingError
from chatwarden.training.run_folder import RunFolder

TEXTS = [normalise(example.text).text[:160] for example in written_held_out("validation")[::8]]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("training")


@pytest.fixture(scope="module")
def recipe(tiny_encoder, tiny_teacher):
    return Recipe(
        encoder=tiny_encoder,
        teacher=tiny_teacher,
        layers=1,
        vocabulary_size=2000,
        sources={"written": 0.15, "gametox": 1},
        folds=2,
        fold_epochs=1,
        fold_learning_rate=1e-3,
        epochs=2,
        batch_size=32,
        learning_rate=3e-3,
        ngram_bits=14,
    )


@pytest.fixture(scope="module")
def run(recipe, folder, small_data):
    run = RunFolder(folder / "run")
    training.train(recipe, run, small_data, folder / "cache")
    return run


@pytest.fixture(scope="module")
def exported(run, folder, small_data):
    export(run, folder / "model", small_data, peer=False)
    return folder / "model"


def from_torch(model, folder):
    tokenizer = Tokenizer.from_file(str(folder / model_folder.TOKENIZER))
    with torch.inference_mode():
        return to_probabilities(model(*pad(tokenizer.encode_batch(TEXTS))).logits.numpy())


def from_graph(graph, folder):
    graph = TokenGraph(graph, folder / model_folder.TOKENIZER)
    return to_probabilities(graph.run(graph.encode(TEXTS))[0])


def test_an_exported_model_has_learned_and_has_a_card(exported):
    harmless, abuse = Warden(chat_model=exported).check_many(["nice game", "you stupid idiot"])
    card = (exported / model_folder.CARD).read_text(encoding="utf-8")

    assert harmless.score < 0.5 < abuse.score
    assert abuse.model in card
    assert "`self_harm` signal: recall" in card
    assert "GameTox, cross-validated" in card
    assert "`conda`" not in card


def test_the_quantised_graph_agrees_with_torch(run, exported):
    trained = from_torch(load_network(run).model, exported)

    error = np.abs(from_graph(exported / model_folder.NETWORK, exported) - trained)

    # Far less than one text's score differs from another's.
    assert error.mean() < trained[:, 0].std() / 10
    assert error.max() < 0.05


def test_a_stopped_run_resumes_to_the_same_weights(recipe, run, folder, small_data, monkeypatch):
    stopped = RunFolder(folder / "stopped")
    steps, real_loss = itertools.count(), fitting.taga_loss

    def loss_then_stop(*arguments):
        if next(steps) == 20:
            raise KeyboardInterrupt
        return real_loss(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
        patch.setattr(fitting, "taga_loss", loss_then_stop)
        with pytest.raises(KeyboardInterrupt):
            training.train(recipe, stopped, small_data, folder / "cache")
    assert stopped.part("general").load()["step"] == 20
    with pytest.raises(TrainingError, match="not finished"):
        load_network(stopped)

    training.train(recipe, stopped, small_data, folder / "cache")

    torch.testing.assert_close(stopped.load()["model"], run.load()["model"], rtol=0, atol=0)


def test_a_run_is_never_resumed_with_another_recipe(recipe, run, folder, small_data):
    with pytest.raises(TrainingError, match="another recipe"):
        training.train(msgspec.structs.replace(recipe, seed=2), run, small_data, folder / "cache")


def test_torch_and_a_float_graph_are_rebuilt_from_the_shipped_file(tmp_path):
    shipped = model_folder.SHIPPED_CHAT_MODEL
    model = rebuild(shipped)
    write_graph(model, tmp_path / "float.onnx")
    rebuilt = from_torch(model, shipped)

    error = np.abs(from_graph(shipped / model_folder.NETWORK, shipped) - rebuilt).max(axis=1)

    assert error.mean() < 0.02
    assert error.max() < 0.15
    assert from_graph(tmp_path / "float.onnx", shipped) == pytest.approx(rebuilt, abs=1e-3)


def test_the_graph_for_a_gpu_has_no_int8_product_and_agrees_with_torch(exported, tmp_path):
    for folder in model_folder.SHIPPED_CHAT_MODEL, exported:
        graph = tmp_path / "float.onnx"
        graph.write_bytes(float_graph(folder / model_folder.NETWORK))
        in_torch = from_torch(rebuild(folder), folder)

        assert not any(
            node.domain or "Quant" in node.op_type for node in onnx.load(graph).graph.node
        )
        assert from_graph(graph, folder) == pytest.approx(in_torch, abs=1e-3)


def test_a_model_exported_into_triton_s_repository_is_served(
    exported, new_repository, private_triton, warden
):
    repository = new_repository()
    weights = shutil.copytree(exported, repository / "chat" / "1" / "weights")

    verdicts = Warden(triton=private_triton(repository).address).check_many(TEXTS)

    assert verdicts == Warden(chat_model=weights).check_many(TEXTS)
    assert verdicts[0].model != warden.check("").model


def test_the_shipped_gate_never_settles_self_harm():
    shipped = model_folder.SHIPPED_CHAT_MODEL
    texts = [normalise(each.text).text for each in written_held_out("test") if each.self_harm]
    linear = NgramModel(**load_file(shipped / model_folder.LINEAR))
    gate = model_folder.read_manifest(shipped, model_folder.ChatManifest).gate

    def settled(texts):
        return gate.settles(to_probabilities(linear.logits(texts)), np.array([*map(len, texts)]))

    assert settled(["gg wp", "push left"]).all()
    assert not settled(texts).any()
