"""Scoring a comment, and its sentences."""

from typing import NamedTuple

import sentencex

from chatwarden.events import Event
from chatwarden.german.detection import primary_tag
from chatwarden.verdicts import Verdict

from ..service import Service
from . import attributes, languages
from .messages import Analysis, AnalyzeRequest, AttributeScores, Score, SpanScore

# Looking for swear words in more would hold up other requests.
_MOST_CHARACTERS_ON_THE_LOOP = 2000


class _Piece(NamedTuple):
    text: str
    begin: int
    end: int


async def analyse(service: Service, request: AnalyzeRequest) -> Analysis:
    text, wanted = request.comment.checked_text(), attributes.requested(request)
    listed = [request.languages] if isinstance(request.languages, str) else request.languages
    if (named := list(filter(None, listed))) and wanted:
        languages.check_named(named, next(iter(wanted)))
    detected = languages.detect(text)
    whole = _Piece(text, 0, _utf16_length(text))
    spans = (request.span_annotations and _sentences(text, detected)) or [whole]
    texts = list(dict.fromkeys([text, *(span.text for span in spans)]))
    # Many clients name `en` whatever the text is, so only a named `de` counts.
    language = "de" if "de" in map(primary_tag, named) else None
    events = [Event(each, language=language) for each in texts]
    verdicts = dict(zip(texts, await service.check(events), strict=True))

    def score_all() -> dict[str, AttributeScores]:
        scored = {}
        for name, attribute in wanted.items():
            options = request.requested_attributes[name]
            least = options.score_threshold if options else 0
            if scores := _score(attribute, least, text, spans, verdicts):
                scored[name] = scores
        return scored

    is_short = len(text) <= _MOST_CHARACTERS_ON_THE_LOOP
    scored = score_all() if is_short else await service.call(score_all)
    return Analysis(scored, named or [detected], [detected], request.client_token)


def _score(
    attribute: attributes.Attribute,
    least: float,
    text: str,
    spans: list[_Piece],
    verdicts: dict[str, Verdict],
) -> AttributeScores | None:
    values = {each: attribute(each, verdict) for each, verdict in verdicts.items()}
    if values[text] < least:
        return None
    kept = (span for span in spans if values[span.text] >= least)
    return AttributeScores(
        Score(values[text]),
        [SpanScore(span.begin, span.end, Score(values[span.text])) for span in kept],
    )


def _sentences(text: str, language: str) -> list[_Piece]:
    sentences, counted, units = [], 0, 0
    for found in sentencex.get_sentence_boundaries(language, text):
        start, sentence = found["start_index"], found["text"]
        counted, units = start, units + _utf16_length(text[counted:start])
        if sentence.strip():
            sentences.append(_Piece(sentence, units, units + _utf16_length(sentence)))
    return sentences


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
