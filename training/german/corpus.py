"""The rows of the joint models: kept apart from held-out text, with more of the rare classes."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from chatwarden.german.heads import CALL, ORDER, VIOLENCE

from ..chat.augmentation import jumble
from ..data.written import WRITTEN
from ..errors import TrainingError
from .fitting import draw
from .posts import Post, fingerprint
from .recipes import GermanRecipe
from .sources import SOURCES
from .tasks import GERMEVAL_2025

# How many changed copies of a real row each epoch adds.
_COPIES = {
    (ORDER, "subversive"): 4,
    (ORDER, "agitation"): 1,
    (CALL, "yes"): 0.5,
    (VIOLENCE, "yes"): 0.5,
}
LONGEST_FILLER = 120


def load_posts(recipe: GermanRecipe, data_dir: Path) -> list[Post]:
    """All splits. No text of a training row is held out in any source."""
    posts = [
        post for name in SOURCES if recipe.sources.get(name) for post in SOURCES[name](data_dir)
    ]
    if not posts:
        raise TrainingError("Every source is left out. Keep at least one.")
    # Stock phrases of a word or two, such as "du opfer", belong to everybody.
    reserved = {
        fingerprint(post.text)
        for post in posts
        if post.split != "train" and (post.source != WRITTEN or post.text.count(" ") > 1)
    }
    return [
        post
        for post in posts
        if post.text.strip() and (post.split != "train" or fingerprint(post.text) not in reserved)
    ]


def draw_epoch(posts: Sequence[Post], recipe: GermanRecipe, epoch: int) -> list[Post]:
    chance = random.Random(f"{recipe.seed}/{epoch}")
    drawn = []
    for source, plain_share in recipe.sources.items():
        own = [post for post in posts if post.source == source]
        drawn += draw(own, plain_share, epoch, recipe.seed)
        if source == GERMEVAL_2025:
            drawn += _more_of_the_rare(own, chance)
    chance.shuffle(drawn)
    return drawn


def _more_of_the_rare(posts: Sequence[Post], chance: random.Random) -> Iterator[Post]:
    fillers = [post.text for post in posts if post.is_plain and len(post.text) <= LONGEST_FILLER]
    for post in posts:
        copies = max((count for rare, count in _COPIES.items() if post.has(*rare)), default=0)
        for _ in range(int(copies + chance.random())):
            if fillers and chance.random() < 0.5:
                parts = chance.sample([post.text, chance.choice(fillers)], 2)
            else:
                parts = jumble(post.text.split(), chance)
            yield msgspec.structs.replace(post, text=" ".join(parts))
