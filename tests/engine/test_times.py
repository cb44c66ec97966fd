import io
from datetime import UTC, datetime

import pytest

from chatwarden.errors import InputError
from chatwarden.memory.identity import time_of
from chatwarden.reading.events import event_columns, to_events
from chatwarden.reading.lines import BadRecord
from chatwarden.reading.records import read_records
from chatwarden.reading.times import Dates, TimeReader

EVENING = datetime(2026, 1, 31, 18, 5, tzinfo=UTC).timestamp()
DAY = 86400


def _times(*cells, header="time", author="ann", dates=None):
    table = f"{header};player;text\n" + "".join(f"{cell};{author};hi\n" for cell in cells)
    stream = io.BufferedReader(io.BytesIO(table.encode()))
    records = read_records(stream, "log.csv", event_columns("chat", None))
    return [
        each if isinstance(each, BadRecord) else time_of(each, float("inf"))
        for each in to_events(records, "chat", TimeReader(dates))
    ]


@pytest.mark.parametrize(
    "cell",
    [
        "2026-01-31T18:05:00Z",
        "2026-01-31 18:05",
        "2026-01-31T19:05:00.0000000+01:00",
        "2026/1/31 18:05",
        "31.01.2026 18:05",
        "31/01/2026 18:05",
        "1/31/26 6:05 PM",
        "31-Jan-26 06:05 PM",
        "Sat, 31 Jan 2026 18:05:00 GMT",
        "January 31, 2026 19:05 UTC+1",
        "46053.753472",
        "202601311805",
        "20260131180500",
        f"{EVENING:.0f}",
        f"{EVENING:.0f},0",
        f"{EVENING * 1000:.0f}",
    ],
)
def test_a_time_is_the_same_however_it_is_spelled(cell):
    assert _times(cell) == [EVENING]


def test_the_day_and_the_time_may_have_a_column_each():
    assert _times("31.01.2026;18:05", header="Date;Time") == [EVENING]


def test_a_later_date_shows_the_order_of_earlier_ones():
    expected = [EVENING + DAY, EVENING]

    assert _times("01/02/2026 18:05", "31/01/2026 18:05") == expected
    assert _times("02/01/2026 18:05", "01/31/2026 18:05") == expected


def test_an_order_that_stays_in_doubt_is_named():
    with pytest.raises(InputError, match=r"Line 2: 01/02/2026.*--dates day-first"):
        _times("01/02/2026 18:05")

    assert _times("01/02/2026 18:05", dates=Dates.DAY_FIRST) == [EVENING + DAY]


@pytest.mark.parametrize(
    "cell",
    ["secret", "2026-01-31 18:05 CST", "9" * 400, "01/31/2026", "1:2 +9999", "1:" + "9" * 90],
)
def test_a_bad_time_refuses_only_its_row(cell):
    good, bad = _times("31/01/2026 18:05", cell)

    assert (good, bad.line) == (EVENING, 3)
    assert "secret" not in bad.problem


def test_a_time_that_cannot_matter_is_not_read():
    assert _times("soon", author="") == _times("soon", dates=Dates.IGNORE) == [float("inf")]
