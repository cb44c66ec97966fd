"""A run's network and tokenizer: how they start, and how they are read back."""

import json
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from chatwarden.scoring import model_folder

from ..encoders import blank_encoder
from ..run_folder import RunFolder
from .taga import OUTPUTS, Design, Taga

_ENCODER_CONFIG = "encoder.json"
_UNUSED_DROPOUT = 0


class StoredNetwork(NamedTuple):
    model: Taga
    tokenizer: Tokenizer
    encoder_config: dict[str, Any]


def save_shape(model: Taga, tokenizer: Tokenizer, run: RunFolder) -> None:
    """With these beside the weights, reading a run back needs no download."""
    tokenizer.save(str(run.path / model_folder.TOKENIZER), pretty=False)
    (run.path / _ENCODER_CONFIG).write_text(model.encoder.config.to_json_string())


def load_network(
    run: RunFolder, design: Design = Design.SELF_GUIDED, outputs: int = OUTPUTS
) -> StoredNetwork:
    weights = run.finished_weights()
    config = json.loads((run.path / _ENCODER_CONFIG).read_bytes())
    model = Taga(blank_encoder(config), _UNUSED_DROPOUT, design, outputs).eval()
    model.load_state_dict(weights)
    return StoredNetwork(model, Tokenizer.from_file(str(run.path / model_folder.TOKENIZER)), config)
