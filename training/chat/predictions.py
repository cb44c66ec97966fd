"""What the two models said of examples that neither was trained on."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from chatwarden.files import replacing
from chatwarden.scoring import model_folder
from chatwarden.scoring.blend import Floats
from chatwarden.scoring.network import Network
from chatwarden.scoring.ngrams import NgramModel
from chatwarden.scoring.windows import WINDOW

from ..run_folder import RunFolder
from .corpus import normalised
from .examples import Example
from .sources import written_held_out

FILE = "predictions.msgpack"

_Logits = list[list[float]]


class Predictions(NamedTuple):
    examples: list[Example]
    linear: Floats
    network: Floats

    @property
    def lengths(self) -> NDArray[np.intp]:
        return np.array([len(example.text) for example in self.examples])

    def save(self, file: Path) -> None:
        content = self.examples, self.linear.tolist(), self.network.tolist()
        with replacing(file) as partial:
            partial.write_bytes(msgspec.msgpack.encode(content))


def predict_with(folder: Path, examples: list[Example]) -> Predictions:
    texts = [example.text for example in examples]
    linear = NgramModel.load(folder / model_folder.LINEAR).logits(texts)
    return Predictions(examples, linear, Network(folder).run(texts).logits)


def fold_predictions(run: RunFolder) -> list[Predictions]:
    return [_load(file) for file in sorted(run.path.glob(f"*/{FILE}"))]


def _load(file: Path) -> Predictions:
    shape = tuple[list[Example], _Logits, _Logits]
    examples, linear, network = msgspec.msgpack.decode(file.read_bytes(), type=shape)
    return Predictions(examples, np.array(linear, np.float32), np.array(network, np.float32))


def joined(parts: Sequence[Predictions]) -> Predictions:
    return Predictions(
        [example for part in parts for example in part.examples],
        np.concatenate([part.linear for part in parts]),
        np.concatenate([part.network for part in parts]),
    )


def written_for_calibration() -> list[Example]:
    """Each example also stands beside a harmless one, so that calibration sees diluted abuse."""
    chance = random.Random(0)
    examples = written_held_out("validation")
    fillers = [example.text for example in examples if example.group == "ordinary"]
    examples += [
        msgspec.structs.replace(
            example, text=" ".join(chance.sample([example.text, chance.choice(fillers)], 2))
        )
        for example in examples
    ]
    return [example for example in normalised(examples) if 0 < len(example.text) <= WINDOW]
