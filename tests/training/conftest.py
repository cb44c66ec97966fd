"""Tiny, randomly initialised models of the real architectures."""

import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import (
    BertConfig,
    BertForSequenceClassification,
    BertModel,
    PreTrainedTokenizerFast,
)

from chatwarden.training.chat.sources import SOURCES

DETOXIFY_LABELS = ["toxic", "severe_toxic", "obscene", "threat", "insult", "identity_hate"]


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
    config = BertConfig(vocab_size=len(tokenizer), num_hidden_layers=2, **sizes, **options)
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
