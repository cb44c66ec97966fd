import json
from html.parser import HTMLParser

import pytest

from chatwarden.errors import InputError, PolicyError

INSULT = "you are a useless idiot"
MARKUP = '</td><script>alert(1)</script><img src="x"> {{ 7*7 }} [red]\x1b[2J\x9b\u202e ž'
RELAXED_TO_STANDARD = "--against", "relaxed", "--policy", "standard"


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(dict(attributes))

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def marked_up(log, write):
    """The arguments for a log with markup in every field that a report shows."""
    rows = [(n, MARKUP, MARKUP, MARKUP, f"goldshop {MARKUP}") for n in range(4)]
    policy = write("<img>.toml", 'blocked_terms = ["goldshop"]')
    off = write("off.toml", "exempt = true")
    return log("at community channel author text", rows), "--policy", policy, "--against", off


def test_the_page_stands_alone_and_players_text_stays_text(run, marked_up, tmp_path):
    result = run("backtest", *marked_up, "--output", "report.html")

    path = tmp_path / "report.html"
    page = Page(path.read_text("ascii"))
    assert not result.stdout
    assert not page.tags & {"script", "img", "link"}
    assert not page.attributes & {"src", "href"}
    assert "mark" in page.tags
    shown = MARKUP.replace("\x1b", r"\x1b").replace("\x9b", r"\x9b").replace("\u202e", r"\u202e")
    assert page.text.count(f"goldshop {shown}") == 4
    assert "Players who would be timed out" in page.text
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("form", ["table", "json"])
def test_players_text_cannot_act_on_a_terminal(run, marked_up, form):
    shown = run("backtest", *marked_up, "--format", form).stdout

    assert "alert(1)" in shown
    assert "[2J" in shown
    assert all(line.isprintable() for line in shown.split("\n"))


def test_json_keeps_the_text_as_it_was(backtest, marked_up):
    assert backtest(*marked_up)["changes"][0]["text"] == f"goldshop {MARKUP}"


def test_the_table_has_every_part(run, log):
    path = log("at author text label", [(n, "p-42", INSULT, 1) for n in range(30)])

    shown = " ".join(run("backtest", path, *RELAXED_TO_STANDARD).stdout.split())

    for part in (
        "The action changes for 30 of 30 (100.0%).",
        "hide 0 30 +30",
        "warn → hide 30",
        "recall 100.00% 100.00%",
        "2026-03-01 30 0 1",
        "p-42 none 4 (1870 minutes)",
        "the 20 largest changes of 30",
        "2 warn hide p-42 you",
    ):
        assert part in shown


def test_a_limit_keeps_the_largest_changes_in_the_log_s_order(backtest, log, write):
    path = log("text", [(INSULT,), ("k y s",), (INSULT,), ("k y s",)])

    report = backtest(path, "--policy", write("off.toml", "exempt = true"), "--limit", 3)

    assert [each["line"] for each in report["changes"]] == [2, 3, 5]
    assert report["changed"] == 4


def test_a_bad_record_is_named_and_the_report_is_still_written(cli, write, tmp_path):
    path = write("log.csv", f"author,text\np1,{INSULT}\np1,one,too many\n")

    result = cli("backtest", path, *RELAXED_TO_STANDARD, "--output", "report.json")

    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["messages"], report["changed"], result.returncode) == (1, 1, 1)
    assert "Refused, and in no figure: 1 of the records." in report["notes"]
    assert "line 3" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ("log.csv", "no policy to try"),
        ("log.csv --policy strikt", "Did you mean strict"),
        ("log.csv --policy strict --against gone.toml", "gone.toml cannot be read"),
        ("empty.csv --policy strict", "holds no records"),
        ("log.csv --false-positive-rate 1%", "go together"),
        *[
            (f"log.csv --false-positive-rate {rate} --write-policy new.toml", "Write 0.01 or 1%")
            for rate in ("0", "1", "nan", "some", "1e-999999999")
        ],
        ("log.csv --policy strict --output log.csv", "in use"),
        ("log.csv --policy strict --output live/store.db", "in use"),
        ("log.csv --policy own.toml --false-positive-rate 1% --write-policy own.toml", "in use"),
        ("log.csv --policy strict --output .", "is a folder"),
    ],
)
def test_a_mistake_is_refused_and_changes_no_file(run, write, tmp_path, arguments, error):
    files = {"log.csv": "text,label\ngg,0\n", "empty.csv": "text\n", "own.toml": "# mine"}
    for name, content in files.items():
        write(name, content)

    with pytest.raises((InputError, PolicyError), match=error):
        run("backtest", *arguments.split())

    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == files
