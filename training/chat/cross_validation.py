"""Figures on all of GameTox, each message scored by models that did not learn it."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from chatwarden.policy.presets import PRESETS
from chatwarden.scoring.blend import Blend, Gate, to_probabilities

from ..metrics import Figure
from .calibration import acted_on
from .class_figures import action_figures, class_figures
from .predictions import Predictions, joined


def cross_validated_figures(
    folds: Sequence[Predictions], validation: Predictions, blend: Blend, gate: Gate
) -> Iterator[Figure]:
    """A training message is scored by its fold's models, and a validation one by the final ones."""
    whole = joined([*folds, validation])
    alone = to_probabilities(whole.linear)
    together = to_probabilities(blend.logits(whole.linear, whole.network, whole.lengths))
    probabilities = np.where(gate.settles(alone, whole.lengths)[:, None], alone, together)
    folds_with = Counter(text for fold in folds for text in {each.text for each in fold.examples})
    new = [folds_with[each.text] == 1 for fold in folds for each in fold.examples]
    new += [each.text not in folds_with for each in validation.examples]
    yield from class_figures(whole.examples, probabilities[:, :-1].argmax(axis=1), np.array(new))
    acted = {preset: acted_on(probabilities, preset) for preset in PRESETS}
    yield from action_figures(whole.examples, acted)
