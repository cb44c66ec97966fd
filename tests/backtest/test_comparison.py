import json
import random
from collections import Counter, defaultdict

import pytest

from chatwarden import batching
from chatwarden.backtest.scoring_once import ScoringOnce
from chatwarden.memory import Status, open_memory
from chatwarden.names.scorer import NameScorer
from chatwarden.scoring.chat import ChatScorer

INSULT = "you are a useless idiot"
DAY = 86_400
HARSH = """
blocked_terms = ["goldshop"]
allowed_terms = ["idiot"]
[channels.staff]
exempt = true
[strikes]
half_life_days = 0.5
ladder = [{points = 3, timeout_minutes = 5}, {points = 9, timeout_minutes = 90, case = true}]
[context]
raid_accounts = 3
"""


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(batching, "_MOST_ITEMS", 50)


def busy_week():
    chance = random.Random(1)
    texts = [*["gg wp"] * 6, INSULT, "k y s", "visit goldshop", "I want to kill myself"]
    rows = []
    for at in range(0, 7 * DAY, 2000):
        place = chance.choice(["eu", "us"]), chance.choice(["lobby", "staff"])
        rows.append((at, *place, f"p{chance.randrange(12)}", chance.choice(texts)))
    rows += [(DAY + n, "eu", "lobby", "splitter", piece) for n, piece in enumerate("kys", 1)]
    rows += [(2 * DAY + n, "eu", "lobby", f"raider{n}", "k y s") for n in range(1, 8)]
    rows = [(f"m{n}", *row) for n, row in enumerate(sorted(rows))]
    # As when two exports overlap.
    return rows + rows[-60:]


@pytest.mark.parametrize("order", [list, reversed])
def test_each_side_equals_a_recorded_scan_under_its_policy(
    run, backtest, log, write, tmp_path, small_batches, order
):
    path = log("id at community channel author text", order(busy_week()))
    policies = {"old": "standard", "new": write("harsh.toml", HARSH)}

    report = backtest(path, "--policy", policies["new"])

    scans = {}
    for side, policy in policies.items():
        store = tmp_path / f"{side}.db"
        lines = run("scan", path, "--record", "--store", store, "--policy", policy).stdout
        scans[side] = verdicts = [json.loads(line) for line in lines.splitlines()]
        timeouts = defaultdict(dict)
        for effect in (each for verdict in verdicts for each in verdict["effects"]):
            if effect["type"] == "timeout":
                player = effect["community"], effect["author"]
                timeouts[player][effect["message"]] = effect["seconds"]
        with open_memory(store) as memory:
            queue = list(memory.cases.find(status=Status.OPEN))

        assert timeouts
        assert {"raid", "self_harm"} <= {case.topic for case in queue}
        assert any("split over" in " ".join(each["reasons"]) for each in verdicts)
        totals = report[side]
        assert +Counter(totals["actions"]) == Counter(each["action"] for each in verdicts)
        assert {
            (each["community"], each["author"]): each[side]
            for each in report["players"]
            if each[side]["count"]
        } == {
            player: {"count": len(own), "seconds": sum(own.values())}
            for player, own in timeouts.items()
        }
        assert totals["timeouts"] == sum(map(len, timeouts.values()))
        assert totals["players_timed_out"] == len(timeouts)
        assert totals["cases"] == len(queue) == sum(day["cases"][side] for day in report["days"])
    assert [(each["id"], each["old"], each["new"]) for each in report["changes"]] == [
        (old["id"], old["action"], new["action"])
        for old, new in zip(scans["old"], scans["new"], strict=True)
        if old["action"] != new["action"]
    ]
    assert report["changed"] == len(report["changes"]) > 0


def test_points_fade_by_the_log_s_own_times(backtest, log):
    rows = [(60 * n, "burst", INSULT) for n in range(4)]
    rows += [(30 * DAY * n, "seldom", INSULT) for n in range(1, 5)]

    report = backtest(log("at author text", rows), "--policy", "standard", "--against", "relaxed")

    assert [(each["author"], each["old"], each["new"]) for each in report["players"]] == [
        ("burst", {"count": 0, "seconds": 0}, {"count": 1, "seconds": 600})
    ]
    assert report["notes"] == []


def test_the_daily_load_needs_times_but_no_authors(backtest, log):
    rows = [(0, "k y s"), (9, "k y s"), (DAY, "gg wp"), (5 * DAY, "k y s")]

    report = backtest(log("at text", rows), "--policy", "strict")

    assert [(day["date"], day["messages"], day["cases"]["new"]) for day in report["days"]] == [
        ("2026-03-01", 2, 2),
        ("2026-03-02", 1, 0),
        ("2026-03-06", 1, 1),
    ]
    assert report["new"]["cases_per_day"] == 1
    assert [note.split(":")[0] for note in report["notes"]] == ["No author (every record)"]


@pytest.mark.parametrize(
    ("times", "note", "days"),
    [
        (["", ""], "No time, or one in the future (every record)", 0),
        (["2026-03-01", "2999-01-01"], "in the future (1 of 2, first on line 3)", 1),
        (["75", "90"], "A time with no date", 0),
        (["2026-03-09", "2026-03-01"], "Older than the record before (1 of 2, first on line 3)", 2),
        (["2026-03-01 10:00", "2026-03-01 11:30"], "The log spans 1.5 hours", 1),
    ],
)
def test_the_report_says_what_the_times_cannot_show(backtest, log, times, note, days):
    path = log("time author text", [(each, "p1", "k y s") for each in times])

    report = backtest(path, "--policy", "strict")

    assert note in " ".join(report["notes"])
    assert report["new"]["cases"] == 2
    assert len(report["days"]) == days
    assert (report["new"]["cases_per_day"] is None) == (not days)


def test_without_times_a_policy_never_differs_from_itself(backtest, log, small_batches):
    rows = [(f"p{n % 60}", "k y s" if n < 60 else INSULT) for n in range(180)]

    report = backtest(log("author text", rows), "--policy", "standard")

    assert report["old"] == report["new"]
    # 4 + 3 + 3 points reach the step of 10 only if none has faded between the batches.
    assert report["new"]["players_timed_out"] == 60


def test_against_is_the_configured_policy_unless_given(backtest, log, write):
    path = log("text", [("gg wp",)])
    write("chatwarden.toml", 'policy = "relaxed"')

    assert backtest(path, "--policy", "strict")["old"]["policy"].startswith("relaxed-")
    given = backtest(path, "--policy", "strict", "--against", "standard")
    assert given["old"]["policy"].startswith("standard-")


@pytest.mark.parametrize("more", [(), ("--false-positive-rate", "0.9", "--write-policy", "p.toml")])
@pytest.mark.parametrize(("scorer", "kind"), [(ChatScorer, ()), (NameScorer, ("--names",))])
def test_a_model_reads_each_text_once(
    backtest, log, monkeypatch, small_batches, scorer, kind, more
):
    read, score = Counter(), scorer.score

    def counting(self, items):
        read.update(getattr(item, "name", item) for item in items)
        return score(self, items)

    monkeypatch.setattr(scorer, "score", counting)
    rows = [(f"{INSULT} {'yes ' * (n % 11)}{'no ' * (n // 11)}", n % 3 or "") for n in range(110)]
    rows = [(text, label and label - 1) for text, label in rows]

    backtest(log("text label", rows), "--policy", "strict", *kind, *more)

    assert len(read) == len(rows)
    assert set(read.values()) == {1}


def test_scores_are_kept_for_one_batch_only():
    warden = ScoringOnce("standard")

    for texts in warden.forgetting([["gg", "wp"], ["hello", "there"]]):
        warden.check_many(texts)
        assert len(warden.known) == 2


def test_names_are_backtested(backtest, log, write):
    policy = write("new.toml", 'blocked_terms = ["crushers"]')

    report = backtest(log("name", [("Skull Crushers",), ("Sunny",)]), "--names", "--policy", policy)

    assert [(each["text"], each["old"], each["new"]) for each in report["changes"]] == [
        ("Skull Crushers", "allow", "block")
    ]


def test_the_live_store_is_neither_made_nor_opened(cli, log, tmp_path):
    path = log("at author text label", [(n, "p1", "k y s", n % 2) for n in range(6)])
    tuning = "--false-positive-rate", "1%", "--write-policy", "tuned.toml"
    path.write_text(path.read_text().replace("k y s,0", "gg wp,0"))
    home = {"CHATWARDEN_STORE": "", "HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}

    assert cli("backtest", path, *tuning, env=home).returncode == 0
    assert {each.name for each in tmp_path.iterdir()} == {"log.csv", "tuned.toml"}

    # Whatever opens this store fails.
    (tmp_path / "store.db").write_text("no database")
    assert cli("backtest", path, "--policy", "strict").returncode == 0
    assert [each.name for each in tmp_path.glob("store*")] == ["store.db"]
    assert cli("scan", path, "--record").returncode == 1
