"""OpenAI's moderation endpoint."""

import secrets
from typing import Any, NamedTuple

import msgspec

from chatwarden.events import Event
from chatwarden.labels import Label
from chatwarden.verdicts import Action, Verdict

from .dialects import NATIVE
from .endpoints import Call, Endpoints
from .errors import InvalidRequestError, RefusedError
from .judging import check_batch_size
from .keys import Role
from .overlaps import HATE, THREAT, chance_of


class _Category(NamedTuple):
    labels: tuple[Label, ...] = ()
    signal: str = ""


_NOT_ASSESSED = _Category()
_CATEGORIES = {
    "harassment": _Category((Label.INSULT, Label.OTHER_OFFENSIVE, Label.HATE, Label.THREAT)),
    "harassment/threatening": _Category(THREAT),
    "hate": _Category(HATE),
    "hate/threatening": _NOT_ASSESSED,
    "illicit": _NOT_ASSESSED,
    "illicit/violent": _NOT_ASSESSED,
    "self-harm": _Category(signal="self_harm"),
    "self-harm/instructions": _NOT_ASSESSED,
    "self-harm/intent": _Category(signal="self_harm"),
    "sexual": _NOT_ASSESSED,
    "sexual/minors": _NOT_ASSESSED,
    "violence": _Category(THREAT, "violence"),
    "violence/graphic": _NOT_ASSESSED,
}
_INPUT_TYPES = {
    name: [] if category is _NOT_ASSESSED else ["text"] for name, category in _CATEGORIES.items()
}


class TextPart(msgspec.Struct, tag="text"):
    text: str


class ImagePart(msgspec.Struct, tag="image_url"):
    """Always refused."""


class ModerationRequest(msgspec.Struct):
    input: str | list[str | TextPart | ImagePart]
    model: str | None = None


class Moderation(msgspec.Struct):
    flagged: bool
    categories: dict[str, bool]
    category_scores: dict[str, float]
    category_applied_input_types: dict[str, list[str]]


class Moderations(msgspec.Struct):
    id: str
    model: str
    results: list[Moderation]


class OpenAIError(msgspec.Struct):
    error: dict[str, Any]


def _word(refusal: RefusedError) -> tuple[int, OpenAIError]:
    kind = "server_error" if refusal.status >= 500 else "invalid_request_error"
    error = {"message": str(refusal), "type": kind, "param": None, "code": refusal.code}
    return refusal.status, OpenAIError(error | refusal.detail)


endpoints = Endpoints("OpenAI", NATIVE._replace(word=_word, error_type=OpenAIError))


@endpoints.add("POST", "/v1/moderations", Role.GAME)
async def create_moderation(call: Call, body: ModerationRequest) -> Moderations:
    """Score text as OpenAI's moderation endpoint does.

    It records nothing. A category with no `category_applied_input_types` was not assessed.
    """
    verdicts = await call.service.check([Event(text) for text in _texts(body)])
    results = list(map(moderation_of, verdicts))
    return Moderations(f"modr-{secrets.token_hex(16)}", verdicts[0].model, results)


def _texts(request: ModerationRequest) -> list[str]:
    items = [request.input] if isinstance(request.input, str) else request.input
    check_batch_size(len(items))
    strings = [item for item in items if isinstance(item, str)]
    parts = [item.text for item in items if isinstance(item, TextPart)]
    if len(strings) + len(parts) < len(items):
        raise InvalidRequestError("Images cannot be scored. Send text alone.", param="input")
    if bool(strings) == bool(parts):
        message = "The input is empty or mixed. Send strings, or text parts."
        raise InvalidRequestError(message, param="input")
    return strings or ["\n".join(parts)]


def moderation_of(verdict: Verdict) -> Moderation:
    is_acted_on = verdict.action != Action.ALLOW
    flags, scores = {}, {}
    for name, (labels, signal_name) in _CATEGORIES.items():
        flags[name] = is_acted_on and verdict.label in labels
        scores[name] = chance_of(labels, verdict)
        if signal := verdict.signals.get(signal_name):
            flags[name] = flags[name] or signal.label == "yes"
            scores[name] = max(scores[name], signal.score)
    # A blocked term, or abuse that is spread over several classes.
    if is_acted_on and not any(flags.values()):
        flags["harassment"] = True
    return Moderation(any(flags.values()), flags, scores, _INPUT_TYPES)
