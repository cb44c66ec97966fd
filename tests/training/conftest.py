"""Tiny, randomly initialised models of the real architectures."""

import csv

import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import (
    BertForSequenceClassification,
    BertModel,
    DebertaV2Model,
    ModernBertModel,
    PreTrainedTokenizerFast,
    RobertaForSequenceClassification,
)
from typer.testing import CliRunner

from chatwarden.cli import app
from chatwarden.labels import LABELS
from chatwarden.training.chat.sources import SOURCES

DETOXIFY_LABELS = ["toxic", "severe_toxic", "obscene", "threat", "insult", "identity_hate"]
UNBIASED_LABELS = [
    *("toxicity", "severe_toxicity", "obscene", "identity_attack", "insult", "threat"),
    "sexual_explicit",
]


@pytest.fixture(scope="session", autouse=True)
def _few_resamples():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("chatwarden.training.metrics._RESAMPLES", 50)
        yield


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs a command in this process, since a new one spends ten seconds importing torch."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (
        CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False).stdout
    )


@pytest.fixture(scope="session")
def tokenizer():
    backend = Tokenizer(models.Unigram())
    backend.pre_tokenizer = pre_tokenizers.Metaspace()
    special = ["<s>", "<pad>", "</s>", "<unk>"]
    trainer = trainers.UnigramTrainer(vocab_size=3000, special_tokens=special, unk_token="<unk>")
    backend.train_from_iterator(
        (each.text.lower() for each in SOURCES["written"].read(None)), trainer
    )
    backend.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    return PreTrainedTokenizerFast(
        tokenizer_object=backend, pad_token="<pad>", model_max_length=512
    )


def save_tiny(model_type, tokenizer, folder, **options):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64}
    config = model_type.config_class(
        vocab_size=len(tokenizer), num_hidden_layers=2, pad_token_id=1, **sizes, **options
    )
    model_type(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_encoder(tokenizer, tmp_path_factory):
    return save_tiny(BertModel, tokenizer, tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tiny_teacher(tokenizer, tmp_path_factory):
    return save_tiny(
        BertForSequenceClassification,
        tokenizer,
        tmp_path_factory.mktemp("teacher"),
        id2label=dict(enumerate(DETOXIFY_LABELS)),
        initializer_range=0.3,
    )


@pytest.fixture(scope="session")
def tiny_deberta(tokenizer, tmp_path_factory):
    """With the relative attention of DeBERTa-v3."""
    return save_tiny(
        DebertaV2Model,
        tokenizer,
        tmp_path_factory.mktemp("deberta"),
        relative_attention=True,
        position_buckets=256,
        norm_rel_ebd="layer_norm",
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        position_biased_input=False,
    )


@pytest.fixture(scope="session")
def tiny_modernbert(tokenizer, tmp_path_factory):
    special = {"bos_token_id": 0, "cls_token_id": 0, "eos_token_id": 2, "sep_token_id": 2}
    return save_tiny(ModernBertModel, tokenizer, tmp_path_factory.mktemp("modernbert"), **special)


@pytest.fixture(scope="session")
def tiny_unbiased(tokenizer, tmp_path_factory):
    """A RoBERTa in the detoxify package's own format."""
    folder = tmp_path_factory.mktemp("unbiased")
    model_type = RobertaForSequenceClassification
    save_tiny(model_type, tokenizer, folder, num_labels=16, initializer_range=0.3)
    arguments = {
        "model_type": str(folder),
        "model_name": model_type.__name__,
        "tokenizer_name": "PreTrainedTokenizerFast",
        "num_classes": 16,
    }
    config = {"dataset": {"args": {"classes": UNBIASED_LABELS}}, "arch": {"args": arguments}}
    weights = model_type.from_pretrained(folder).state_dict()
    torch.save({"config": config, "state_dict": weights}, folder / "unbiased.ckpt")
    return str(folder / "unbiased.ckpt")


@pytest.fixture(scope="session")
def small_data(tmp_path_factory):
    """Files in the shape of the public ones, filled with the package's own text."""
    written = [each for each in SOURCES["written"].read(None) if each.label and len(each.text) < 40]
    tanks = [{"message": each.text, "label": f"{LABELS.index(each.label)}.0"} for each in written]
    tables = {
        "gametox/train.csv": tanks[::12],
        "gametox/val.csv": tanks[1::120],
        "hatecheck/test_suite_cases.csv": [
            {"test_case": text, "label_gold": label, "functionality": "", "target_ident": group}
            for group in ("elves", "orcs")
            for text, label in ((f"{group} stink", "hateful"), (f"{group} rock", "non-hateful"))
        ],
        "dota-gosu/gosu_ai_english_dota_2_game_chats.csv": [
            {"text": row["message"], "target": int(row["label"] != "0.0")} for row in tanks[2::300]
        ],
        "conda/CONDA_train.csv": [{"intentClass": "E", "slotTokens": "noob (T), "}],
        "conda/CONDA_valid.csv": [{"intentClass": "E", "slotTokens": "you (P), idiot (T), "}],
    }
    folder = tmp_path_factory.mktemp("data")
    for name, rows in tables.items():
        (folder / name).parent.mkdir(exist_ok=True)
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            table = csv.DictWriter(file, rows[0])
            table.writeheader()
            table.writerows(rows)
    return folder
