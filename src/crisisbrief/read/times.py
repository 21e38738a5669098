"""Times as platforms, spreadsheets and people write them."""

import re
from datetime import UTC, datetime
from itertools import product
from typing import NamedTuple
from zoneinfo import ZoneInfo

import polars as pl

from crisisbrief.errors import CrisisbriefError
from crisisbrief.tables import TIME

VALUE = pl.col("value")
WITH_OFFSET = (
    "%Y-%m-%dT%H:%M:%S%.f%#z",
    "%Y-%m-%d %H:%M:%S%.f%#z",
    "%a %b %d %H:%M:%S %z %Y",  # Twitter
    "%a, %d %b %Y %H:%M:%S %z",  # RSS
)
DATES = ("%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%B %d, %Y", "%d-%b-%Y")
CLOCKS = ("T%H:%M:%S%.f", " %H:%M:%S%.f", " %H:%M", "", " %I:%M %p", " %I:%M:%S %p")
YEAR_LAST = r"^(?:\p{L}+,? )?(?<first>\d{1,2})[/.-] ?(?<second>\d{1,2})[/.-] ?(?<year>\d{4}|\d\d)\b,?(?<rest>.*)$"
YEARS = (1900, 2200)
SERIAL_DAYS = (20_000, 80_000)  # a spreadsheet's days since 1899-12-30, for 1954 to 2119
SERIAL_1970 = 25_569
HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
BLANKS = ("", "0", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "unknown")
DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 2))  # a value that reads the same against both is a whole date
MOST_ODD = 1000  # distinct values that may fail one by one before the rest are given up


class Times(NamedTuple):
    values: pl.Series  # `tables.TIME`
    unreadable: pl.Series  # what was written where a time could not be made out


def _localise(naive: pl.Expr, zone: ZoneInfo) -> pl.Expr:
    """An hour that the clocks repeat is its first; one that they skip is the next."""
    hours = (naive, naive + pl.duration(hours=1))
    zoned = (hour.dt.replace_time_zone(zone.key, ambiguous="earliest", non_existent="null") for hour in hours)
    return pl.coalesce(zoned).dt.convert_time_zone("UTC")


def _numbers(zone: ZoneInfo) -> pl.Expr:
    """Unix time in any unit from seconds to nanoseconds, or a spreadsheet's serial day."""
    number = VALUE.str.replace(",", ".").cast(pl.Float64, strict=False)
    scale = 1000.0 ** ((number.log10() - 8) // 3)
    unix = pl.when(number.is_between(1e8, 1e19)).then(number * (1e6 / scale)).round().cast(pl.Int64, strict=False)
    serial = pl.when(number.is_between(*SERIAL_DAYS)).then((number - SERIAL_1970) * 86_400).round().cast(pl.Int64)
    return pl.coalesce(unix.cast(TIME), _localise((serial * 1_000_000).cast(pl.Datetime("us")), zone))


def _is_day_first(name: str, dates: pl.DataFrame, day_first: bool | None) -> bool:
    """What the dates themselves prove, or else what the user said."""
    first, second = pl.col("first").cast(int), pl.col("second").cast(int)
    days, months = dates.filter(first > 12, second <= 12)["value"], dates.filter(second > 12, first <= 12)["value"]
    if days.is_empty() != months.is_empty():
        return months.is_empty()
    doubtful = dates.filter(first != second, first <= 12, second <= 12)["value"]
    if day_first is not None or (doubtful.is_empty() and days.is_empty()):
        return bool(day_first)
    cause = (
        f"{doubtful[0]!r} could be day/month or month/day"
        if days.is_empty()
        else f"{days[0]!r} has the day first but {months[0]!r} has the month first"
    )
    raise CrisisbriefError(f"In {name}, {cause}. Say which with --day-first or --month-first.")


def _year_first(name: str, values: pl.Series, day_first: bool | None) -> pl.Series:
    """Rewrite 31/01/2024 and 1/31/24 as 2024-01-31."""
    parts = values.to_frame("value").with_columns(VALUE.str.extract_groups(YEAR_LAST).struct.unnest())
    day, month = ("first", "second") if _is_day_first(name, parts.drop_nulls(), day_first) else ("second", "first")
    year = pl.col("year").str.replace(r"^[7-9]\d$", "19${0}").str.replace(r"^\d\d$", "20${0}")
    rewritten = pl.format("{}-{}-{}{}", year, pl.col(month).str.zfill(2), pl.col(day).str.zfill(2), "rest")
    return parts.select(pl.coalesce(rewritten, VALUE)).to_series()


def _odd_time(value: str, zone: ZoneInfo) -> datetime | None:
    """Any other spelling, provided that it names the year, month and day, and no zone that we do not know."""
    from dateutil import parser

    def offset(abbreviation: str | None, seconds: int | None) -> ZoneInfo | int | None:
        own = {datetime(2025, month, 1, tzinfo=zone).tzname() for month in (1, 7)}
        if seconds is not None or abbreviation is None:
            return seconds
        return zone if abbreviation in own else HOURS[abbreviation] * 3600

    if len(value) > 80 or re.match(r"\d{4}-(?:1[3-9]|[2-9]\d)", value):  # dateutil would swap day and month
        return None
    value = re.sub(r"(?:GMT|UTC)(?=[+-]\d)| \(.*\)$", "", value)  # dateutil reads GMT+2 as two hours behind
    try:
        one, other = (parser.parse(value, default=default, tzinfos=offset) for default in DEFAULTS)
        return one.replace(tzinfo=one.tzinfo or zone).astimezone(UTC) if one == other else None
    except (ValueError, ArithmeticError, KeyError):
        return None


def _odd_times(values: pl.Series, zone: ZoneInfo) -> pl.Series:
    found: dict[str, datetime | None] = {}
    failures = 0
    for value in values.unique().sort():
        found[value] = _odd_time(value, zone) if failures < MOST_ODD else None
        failures += found[value] is None
    return pl.Series([found[value] for value in values], dtype=TIME)


def parse(name: str, written: pl.Series, zone: ZoneInfo, day_first: bool | None) -> Times:
    """Try each spelling on the values that are still unread, commonest first."""
    times = pl.repeat(None, len(written), dtype=TIME, eager=True)
    left = written.to_frame("value").with_row_index().drop_nulls()

    def take(reading: pl.Expr | pl.Series) -> None:
        nonlocal left
        if left.height:
            found = pl.col("found")
            tried = left.with_columns(found=reading).with_columns(
                pl.when(found.dt.year().is_between(*YEARS)).then(found)
            )
            done = tried.drop_nulls("found")
            times.scatter(done["index"], done["found"])
            left = tried.filter(found.is_null()).drop("found")

    def strptime(form: str) -> pl.Expr:
        return VALUE.str.to_datetime(form, time_unit="us", strict=False, cache=False)

    take(strptime("%Y-%m-%dT%H:%M:%SZ").dt.replace_time_zone("UTC"))  # a fixed width is read four times as fast
    take(strptime(WITH_OFFSET[0]))
    left = left.with_columns(VALUE.str.strip_chars(" \t\r\n'\xa0")).filter(~VALUE.str.to_lowercase().is_in(BLANKS))
    take(_numbers(zone))
    if left.is_empty():
        return Times(times, written.clear())
    left = left.with_columns(
        _year_first(name, left["value"], day_first).str.replace(r" (?:GMT|UTC)$", " +0000").alias("value")
    )
    for form in WITH_OFFSET:
        take(strptime(form))
    for date, clock in product(DATES, CLOCKS):
        take(_localise(strptime(date + clock), zone))
    take(_odd_times(left["value"], zone))
    return Times(times, written.gather(left["index"]))
