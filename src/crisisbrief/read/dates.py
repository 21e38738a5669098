"""One date, or one time of day, as people write it in any language."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache, lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from crisisbrief import data

MONTH, YEAR, ORDINAL = r"[^\s\d,./:;()-]{3,12}", r"(?:19|2\d)\d\d", r"(?:st|nd|rd|th|er|º|o|\.)?"
YEAR_FIRST = rf"{YEAR}(?:[-/.]| ?[年년]) ?\d\d?(?:[-/.]| ?[月월]) ?\d\d?"
YEAR_LAST = rf"\d\d?[/.-] ?\d\d?[/.-] ?(?:{YEAR}|\d\d)"
BEFORE_YEAR = rf"\d\d?{ORDINAL}[ /-]?(?:de |of )?{MONTH}\.?,?[ /-]?(?:del? )?"
WHOLE = rf"{YEAR_FIRST}|{YEAR_LAST}|{BEFORE_YEAR}{YEAR}|{MONTH}\.? \d\d?{ORDINAL},? {YEAR}"
DATE = rf"{WHOLE}|{BEFORE_YEAR}\d\d"  # Polars and `re` both take these
KNOWN = data.table("dates")
BUDDHIST_ERA = 543

CLOCK = re.compile(
    r"(?<!\d)(\d\d?)(?: ?[:.h时時시] ?(\d\d)|(\d\d)|(?= ?(?:[ap]\.? ?m|h)))(?:[:.]?(\d\d)(?:[.,]\d+)?)?(?!\d)"
)
UNTIL = re.compile(r"^(\W*\d\d?[:.]?\d\d) ?(?:[-–]|to) ?\d\d?[:.]?\d\d")
OFFSET = re.compile(r"(?:GMT|UTC|(?<=[\dMm])) ?([+-])(\d\d?):?(\d\d)?\)?(?: \(.*\))?\s*$")
ABBREVIATION = re.compile(r"(?<![A-Za-z])(?!AM|PM|HRS|PTG)([A-Z]{3,5}|UT|Z)\)?\s*$")


def _any_word(words: list[str], signs: list[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d])(?:{'|'.join(words)})(?![^\W\d])|{'|'.join(signs)}")


NIGHT, AFTERNOON, MORNING = (_any_word(**KNOWN[part]) for part in ("night", "afternoon", "morning"))


class Order(NamedTuple):
    """Of some dates, those that can be read only day first, only month first, and either way."""

    days: list[str]
    months: list[str]
    doubtful: list[str]


def order(dates: Collection[str]) -> Order:
    found = Order([], [], [])
    for written in dates:
        if re.fullmatch(YEAR_LAST, written):
            one, other = day(written, True), day(written, False)
            if one != other:
                (found.doubtful if one and other else found.days if one else found.months).append(written)
    return found


@lru_cache(4096)
def _named(written: str, year: int) -> date | None:
    """A date with its month's name, given without its year."""
    words = re.sub(r"(?<=\d)(?:st|nd|rd|th|er|º|o)\b|\b(?:of|del?)\b|[-/.,]|(?<=\d)(?=\D)", " ", written).split()
    for form in ("%d %B %Y", "%B %d %Y"):
        for spelling in (form, form.replace("B", "b")):
            with suppress(ValueError):
                return datetime.strptime(f"{' '.join(words)} {year}", spelling).date()
    from dateparser import DateDataParser

    parser = DateDataParser(KNOWN["languages"], settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
    found = parser.get_date_data(f"{' '.join(words)} {year}").date_obj
    return found.date() if found and str(found.day) in (word.lstrip("0") for word in words) else None


def day(written: str, day_first: bool) -> date | None:
    """The day that a match of `DATE` names, if there is such a day."""
    numbers = [int(number) for number in re.findall(r"\d+", written)]
    year_first = re.fullmatch(YEAR_FIRST, written)
    year = numbers.pop(0 if year_first else -1)
    year += 2000 if year < 70 else 1900 if year < 100 else -BUDDHIST_ERA if year > 2500 else 0
    if len(numbers) == 1:
        return _named(written.rstrip("0123456789"), year)
    with suppress(ValueError):
        return date(year, *(reversed(numbers) if day_first and not year_first else numbers))
    return None


def _abbreviations(zone: ZoneInfo) -> dict[str | None, timedelta | None]:
    seasons = (datetime(2025, month, 1, tzinfo=zone) for month in (1, 7))
    return {season.tzname(): season.utcoffset() for season in seasons}


@cache
def _offsets(zone: ZoneInfo) -> dict[str | None, timedelta | None]:
    """By abbreviation. The zone's own have none, as they only say that a time is local."""
    known: dict[str | None, timedelta | None] = {
        name: timedelta(hours=hours) for name, hours in KNOWN["offsets"].items()
    }
    for name in reversed(KNOWN["zones"]):
        known |= _abbreviations(ZoneInfo(name))
    return known | {name: None for name in _abbreviations(zone) if name != "GMT"}


def clock(written: str, zone: ZoneInfo) -> tuple[timedelta, bool] | None:
    """From what stands beside a date: the time since midnight, and whether that is UTC's midnight or the zone's."""
    written, offset = UNTIL.sub(r"\1", written), None
    if stated := OFFSET.search(written):
        offset = int(f"{stated[1]}1") * timedelta(hours=int(stated[2]), minutes=int(stated[3] or 0))
    elif stated := ABBREVIATION.search(written):
        if stated[1] not in _offsets(zone):
            return None
        offset = _offsets(zone)[stated[1]]
    written = written[: stated.start() if stated else None].lower()
    if re.search(r"\d", CLOCK.sub("", written, count=1)):
        return None
    found = CLOCK.search(written)
    hour, minute, second = map(int, (found[1], found[2] or found[3] or 0, found[4] or 0)) if found else (0, 0, 0)
    if found and 1 <= hour <= 12:
        if NIGHT.search(written):
            hour = hour % 12 + 12 * (6 <= hour < 12)
        elif AFTERNOON.search(written):
            hour = hour % 12 + 12
        elif MORNING.search(written):
            hour %= 12
    if (hour, minute) > (24, 0) or minute > 59 or second > 60:
        return None
    return timedelta(hours=hour, minutes=minute, seconds=second) - (offset or timedelta()), offset is not None
