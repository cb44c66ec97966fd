"""How long the console's pages take to load in Chromium, with many cases in the store."""

import os
import random
import re
import secrets
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import typer
from playwright.sync_api import Browser, sync_playwright

from chatwarden import Event
from chatwarden.clock import DAY, to_datetime
from chatwarden.events import Kind
from chatwarden.memory import RecordingWarden, case_id, open_memory
from services import chromium
from services.redis import Redis

from .measure import COMMAND, print_table, seconds

_KEY = secrets.token_hex(32)
# With their weights. Each leaves a case, and half of the cases wait for a person.
_TEXTS: dict[tuple[str, Kind], int] = {
    ("you are a useless idiot", "chat"): 3,
    ("i will find where you live and hurt your family", "chat"): 2,
    ("Admin Sam", "name"): 1,
}
_DAYS = 30
_REPEATS = 5


def _fill(store: str, cases: int, communities: int) -> int:
    """Return how many of them wait."""
    lot, now, events = random.Random(0), time.time(), []
    for number, (text, kind) in enumerate(lot.choices([*_TEXTS], [*_TEXTS.values()], k=cases)):
        sent_at = to_datetime(now - _DAYS * DAY * (1 - number / cases))
        where = f"c{number % communities}", f"match-{number // 100}"
        events.append(Event(text, str(number), kind, *where, f"p{number % 5000}", sent_at))
    with open_memory(store) as memory:
        RecordingWarden(memory).check_events(events)
        for event in lot.sample(events, cases // 50):
            decide = memory.cases.overturn if lot.random() < 0.2 else memory.cases.uphold
            decide(case_id(event), "benchmark")
        return sum(memory.overview.queue(most=0).waiting.values())


@contextmanager
def _serving(store: str) -> Iterator[str]:
    command = [COMMAND, "serve", "--port", "0", "--store", store]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            addresses = (re.search(r"http://[\d.:]+", line) for line in server.stdout)
            yield next(filter(None, addresses))[0]
        finally:
            server.terminate()


def _load_times(browser: Browser, site: str, waiting: int) -> dict[str, str]:
    """Each is until the page's load event. The first visit meets a server that has just started."""
    page = browser.new_page(base_url=site)
    page.goto("/console/login")
    page.get_by_label("Your moderator key").fill(_KEY)

    def press(key: str) -> None:
        with page.expect_navigation() as navigation:
            page.keyboard.press(key)
        assert navigation.value.ok

    def visit(path: str) -> None:
        response = page.goto(f"/console/{path}")
        assert response
        assert response.ok

    steps = {
        "the queue": partial(visit, ""),
        "decide, and show the next case": partial(press, "u"),
        "the queue's middle page": partial(visit, f"?page={waiting // 50 + 1}"),
        "all cases": partial(visit, "?show=everything"),
        "the charts, 30 days": partial(visit, f"charts?days={_DAYS}"),
        "a player's history": partial(visit, "player?id=p0&home=c0"),
    }
    cells = {"sign in, and open the queue": f"{1000 * seconds(partial(press, 'Enter')):.0f}"}
    for name, step in steps.items():
        times = [1000 * seconds(step) for _ in range(_REPEATS)]
        cells[name] = f"{median(times):.0f} / {max(times):.0f}"
    page.close()
    return cells


def main(cases: int = 100_000, communities: int = 20) -> None:
    os.environ["CHATWARDEN_STORE_KEY"] = secrets.token_hex(32)
    os.environ["CHATWARDEN_MODERATOR_KEYS"] = f"benchmark:{_KEY}"
    columns = []
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser, redis = chromium.launch(playwright), Redis(Path(scratch, "redis")).start()
        try:
            for store in str(Path(scratch, "store.db")), redis.url:
                waiting = _fill(store, cases, communities)
                with _serving(store) as site:
                    columns.append(_load_times(browser, site, waiting))
        finally:
            redis.stop()
    rows = ([name, *(column[name] for column in columns)] for name in columns[0])
    print_table(["ms to load, median / worst", "SQLite", "Redis"], rows)
    print(f"\n{cases:,} cases in {communities} communities, of which {waiting:,} wait.")


if __name__ == "__main__":
    typer.run(main)
