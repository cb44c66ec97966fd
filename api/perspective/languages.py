"""The languages that a caller may name, and the one that a comment seems to be in."""

from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from chatwarden.german.detection import primary_tag

from ..errors import InvalidRequestError

SUPPORTED = ("en", "ru", "pl", "de", "es", "pt", "fr", "tr")

_CHARACTERS_READ = 300
# Of 140 languages. Most chat is too short to reach it.
_LEAST_CONFIDENCE = 0.3
# No language, and too little confidence.
_UNKNOWN = {"zxx", "und"}


@cache
def identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(
        MODEL_FILE, norm_probs=True, min_confidence=_LEAST_CONFIDENCE
    )


def detect(text: str) -> str:
    """It is only reported, and changes no score."""
    language: str = identifier().classify(text[:_CHARACTERS_READ])[0]
    return "en" if language in _UNKNOWN else language


def check_named(languages: list[str], attribute: str) -> None:
    """Never on a detected language, since some clients take this error to mean "harmless"."""
    if lacking := [tag for tag in languages if primary_tag(tag) not in SUPPORTED]:
        raise InvalidRequestError(
            f"Attribute {attribute} does not support request languages: {','.join(lacking)}",
            errorType="LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
            languageNotSupportedByAttributeError={
                "attribute": attribute,
                "requestedLanguages": lacking,
            },
        )
