"""The words by which the engine tells German from other chat."""

from collections import Counter
from collections.abc import Iterable, Sequence

from chatwarden.german.detection import WORD, Words
from chatwarden.text import normalise
from chatwarden.text.vocabulary import COMMON, ENGLISH_RUDE, KNOWN, RUDE

from ..data.written import WRITTEN, read_written
from .posts import Post
from .sources import ENGLISH

_FEWEST_USES = 3
# Short words are also names, slang and typing errors in every language.
_FEWEST_USES_IF_SHORT = {2: 150, 3: 12}
# The chat model knows English abuse better, unless the German one has met it often.
_FEWEST_USES_IF_RUDE = 20
_FEWEST_USES_OF_LOAN = 10
# So many uses outweigh an entry among the rare English words.
_SURELY_GERMAN = 100
_RUDE_ABROAD = RUDE - ENGLISH_RUDE
# Files that hold some German.
_MIXED = {"german", "languages_abuse", "languages_harmless"}


def choose_words(posts: Sequence[Post]) -> Words:
    """`posts` are normalised. The other languages are those of the model-written chat."""
    uses = _count(post.text for post in posts if post.source != ENGLISH)
    # Chat is what gets detected, so a word of it is worth as much as three of a post.
    in_chat = _count(post.text for post in posts if post.source == WRITTEN)
    abroad = _count(
        normalise(text).text for group, _, text in read_written("chat") if group not in _MIXED
    )
    # How many uses in German match one use abroad.
    par = uses.total() / abroad.total()
    german, shared = set(), set()
    for word, count in uses.items():
        if count + 2 * in_chat[word] < _FEWEST_USES_IF_SHORT.get(len(word), _FEWEST_USES):
            continue
        if word in ENGLISH_RUDE and count < _FEWEST_USES_IF_RUDE:
            continue
        is_english = word not in _RUDE_ABROAD and (
            word in COMMON or (word in KNOWN and count < _SURELY_GERMAN)
        )
        if not is_english and count > 50 * abroad[word]:
            german.add(word)
        elif count >= _FEWEST_USES and count > par * abroad[word] / 4:
            shared.add(word)
    loans = {
        word
        for word in RUDE - german - shared
        if uses[word] + in_chat[word] >= _FEWEST_USES_OF_LOAN
    }
    return Words(frozenset(german), frozenset(shared), frozenset(loans))


def _count(texts: Iterable[str]) -> Counter[str]:
    return Counter(word for text in texts for word in WORD.findall(text))
