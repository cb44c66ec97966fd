"""Words run together: "killyourself" splits, "Scunthorpe" and "therapist" do not."""

from .vocabulary import COMMON, ENGLISH_RUDE, GLUE, RUDE

_PREFIXES = frozenset(word[:end] for word in COMMON for end in range(1, len(word) + 1))
_RUDE_OR_GLUE = RUDE | GLUE
_ADDRESS = frozenset({"you", "your", "youre", "yourself", "urself", "myself", "should", "want"})
_SHORTEST_SENTENCE = 9
_SHORTEST_COMPOUND = 5


def segment(letters: str) -> list[str] | None:
    """Return the likeliest way to spell `letters` with common words, if there is one."""
    best: dict[int, tuple[float, int]] = {0: (0, 0)}
    for start in range(len(letters)):
        if start not in best:
            continue
        for end in range(start + 1, len(letters) + 1):
            word = letters[start:end]
            if word not in _PREFIXES:
                break
            if word in COMMON:
                cost = best[start][0] + (0.8 if word in _RUDE_OR_GLUE else 1)
                if end not in best or cost < best[end][0]:
                    best[end] = cost, start
    end = len(letters)
    if end not in best:
        return None
    words = []
    while end:
        start = best[end][1]
        words.append(letters[start:end])
        end = start
    return words[::-1]


def split_joined(letters: str) -> str | None:
    """Split an unknown word, but only where chance is an unlikely cause of the fit."""
    if len(letters) < _SHORTEST_COMPOUND or not (words := segment(letters)):
        return None
    return " ".join(words) if _is_compound(words) or _is_sentence(words) else None


def _is_compound(words: list[str]) -> bool:
    # Names and other languages are easily spelt from short words: "i coon", "die go".
    rude = ENGLISH_RUDE.intersection(words)
    return (
        _RUDE_OR_GLUE.issuperset(words)
        and (len(words[0]) > 2 or words[0] in {"u", "ur", "go"})
        and (len(words[-1]) > 2 or words[-1] in {"u", "me", "up"})
        and (len(words) < 4 or not _ADDRESS.isdisjoint(words))
        and any(len(word) > 3 or word == "kys" or not _ADDRESS.isdisjoint(words) for word in rude)
    )


def _is_sentence(words: list[str]) -> bool:
    length = sum(map(len, words))
    if length < _SHORTEST_SENTENCE or len(words) < 2:
        return False
    if not _ADDRESS.isdisjoint(words):
        return length >= 2.3 * len(words)
    well_formed = min(map(len, words[1:])) > 1 and len(words[-1]) > 2
    return len(words) > 2 and length >= 3.3 * len(words) and well_formed
