"""Reporting periods, by the clock of the user's time zone."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import polars as pl

from crisisbrief.errors import CrisisbriefError
from crisisbrief.records import Span


def time_zone(name: str | None) -> ZoneInfo:
    """The named zone, or the machine's."""
    try:
        if name is None:
            from tzlocal import get_localzone_name

            name = get_localzone_name() or "UTC"
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise CrisisbriefError(
            f"{name or 'The setting of this machine'} is not a known time zone. "
            "Name one with --timezone, such as America/Los_Angeles or UTC."
        ) from error


def moment(time: datetime | str, zone: ZoneInfo) -> datetime:
    """A time without a zone is in `zone`, and a date alone means the end of that day."""
    if isinstance(time, str):
        try:
            time = datetime.fromisoformat(time + "T23:59:59.999999" * (len(time) == len("2025-05-12")))
        except ValueError as error:
            raise CrisisbriefError(f"{time!r} is not a time. Write it as 2025-05-12 or 2025-05-12T18:00.") from error
    return (time if time.tzinfo else time.replace(tzinfo=zone)).astimezone(UTC)


def _hours(period: str) -> int:
    match = re.fullmatch(r"(\d{1,2})h", "24h" if period == "day" else period)
    if not match or not int(match[1]) or 24 % int(match[1]):
        raise CrisisbriefError(f"{period!r} is not a period. Use day, all, or hours that divide a day, such as 12h.")
    return int(match[1])


def divide(times: pl.Series, period: str, zone: ZoneInfo) -> tuple[pl.Series, list[Span]]:
    """Each time's period, and the periods that have posts, oldest first. Posts without times form the first."""
    local = times.dt.convert_time_zone(zone.key)
    if period == "all":
        first, last = local.to_frame("t").select(first=pl.min("t"), last=pl.max("t")).row(0)
        return pl.zeros(len(times), pl.Int32, eager=True), [Span(first, last, len(times))]
    hours = _hours(period)
    starts = local.dt.replace_time_zone(None).dt.truncate(f"{hours}h").rename("start")
    counts = starts.value_counts().sort("start")
    spans = [
        Span(
            start and start.replace(tzinfo=zone), start and (start + timedelta(hours=hours)).replace(tzinfo=zone), posts
        )
        for start, posts in counts.iter_rows()
    ]
    position = (starts.rank("dense").cast(pl.Int32) - (0 if times.has_nulls() else 1)).fill_null(0)
    return position, spans
