"""Fits the blend and the gate on examples that the models have not learned."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from chatwarden.events import Event
from chatwarden.labels import ABUSE, LABELS, Label
from chatwarden.policy.decision import judge
from chatwarden.policy.loading import load_policy
from chatwarden.policy.presets import SELF_HARM
from chatwarden.scoring.blend import Blend, Floats, Gate, to_probabilities

from .batches import targets
from .linear import log_loss
from .predictions import Predictions
from .taga import OUTPUTS

_START = np.array([0.5] * 6 + [0.0] * (OUTPUTS + len(LABELS)))
# Holds the weights near an even average where rows are too few to say otherwise.
_PULL_TO_START = 1.0
# Real chat's toxic rows count extra, or five small classes would seldom beat the large one.
_REAL_EMPHASIS = dict.fromkeys(LABELS, 2.3) | {
    Label.NON_TOXIC: 1.0,
    Label.OTHER_OFFENSIVE: 3.5,
    # More than F1 asks for: a missed one does the most harm, and GameTox calls many harmless.
    Label.THREAT: 9.0,
}
# Model-written rows are few, and they alone stand for sentences. Punishing the innocent is worse.
_WRITTEN_EMPHASIS = dict.fromkeys(LABELS, 9.0) | dict.fromkeys(ABUSE, 6.0)
_LONGEST_SETTLED = 50
_MOST_LOST = 0.01
_TOXIC_LIMITS = (0.16, 0.12, 0.1, 0.07, 0.05, 0.04, 0.03, 0.02, 0.01)
_SELF_HARM_LIMIT = 0.006


def fit_blend(unseen: Predictions) -> Blend:
    (examples, linear, network), lengths = unseen, unseen.lengths
    possible, self_harm = (tensor.numpy() for tensor in targets(examples))

    row_weights = np.array(
        [
            (_WRITTEN_EMPHASIS if each.group else _REAL_EMPHASIS)[min(each.labels)]
            for each in examples
        ]
    )

    # The optimiser's steps are too small for float32 to see.
    precise = linear.astype(float), network.astype(float)

    def as_blend(values: Sequence[float]) -> Blend:
        linear, network = (values[0], values[1], values[2]), (values[3], values[4], values[5])
        return Blend(linear, network, tuple(values[6 : 6 + OUTPUTS]), tuple(values[6 + OUTPUTS :]))

    def objective(values: NDArray[np.float64]) -> float:
        logits = as_blend(values.tolist()).logits(*precise, lengths)
        loss = log_loss(logits, possible, self_harm)[0] @ row_weights
        return float(loss + _PULL_TO_START * np.square(values - _START).sum())

    bounds = [(0, None)] * 6 + [(None, None)] * (len(_START) - 6)
    return as_blend(optimize.minimize(objective, _START, bounds=bounds).x.round(4).tolist())


def fit_gate(unseen: Predictions, blend: Blend) -> Gate:
    """Settle as much as possible, while losing almost nothing that the blend would catch."""
    (examples, linear, network), lengths = unseen, unseen.lengths
    alone = to_probabilities(linear)
    together = to_probabilities(blend.logits(linear, network, lengths))
    possible, self_harm = (tensor.numpy() for tensor in targets(examples))
    caught = ~possible[:, 0] & acted_on(together, "standard")
    written = np.array([bool(example.group) for example in examples])
    # Half the lowest score of any case that the blend notices, as a margin for those not seen.
    at_risk = (self_harm > 0) & (together[:, -1] >= SELF_HARM) & (lengths <= _LONGEST_SETTLED)
    self_harm_limit = float(alone[at_risk, -1].min(initial=2 * _SELF_HARM_LIMIT)) / 2
    for toxic_limit in _TOXIC_LIMITS:
        gate = Gate(toxic_limit, round(self_harm_limit, 6), _LONGEST_SETTLED)
        lost = gate.settles(alone, lengths) & caught
        if all(lost[rows].sum() <= _MOST_LOST * caught[rows].sum() for rows in (written, ~written)):
            return gate
    return Gate(0, 0, 0)


def acted_on(probabilities: Floats, preset: str) -> NDArray[np.bool_]:
    rules = load_policy(preset).rules_for(Event(""))
    return np.array([judge(row[:-1], rules).action != "allow" for row in probabilities.tolist()])
