"""A backtest's figures in words and tables, for the terminal and the page alike."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..backtest.ledger import Ledger
from ..backtest.report import Accuracy, Player, Summary, Timeouts, Totals
from ..events import DEFAULT_COMMUNITY
from ..policy.strikes import describe_minutes
from .display import printable

_SIDES = ("old", "new")


class Table(NamedTuple):
    """All columns but the first hold figures."""

    title: str
    header: tuple[str, ...]
    rows: Iterable[tuple[str, ...]]


def headline(summary: Summary) -> str:
    share = summary.changed / summary.messages
    return f"The action changes for {summary.changed:,} of {summary.messages:,} ({share:.1%})."


def changes_title(summary: Summary, limit: int | None) -> str:
    return _cut("Messages that change action", summary.changed, limit)


def tables(summary: Summary, ledger: Ledger, limit: int | None) -> Iterator[Table]:
    """A table with nothing to say is left out."""
    old, new = summary.old, summary.new
    if summary.tuning and summary.tuning.thresholds:
        moved = summary.tuning.thresholds.items()
        rows = ((printable(key), f"{each.old:g}", f"{each.new:g}") for key, each in moved)
        yield Table("Thresholds that were moved", ("key", "from", "to"), rows)
    yield Table("Totals", ("", *_SIDES, "change"), _totals(old, new))
    if summary.transitions:
        steps = ((f"{each.old} → {each.new}", f"{each.messages:,}") for each in summary.transitions)
        yield Table("Changes of action", ("old → new", "messages"), steps)
    if old.accuracy and new.accuracy:
        title = f"Against the labels ({summary.labelled:,})"
        yield Table(title, ("", *_SIDES), _accuracy(old.accuracy, new.accuracy))
    if summary.days:
        days = (
            (str(day.date), f"{day.messages:,}", f"{day.cases.old:,}", f"{day.cases.new:,}")
            for day in summary.days
        )
        yield Table("Cases for moderators, by day", ("day (UTC)", "messages", *_SIDES), days)
    if players := ledger.count_players():
        title = _cut("Players who would be timed out", players, limit)
        yield Table(title, ("player", *_SIDES), map(_player, ledger.players(limit)))


def _cut(title: str, count: int, limit: int | None) -> str:
    if limit is None or count <= limit:
        return title
    return f"{title} (the {limit:,} largest changes of {count:,}; --limit shows more)"


def _totals(old: Totals, new: Totals) -> Iterator[tuple[str, ...]]:
    counts = [
        *(
            (action, count, new.actions[action])
            for action, count in old.actions.items()
            if count or new.actions[action]
        ),
        ("talk of self-harm", old.self_harm, new.self_harm),
        ("timeouts", old.timeouts, new.timeouts),
        ("players timed out", old.players_timed_out, new.players_timed_out),
        ("cases for moderators", old.cases, new.cases),
        ("urgent cases", old.urgent_cases, new.urgent_cases),
    ]
    for name, before, after in counts:
        yield name, f"{before:,}", f"{after:,}", f"{after - before:+,}" if after != before else ""
    if old.cases_per_day is not None and new.cases_per_day is not None:
        rise = new.cases_per_day - old.cases_per_day
        daily = f"{old.cases_per_day:,.1f}", f"{new.cases_per_day:,.1f}"
        yield "cases a day", *daily, f"{rise:+,.1f}" if rise else ""


def _accuracy(old: Accuracy, new: Accuracy) -> Iterator[tuple[str, ...]]:
    yield "precision", *_shares(old.precision, new.precision)
    yield "recall", *_shares(old.recall, new.recall)
    if len(old.recall_by_label) > 1:
        for label, recall in old.recall_by_label.items():
            yield f"recall of {label}", *_shares(recall, new.recall_by_label[label])
    yield "false-positive rate", *_shares(old.false_positive_rate, new.false_positive_rate)
    yield "harmless, acted on", f"{old.false_positives:,}", f"{new.false_positives:,}"
    yield "toxic, missed", f"{old.false_negatives:,}", f"{new.false_negatives:,}"


def _shares(*shares: float | None) -> list[str]:
    return ["n/a" if each is None else f"{each:.2%}" for each in shares]


def _player(player: Player) -> tuple[str, ...]:
    return who(player.community, player.author), _timeouts(player.old), _timeouts(player.new)


def who(community: str, author: str | None) -> str:
    place = "" if community == DEFAULT_COMMUNITY else f"({community})"
    return printable(f"{author or ''} {place}".strip())


def _timeouts(timeouts: Timeouts) -> str:
    if not timeouts.count:
        return "none"
    return f"{timeouts.count:,} ({describe_minutes(timeouts.seconds / 60)})"
