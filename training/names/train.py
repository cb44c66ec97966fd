"""Trains a name model into a run folder."""

import math
import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec
import structlog
import torch
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from chatwarden.files import replacing
from chatwarden.names.bigrams import BigramEncoder, BigramSettings
from chatwarden.names.scorer import ngram_text
from chatwarden.names.spelling import Spelling
from chatwarden.scoring import model_folder
from chatwarden.scoring.grouping import rows_of_one_length

from ..data.written import WRITTEN
from ..errors import TrainingError
from ..hardware import best_device
from ..loop import optimise
from ..ngram_features import as_tensors, tf_idf
from ..own_labels import OWN
from ..run_folder import RunFolder
from .corpus import Corpus, build_corpus
from .generator import NameGenerator
from .network import NameNetwork
from .own_file import read_own_names
from .recipe import NameRecipe

CORPUS = "corpus.json"
BIGRAMS = "bigrams.json"

Pool = list[tuple[Spelling, bool]]


def train(recipe: NameRecipe, run: RunFolder, data_dir: Path, own_file: Path | None) -> None:
    corpus = build_corpus(recipe, data_dir, read_own_names(own_file) if own_file else ())
    pool = training_pool(corpus, recipe)
    _, encoder = train_network(recipe, run, corpus, pool)
    for name, content in (CORPUS, corpus), (BIGRAMS, encoder.settings):
        with replacing(run.path / name) as path:
            path.write_bytes(msgspec.json.encode(content))

    structlog.get_logger().info("Fitting the n-gram model")
    features, idf = tf_idf([ngram_text(spelling) for spelling, _ in pool], recipe.ngram_bits)
    linear = LogisticRegression(C=10, solver="liblinear", dual=True, random_state=0, max_iter=1000)
    linear.fit(features, [toxic for _, toxic in pool])
    with replacing(run.path / model_folder.LINEAR) as path:
        save_file(as_tensors(linear.coef_.T, linear.intercept_, idf), path)


def training_pool(corpus: Corpus, recipe: NameRecipe) -> Pool:
    """A source with a rate above 1 is repeated, each time in another style."""
    stylist = NameGenerator(recipe.seed, ["pro", "the", "war", "sky", "red"])
    rates = recipe.sources | {OWN: recipe.own_rate}
    pool = []
    for row in corpus.rows:
        if row.split == "train":
            spelling = Spelling(row.text)
            # Chat lines far outnumber the written names, and need no repeats.
            is_sentence = row.source == WRITTEN and not row.toxic and len(spelling.words) > 3
            repeats = 0 if is_sentence else round(rates[row.source]) - 1
            restyled = [Spelling(stylist.styled(spelling.words)) for _ in range(repeats)]
            pool += [(each, row.toxic) for each in (spelling, *restyled) if each.letters]
    if len({toxic for _, toxic in pool}) < 2:
        raise TrainingError("The sources hold only one kind of name. Leave fewer of them out.")
    return pool


def draw_epoch(labels: Sequence[bool], harmless_per_toxic: float, seed: str) -> list[int]:
    """Every toxic name, and a fresh sample of k harmless names for each."""
    chance = random.Random(seed)
    toxic = [row for row, label in enumerate(labels) if label]
    harmless = [row for row, label in enumerate(labels) if not label]
    wanted = min(len(harmless), math.ceil(harmless_per_toxic * len(toxic)))
    rows = toxic + chance.sample(harmless, wanted)
    chance.shuffle(rows)
    return rows


def train_network(
    recipe: NameRecipe, run: RunFolder, corpus: Corpus, pool: Pool
) -> tuple[NameNetwork, BigramEncoder]:
    run.claim("name", recipe, corpus.counts, corpus.rows)
    torch.manual_seed(recipe.seed)
    spellings, labels = zip(*pool, strict=True)
    encoder = BigramEncoder(BigramSettings(recipe.stages, recipe.length))
    encoder = encoder.fitted(spellings, recipe.vocabulary_size)
    encoded = [encoder.encode(spelling) for spelling in spellings]
    device = best_device()
    network = NameNetwork(recipe).to(device)

    def batches_of(epoch: int) -> list[list[int]]:
        seed = f"{recipe.seed}/{epoch}"
        rows = draw_epoch(labels, recipe.harmless_per_toxic, seed)
        groups = rows_of_one_length(
            (len(encoded[row]) for row in rows), lambda _: recipe.batch_size
        )
        batches = [[rows[place] for place in group] for group in groups]
        random.Random(seed).shuffle(batches)
        return batches

    def loss_of(rows: list[int]) -> Tensor:
        logits = network(torch.tensor([encoded[row] for row in rows], device=device))
        truth = torch.tensor([float(labels[row]) for row in rows], device=device)
        return binary_cross_entropy_with_logits(logits.float(), truth)

    optimiser_type = {"adamw": torch.optim.AdamW, "sgd": torch.optim.SGD}[recipe.optimiser]
    epochs = [partial(batches_of, epoch) for epoch in range(recipe.epochs)]
    steps = sum(len(epoch()) for epoch in epochs)
    optimiser = optimiser_type(network.parameters(), lr=recipe.learning_rate)
    optimise(network, optimiser, epochs, loss_of, run, total_steps=steps, warm_up=0.03)
    return network.cpu(), encoder
