import tomllib
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from chatwarden.backtest.accuracy import rows_needed, upper_bound
from chatwarden.backtest.candidates import Candidates
from chatwarden.errors import InputError
from chatwarden.policy.loading import build_policy, load_policy

INSULT = "you are a useless idiot"
# From friendly to rude, so that the scores spread out under any model.
MIXED = [
    " ".join(words)
    for words in product(
        ["", "you", "this team is", "he is", "that was", "what a"],
        ["so", "really", "a bit", "kind of"],
        ["good", "slow", "bad", "lazy", "useless", "stupid", "trash", "noob", "weird", "dumb"],
    )
]


def tune(backtest, path, rate, *more):
    return backtest(path, "--false-positive-rate", rate, "--write-policy", "tuned.toml", *more)


def test_precision_and_recall_follow_the_labels_in_any_spelling(backtest, log):
    rows = [
        *[(INSULT, label) for label in ("Insult", "1.0", "TRUE", "fine")],
        *[("gg wp", label) for label in ("Non-Toxic", "0", "no", "other offensive", "", "spam")],
    ]

    report = backtest(log("message is_toxic", rows), "--policy", "standard")

    assert (report["messages"], report["labelled"]) == (10, 8)
    assert report["new"]["accuracy"] == {
        "true_positives": 3,
        "false_positives": 1,
        "false_negatives": 1,
        "true_negatives": 3,
        "precision": 0.75,
        "recall": 0.75,
        "false_positive_rate": 0.25,
        "recall_by_label": {"toxic": 1, "insult": 1, "other_offensive": 0},
    }
    assert "An unknown label (1 of 10, first on line 11)" in " ".join(report["notes"])


def test_labels_stay_with_their_rows_past_bad_and_waiting_ones(cli, write):
    lines = [
        f'{{"text": "{INSULT}", "sent_at": "03/01/2026", "label": true}}',
        "not json",
        '{"text": "gg", "label": null}',
        '{"text": "gg wp", "sent_at": "23/01/2026", "label": 0}',
    ]

    result = cli("backtest", "-", "--policy", "strict", "--format", "json", stdin="\n".join(lines))

    assert '"true_positives": 1, "false_positives": 0, "false_negatives": 0' in result.stdout
    assert '"labelled": 2' in result.stdout
    assert "unknown label" not in result.stdout
    assert "standard input, line 2" in result.stderr
    assert result.returncode == 1


def test_an_export_s_guard_is_not_part_of_the_text(backtest, log):
    report = backtest(log("text label", [(f"'-{INSULT}", "insult")]), "--policy", "relaxed")

    assert report["changes"][0]["text"] == f"-{INSULT}"


@pytest.mark.parametrize("names", [(), ("--names",)])
def test_the_written_policy_meets_the_rate_and_keeps_the_other_rules(backtest, log, write, names):
    base = write("base.toml", 'blocked_terms = ["goldshop"]\n[channels.kids]\npreset = "strict"')
    rows = [(text, ["kids", "all"][n % 3 % 2], 0) for n, text in enumerate(MIXED)]
    path = log("text channel label", [*rows, ("goldshop", "all", 0), ("k y s", "all", 1)])

    found = tune(backtest, path, "5%", "--policy", base, "--against", base, *names)
    again = backtest(path, "--policy", "tuned.toml", *names)

    assert again["new"] == found["new"]
    assert 0.02 < again["new"]["accuracy"]["false_positive_rate"] <= 0.05
    assert found["old"]["accuracy"]["false_positive_rate"] > 0.05
    assert "Too few" not in " ".join(found["notes"])
    assert load_policy("tuned.toml").rules[None, None].terms.blocked == {"goldshop"}


def test_room_in_the_rate_is_spent_on_warnings_and_never_on_punishment(backtest, log):
    path = log("text label", [("gg wp", 0)] * 300 + [(text, 1) for text in MIXED])

    report = tune(backtest, path, "0.01")

    assert report["new"]["accuracy"]["recall"] > report["old"]["accuracy"]["recall"]
    assert {(each["old"], each["new"]) for each in report["transitions"]} == {("allow", "warn")}


def test_too_few_rows_are_said_to_be_and_lower_nothing(backtest, log, tmp_path):
    path = log("text label", [("gg wp", 0)] * 298 + [(text, 1) for text in MIXED])

    report = tune(backtest, path, "0.01")

    assert "298, where it takes 299" in report["notes"][0]
    written = (tmp_path / "tuned.toml").read_text()
    assert written.startswith("# Too few")
    assert tomllib.loads(written) == {"preset": "standard"}


def test_split_messages_count_towards_the_rate(backtest, log, write, warden):
    pieces = ["id", "iot"]
    assert {each.action for each in warden.check_many(pieces)} == {"allow"}
    rows = [(n, "p1", piece, 0) for n, piece in enumerate(pieces)]
    path = log("at author text label", rows)

    report = tune(backtest, path, "0.1")

    assert report["old"]["accuracy"]["false_positives"] == 1
    assert backtest(path, "--policy", "tuned.toml")["new"]["accuracy"]["false_positives"] == 0


@pytest.mark.parametrize(
    ("label", "error"), [(0, "No thresholds meet that rate"), (1, "No record is labelled harmless")]
)
def test_a_rate_that_cannot_be_met_writes_nothing(backtest, log, write, label, error):
    base = write("base.toml", 'blocked_terms = ["goldshop"]')
    earlier = write("tuned.toml", "# mine")

    with pytest.raises(InputError, match=error):
        tune(backtest, log("text label", [("goldshop", label)]), "1%", "--policy", base)

    assert earlier.read_text() == "# mine"
    assert not list(earlier.parent.glob("*.partial"))


@some.composite
def sections(draw):
    values = sorted(draw(some.lists(some.sampled_from([0.1, 0.5, 0.7, 0.95]), min_size=3)))
    ladder = {
        action: draw(some.sampled_from([value, value, "never"]))
        for action, value in zip(["warn", "hide", "escalate"], values, strict=False)
        if draw(some.booleans())
    }
    preset = draw(some.sampled_from([{}, {"preset": "strict"}, {"preset": "relaxed"}]))
    return preset | {"thresholds": {"threat": ladder}}


@settings(max_examples=25)
@given(sections(), sections(), sections())
def test_any_policy_s_candidates_load_and_act_ever_later(top, channel, profile):
    policy = build_policy(top | {"channels": {"a": channel}, "profiles": {"b": profile}}, "own")
    candidates = Candidates(policy, "chat", "tuned")

    places = sorted({*range(0, len(candidates), 25), candidates.own, len(candidates) - 1})
    for key in policy.rules:
        ladders = [candidates[place].rules[key].thresholds["threat"] for place in places]
        firsts = [min(each.warn, each.hide, each.escalate) for each in ladders]
        assert firsts == sorted(firsts)
        assert firsts[-1] >= 1


def test_the_statistics_are_the_textbook_s():
    assert rows_needed(0.05) == 59
    # The upper end of Wilson's 90% interval.
    assert upper_bound(10, 100) == pytest.approx(0.1604, abs=1e-4)
