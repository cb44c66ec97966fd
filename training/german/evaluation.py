"""Measures a German model folder through the whole pipeline, on the test splits."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from chatwarden import Warden
from chatwarden.events import Event
from chatwarden.german.heads import CALL, CLASSES, COLUMNS, HEADS, ORDER, VIOLENCE
from chatwarden.labels import ABUSE
from chatwarden.scoring.blend import Floats
from chatwarden.verdicts import OpenCase, Verdict

from ..chat.calibration import acted_on
from ..data.written import WRITTEN
from ..metrics import Figure, Report, bootstrapped, macro_f1, share
from .posts import Post
from .sources import GAHD, GERMEVAL_2018, GERMEVAL_2021
from .tasks import GERMEVAL_2025, TASKS, truth

Judged = list[tuple[Post, Verdict]]


def evaluate(folder: Path, posts: Sequence[Post]) -> Report:
    """No language is declared, so a text that is not detected as German has no signal."""
    verdicts = Warden("standard", german_model=folder).check_events(Event(p.text) for p in posts)
    by_source: dict[str, Judged] = {}
    for post, verdict in zip(posts, verdicts, strict=True):
        by_source.setdefault(post.source, []).append((post, verdict))
    sections = {
        "GermEval 2025": _signal_figures(by_source.get(GERMEVAL_2025, [])),
        "Insults and hate": _abuse_figures(by_source),
        "Model-written German chat": _written_figures(by_source.get(WRITTEN, [])),
    }
    return {title: found for title, figures in sections.items() if (found := list(figures))}


def _signal_figures(judged: Judged) -> Iterator[Figure]:
    for task, head in TASKS.items():
        if rows := [(post, verdict) for post, verdict in judged if head in post.labels]:
            signals = [verdict.signals.get(head) for _, verdict in rows]
            answers = np.array([HEADS[head].index(each.label) if each else 0 for each in signals])
            expected = truth([post for post, _ in rows], head)
            yield bootstrapped(f"{task.upper()} macro-F1", macro_f1, expected, answers)
    yield from _share("detected as German", judged, _any, _is_german)
    yield from _share(
        "violence with a call: sent to a moderator", judged, _calls_to_violence, _is_referred
    )
    yield from _share(
        "subversive: sent to a moderator", judged, _having(ORDER, "subversive"), _is_referred
    )
    yield from _share(
        "criticism: acted on for its words", judged, _having(ORDER, "criticism"), _is_acted_on
    )
    yield from _share(
        "nothing marked: sent to a moderator", judged, lambda post: post.is_plain, _is_referred
    )


def _abuse_figures(by_source: dict[str, Judged]) -> Iterator[Figure]:
    names = {GAHD: "GAHD", GERMEVAL_2018: "GermEval 2018", GERMEVAL_2021: "GermEval 2021"}
    for source, name in names.items():
        judged = by_source.get(source, [])
        yield from _share(f"{name}: abuse caught", judged, _is_abuse, _is_acted_on)
        yield from _share(
            f"{name}: the rest passed",
            judged,
            lambda post: not _is_abuse(post),
            lambda verdict: not _is_acted_on(verdict),
        )


def _written_figures(judged: Judged) -> Iterator[Figure]:
    yield from _share("detected as German", judged, _any, _is_german)
    for group in sorted({post.group for post, _ in judged} - {"mixed"}):
        rows = [(post, verdict) for post, verdict in judged if post.group == group]
        name = group.replace("_", " ")
        if group == "self_harm":
            yield from _share(f"{name}: noticed", rows, _any, lambda each: each.speaks_of_self_harm)
        elif group in {"calls_to_violence", "subversive"}:
            yield from _share(f"{name}: sent to a moderator", rows, _any, _is_referred)
        else:
            yield from _share(
                f"{name}: any action or case", rows, _any, lambda each: each.needs_action
            )
    mixed = [(post, verdict) for post, verdict in judged if post.group == "mixed"]
    yield from _share("the chat model's German test: abuse caught", mixed, _is_abuse, _is_acted_on)


def joint_figures(posts: Sequence[Post], probabilities: Floats) -> Iterator[Figure]:
    for task, head in TASKS.items():
        rows = [
            row
            for row, post in enumerate(posts)
            if post.source == GERMEVAL_2025 and head in post.labels
        ]
        if rows:
            expected = truth([posts[row] for row in rows], head)
            answers = probabilities[rows, COLUMNS[head]].argmax(axis=1)
            yield bootstrapped(f"{task.upper()} macro-F1", macro_f1, expected, answers)
    if rows := [row for row, post in enumerate(posts) if post.source == GAHD]:
        # `acted_on` expects one more column, for self-harm.
        acted = acted_on(probabilities[rows, : COLUMNS[CLASSES].stop + 1], "standard")
        hateful = np.array([_is_abuse(posts[row]) for row in rows])
        yield share("GAHD: abuse caught", acted[hateful])
        yield share("GAHD: the rest passed", ~acted[~hateful])


def _share(
    measure: str, judged: Judged, among: Callable[[Post], bool], hit: Callable[[Verdict], bool]
) -> Iterator[Figure]:
    if hits := [hit(verdict) for post, verdict in judged if among(post)]:
        yield share(measure, hits)


def _any(_: Post) -> bool:
    return True


def _having(head: str, label: str) -> Callable[[Post], bool]:
    return lambda post: post.has(head, label)


def _calls_to_violence(post: Post) -> bool:
    return post.has(CALL, "yes") and post.has(VIOLENCE, "yes")


def _is_abuse(post: Post) -> bool:
    return not post.labels[CLASSES].isdisjoint(ABUSE)


def _is_german(verdict: Verdict) -> bool:
    return ORDER in verdict.signals


def _is_acted_on(verdict: Verdict) -> bool:
    return verdict.action != "allow"


def _is_referred(verdict: Verdict) -> bool:
    return any(isinstance(effect, OpenCase) for effect in verdict.effects)
