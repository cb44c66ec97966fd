"""Perspective's requests and replies."""

import re
from typing import Annotated, Any, Literal, TypeVar

import msgspec
import pyjson5

from chatwarden.json_input import without_half_characters

from ..bodies import convert
from ..errors import InvalidRequestError

Message = TypeVar("Message")

LARGEST_COMMENT = 20_480

_SNAKE_JOINT = re.compile(r"(?<=[a-z])_([a-z])")


class _Message(msgspec.Struct, rename="camel", omit_defaults=True):
    pass


class Comment(_Message):
    text: str = ""
    type: Literal["PLAIN_TEXT"] = "PLAIN_TEXT"

    def checked_text(self) -> str:
        if not self.text:
            raise InvalidRequestError("Comment must be non-empty.", errorType="COMMENT_EMPTY")
        if len(self.text.encode()) > LARGEST_COMMENT:
            raise InvalidRequestError(
                f"Comment text was too many bytes. The limit is {LARGEST_COMMENT:,}.",
                errorType="COMMENT_TOO_LONG",
            )
        return self.text


class AttributeOptions(_Message):
    score_type: Literal["PROBABILITY"] = "PROBABILITY"
    score_threshold: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0


class AnalyzeRequest(_Message):
    comment: Comment = msgspec.field(default_factory=Comment)
    requested_attributes: dict[str, AttributeOptions | None] = {}
    languages: list[str] | str = []
    span_annotations: bool = False
    drop_unsupported_attributes: bool = False
    client_token: str = ""


class Score(msgspec.Struct):
    value: float
    type: str = "PROBABILITY"


class SpanScore(_Message):
    """Offsets count UTF-16 units."""

    begin: int
    end: int
    score: Score


class AttributeScores(_Message):
    summary_score: Score
    span_scores: list[SpanScore]


class Analysis(_Message):
    attribute_scores: dict[str, AttributeScores]
    languages: list[str]
    detected_languages: list[str]
    client_token: str = ""


class Suggestion(_Message):
    comment: Comment = msgspec.field(default_factory=Comment)
    attribute_scores: dict[str, dict[str, Any]] = {}
    client_token: str = ""


class SuggestionReceipt(_Message):
    client_token: str = ""


def read(body: bytes, kind: type[Message]) -> Message:
    """Google's own sample leaves keys unquoted, and its servers took snake_case too."""
    try:
        fields = pyjson5.decode(without_half_characters(body).decode("utf-8-sig"))
    except (pyjson5.Json5Exception, UnicodeError):
        message = "Invalid JSON payload received. Send a JSON object, in UTF-8."
        raise InvalidRequestError(message) from None
    return convert(_in_camel_case(fields), kind)


def _in_camel_case(value: Any) -> Any:
    """A null field is a missing one, but a null attribute is still asked for."""
    if not isinstance(value, dict):
        return value
    return {
        _SNAKE_JOINT.sub(lambda joint: joint[1].upper(), name): _in_camel_case(each)
        for name, each in value.items()
        if each is not None or name.isupper()
    }
