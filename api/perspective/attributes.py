"""The attributes that we can honestly give."""

from collections.abc import Callable

from chatwarden.labels import Label
from chatwarden.verdicts import Verdict

from ..errors import InvalidRequestError
from ..overlaps import HATE, THREAT, chance_of
from .messages import AnalyzeRequest
from .swearing import swears

Attribute = Callable[[str, Verdict], float]

_ATTRIBUTES: dict[str, Attribute] = {
    "TOXICITY": lambda _, verdict: verdict.score,
    "SEVERE_TOXICITY": lambda _, verdict: chance_of(HATE + THREAT, verdict),
    "INSULT": lambda _, verdict: chance_of((Label.INSULT, Label.HATE), verdict),
    "IDENTITY_ATTACK": lambda _, verdict: chance_of(HATE, verdict),
    "THREAT": lambda _, verdict: chance_of(THREAT, verdict),
    # To the model, friendly swearing is not toxic.
    "PROFANITY": lambda text, _: float(swears(text)),
}


def requested(request: AnalyzeRequest) -> dict[str, Attribute]:
    if not request.requested_attributes:
        raise InvalidRequestError(
            f"Missing requested_attributes. Ask for any of {', '.join(_ATTRIBUTES)}.",
            errorType="NO_REQUESTED_ATTRIBUTES",
        )
    found = {}
    for name in request.requested_attributes:
        if attribute := _ATTRIBUTES.get(name.removesuffix("_EXPERIMENTAL")):
            found[name] = attribute
        elif not request.drop_unsupported_attributes:
            raise InvalidRequestError(
                f"Unknown requested attribute: {name[:100]}. chatwarden scores only "
                f"{', '.join(_ATTRIBUTES)}. Leave it out, or set dropUnsupportedAttributes."
            )
    return found
