"""Trains the German model into a run folder: first the joint model, then its student."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import structlog
from safetensors.numpy import save_file

from chatwarden.files import replacing
from chatwarden.german.detection import WORDS
from chatwarden.scoring import model_folder
from chatwarden.scoring.blend import Floats
from chatwarden.scoring.ngrams import NgramModel

from ..chat.stored_network import save_shape
from ..run_folder import RunFolder
from . import student
from .corpus import load_posts
from .joint import train_joint
from .lessons import needs_teacher, pieces_of, taught
from .linear import attributions, fit_linear
from .posts import Post, of_split
from .recipes import GermanRecipe
from .sources import GAHD
from .tasks import GERMEVAL_2025
from .words import choose_words

_ANSWERS = "joint/answers.msgpack"


def train(recipe: GermanRecipe, run: RunFolder, data_dir: Path) -> None:
    posts = load_posts(recipe, data_dir)
    learned = of_split(posts, "train")
    run.claim("german", recipe, Counter(post.source for post in learned), learned)
    pieces = list(pieces_of(learned))
    if not (run.path / _ANSWERS).exists():
        joint = train_joint(learned, recipe, run.part("joint"))
        texts = texts_to_answer(posts, pieces)
        save_answers(run, texts, joint.logits(texts))
    lessons = taught(pieces, joint_answers(run))

    structlog.get_logger().info("Fitting the linear model")
    tensors = fit_linear(lessons, recipe.student.ngram_bits, recipe.student.ngram_penalty)
    model, tokenizer = student.start(lessons, recipe.student)
    save_shape(model, tokenizer, run)
    student.fit(
        model, tokenizer, lessons, attributions(lessons, NgramModel(**tensors)), recipe, run
    )
    (run.path / WORDS).write_bytes(msgspec.json.encode(choose_words(lessons), order="sorted"))
    with replacing(run.path / model_folder.LINEAR) as path:
        save_file(tensors, path)


def texts_to_answer(posts: Sequence[Post], pieces: Sequence[Post]) -> list[str]:
    """Those that the student learns, and those on which the two are calibrated and compared."""
    compared = [post for post in of_split(posts, "test") if post.source in {GERMEVAL_2025, GAHD}]
    wanted = [*filter(needs_teacher, pieces), *of_split(posts, "validation"), *compared]
    return list(dict.fromkeys(post.text for post in wanted))


def save_answers(run: RunFolder, texts: list[str], logits: Floats) -> None:
    with replacing(run.path / _ANSWERS) as path:
        path.write_bytes(msgspec.msgpack.encode(dict(zip(texts, logits.tolist(), strict=True))))


def joint_answers(run: RunFolder) -> dict[str, Floats]:
    answers = msgspec.msgpack.decode((run.path / _ANSWERS).read_bytes())
    return {text: np.array(logits, np.float32) for text, logits in answers.items()}
