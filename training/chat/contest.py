"""Our model under each preset, and the peer if asked, on the same texts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chatwarden import Warden
from chatwarden.policy.presets import PRESETS
from chatwarden.scoring.blend import Floats

from ..metrics import Figure, share
from .detoxify import Detoxify

Flags = NDArray[np.bool_]


class Contest:
    def __init__(self, folder: Path, peer: bool) -> None:
        self.wardens = {preset: Warden(preset, chat_model=folder) for preset in PRESETS}
        self.standard = self.wardens["standard"]
        self.peer = Detoxify(allow_bfloat16=True) if peer else None

    def acted_on(self, texts: Sequence[str], preset: str = "standard") -> Flags:
        verdicts = self.wardens[preset].check_many(texts)
        return np.array([verdict.action != "allow" for verdict in verdicts])

    def peer_scores(self, texts: Sequence[str]) -> Floats | None:
        return self.peer.toxicity(texts) if self.peer else None

    def peer_flags(self, texts: Sequence[str]) -> Flags | None:
        return self.peer.toxicity(texts) >= 0.5 if self.peer else None

    def flagged(self, measure: str, texts: Sequence[str]) -> Figure:
        return share(measure, self.acted_on(texts), self.peer_flags(texts))
