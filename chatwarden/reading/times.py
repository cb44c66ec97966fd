"""Times as people and programs write them."""

import re
from datetime import UTC, datetime, timedelta, timezone
from enum import StrEnum
from functools import lru_cache

from ..clock import DAY, EPOCH, to_datetime
from ..errors import EventError, InputError

_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_COMPACT = re.compile(r"(20\d\d(?:0[1-9]|1[0-2])[0-3]\d)(\d{4}|\d{6})?")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([./-])(\d\d?)\2\d{2,4}")
_NAMED_OFFSET = re.compile(r"(?:UTC|GMT)(?=[+-]\d)")
# As seconds, this is the year 5138.
_MOST_SECONDS = 1e11
# The years 2010 to 2049. As seconds into a match, they would start after eleven hours.
_SPREADSHEET_DAYS = (40179, 54789)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_REMEDY = "Write it as 2027-01-31 18:05:00, or leave times out with --dates ignore."


class Dates(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    IGNORE = "ignore"


class AmbiguousDateError(InputError):
    """Such as 03/01/2027, before any date has shown which comes first."""


class TimeReader:
    """One file's times. Its first date that can be read only one way settles the rest."""

    def __init__(self, dates: Dates | None = None, *, every_time: bool = False) -> None:
        self.dates = dates
        self.every_time = every_time
        # The first number shows what kind all of them are.
        self._counts_days: bool | None = None
        self._is_compact: bool | None = None

    def read(self, value: object) -> datetime | None:
        if self.dates is Dates.IGNORE or not (written := str(value).strip()):
            return None
        try:
            return (self._from_number if _NUMBER.fullmatch(written) else self._from_text)(written)
        except (ValueError, ArithmeticError):
            raise EventError(f"The time cannot be read. {_REMEDY}") from None

    def _from_number(self, written: str) -> datetime:
        compact = _COMPACT.fullmatch(written)
        if self._is_compact is None:
            self._is_compact = bool(compact)
        if compact and self._is_compact:
            return datetime.fromisoformat(f"{compact[1]}T{compact[2] or '00'}")
        number = float(written.replace(",", "."))
        if self._counts_days is None:
            self._counts_days = _SPREADSHEET_DAYS[0] <= number < _SPREADSHEET_DAYS[1]
        if self._counts_days:
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * DAY))
        while _MOST_SECONDS < number < 1e20:
            number /= 1000
        return to_datetime(number)

    def _from_text(self, written: str) -> datetime:
        try:
            return datetime.fromisoformat(written)
        except ValueError:
            date = _YEAR_LAST.search(written)
            return _parse(written, day_first=bool(date and self._is_day_first(date)))

    def _is_day_first(self, date: re.Match[str]) -> bool:
        first, second = int(date[1]), int(date[3])
        if self.dates is None and first != second:
            if first > 12 or (date[2] == "." and second <= 12):
                self.dates = Dates.DAY_FIRST
            elif second > 12:
                self.dates = Dates.MONTH_FIRST
            else:
                raise AmbiguousDateError(
                    f"{date[0]} may give the day or the month first. Say which, with "
                    "--dates day-first or --dates month-first."
                )
        if (second if self.dates is Dates.DAY_FIRST else first) > 12:
            raise EventError("The day and the month are swapped, unlike the others. Correct it.")
        return self.dates is Dates.DAY_FIRST


def is_time_of_day(value: object) -> bool:
    return bool(re.match(r"\s*\d\d?:\d\d", str(value)))


@lru_cache(1024)
def _parse(written: str, *, day_first: bool) -> datetime:
    from dateutil import parser

    def zone(name: str | None, offset: int | None) -> timezone:
        if name and offset is None:
            raise EventError("The time zone's name is ambiguous. Write an offset, such as +01:00.")
        return timezone(timedelta(seconds=offset or 0))

    # dateutil reads UTC+1 as POSIX does, an hour behind.
    written = _NAMED_OFFSET.sub(" ", written[:100])
    return parser.parse(written, default=EPOCH, dayfirst=day_first, tzinfos=zone)
