"""A column of times, as platforms, spreadsheets and people write them."""

from datetime import timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

import polars as pl

from crisisbrief.errors import CrisisbriefError
from crisisbrief.read import dates
from crisisbrief.records.posts import TIME

VALUE = pl.col("value")
WITH_OFFSET = (
    "%Y-%m-%d %H:%M:%S%.f%#z",
    "%a %b %d %H:%M:%S %z %Y",  # Twitter
    "%a, %d %b %Y %H:%M:%S %z",  # RSS
    "%Y-%m-%dT%H:%M%#z",
    "%Y-%m-%d %H:%M%#z",
)
LOCAL = ("%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%d %H:%M", "%a %b %d %H:%M:%S %Y")
RESPELT = {
    r"^((?:19|20)\d\d)([01]\d)([0-3]\d)(?:[T _]?([0-2]\d[0-5]\d(?:[0-5]\d)?Z?))?$": "${1}-${2}-${3} ${4}",
    r"^([0-3]\d) ?(\d{4}Z?) ?([A-Za-z]{3}) ?(\d\d|\d{4})$": "${1} ${3} ${4}, ${2}",  # a date-time group
    r" (?:GMT|UTC)$": " +0000",
}
PARTS = rf"^(?<before>|.*?[^\w:./-]|\d\d?:\d\d-)(?<date>{dates.DATE})(?<after>|\.|\.\D.*|[^\d:.].*)$"
ONLY_A_CLOCK = r"^(?:\d\d?[:.h]?\d\d(?:[:.]\d\d)?|\d\d? ?[AaPp]\.?[Mm])(?: ?[^\d\s/.-]\D*| ?[-–+] ?\d\d?[:.]?\d\d|\.)?$"
DIGITS = {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0, 0x966, 0x9E6, 0xE50, 0x1040) for digit in range(10)}
YEARS = (1900, 2200)
SERIAL_DAYS = (20_000, 80_000)  # a spreadsheet's days since 1899-12-30, for 1954 to 2119
SERIAL_1970 = 25_569
BLANKS = ("", "0", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "unknown")
MOST_ODD = 200  # distinct dates that may fail one by one before the rest are given up
FAR, FAR_SPANS, FEW = timedelta(days=25), 10, 0.25  # a few times are doubted this far, and so many spans, from the rest


class Times(NamedTuple):
    values: pl.Series  # `tables.TIME`
    unreadable: pl.Series  # what was written where a time could not be made out
    contrary: list[str]  # dates that cannot be in the order that the user gave


def plain(written: pl.Expr) -> pl.Expr:
    """With Western digits and plain spaces, and without direction marks."""
    spelt = written.str.normalize("NFKC").str.replace_many(DIGITS).str.replace_all(r"\p{Cf}", "")
    return spelt.str.replace_all(r"\s{2,}|[\s--[ ]]", " ").str.strip_chars(" '")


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


def _is_day_first(name: str, order: dates.Order) -> bool:
    """What the dates themselves prove."""
    if bool(order.days) != bool(order.months) or not any(order):
        return bool(order.days)
    cause = (
        f"{order.days[0]!r} has the day first but {order.months[0]!r} has the month first"
        if order.days
        else f"{order.doubtful[0]!r} could be day/month or month/day"
    )
    raise CrisisbriefError(f"In {name}, {cause}. Say which with --day-first or --month-first.")


def _spelt_out(name: str, values: pl.Series, zone: ZoneInfo, day_first: bool | None) -> tuple[pl.Series, list[str]]:
    """Each value is split into its date and the rest, and there are few enough of either to read one by one."""
    distinct = values.unique().to_frame("value")
    parts = distinct.with_columns(VALUE.str.extract_groups(PARTS).struct.unnest()).drop_nulls("date")
    parts = parts.select("value", "date", rest=pl.format("{} {}", "before", "after"))
    written = parts["date"].unique().sort().to_list()
    order = dates.order(written)
    first = _is_day_first(name, order) if day_first is None else day_first
    contrary = order.months if first else order.days
    days, failures = {}, -len(contrary)
    for each in written:
        days[each] = dates.day(each, first) if failures < MOST_ODD else None
        failures += days[each] is None
    clocks = pl.DataFrame(
        [(rest, *found) for rest in parts["rest"].unique() if (found := dates.clock(rest, zone))],
        schema={"rest": pl.String, "since": pl.Duration("us"), "utc": pl.Boolean},
        orient="row",
    )
    midnight = pl.col("date").replace_strict(days, default=None, return_dtype=pl.Date).cast(pl.Datetime("us"))
    naive = midnight + pl.col("since")
    time = pl.when("utc").then(naive.dt.replace_time_zone("UTC")).otherwise(_localise(naive, zone))
    found_times = parts.join(clocks, on="rest").select("value", time=time)
    return values.to_frame("value").join(found_times, on="value", how="left", maintain_order="left")["time"], contrary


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
    take(strptime("%Y-%m-%dT%H:%M:%S%.f%#z"))
    left = left.with_columns(plain(VALUE)).filter(~VALUE.str.to_lowercase().is_in(BLANKS))
    for spelling, usual in RESPELT.items():
        left = left.with_columns(VALUE.str.replace(spelling, usual))
    take(_numbers(zone))
    for form in WITH_OFFSET:
        take(strptime(form))
    for form in LOCAL:
        take(_localise(strptime(form), zone))
    contrary: list[str] = []
    if left.height:
        rest, contrary = _spelt_out(name, left["value"].str.slice(0, 100), zone, day_first)
        take(rest)
    return Times(times, written.gather(left["index"]), contrary)


def clocks(written: pl.Expr) -> pl.Expr:
    """The values that hold only a time of day, with the noughts that a spreadsheet took from 0020 and 08.10."""
    value = plain(written).str.replace(r"^1899-12-3[01][ T]", "").str.replace(r"^\d\d?\.\d$", "${0}0")
    value = pl.when(value.str.contains(r"^\d\d?$")).then(value.str.zfill(4)).otherwise(value)
    return pl.when(value.str.contains(ONLY_A_CLOCK)).then(value)


def _has_clocks(table: pl.DataFrame) -> bool:
    short = table.filter(pl.col("time").str.contains(r"^(?:.{1,14}|1899-.*)$")).head(1000)
    return bool(short.select(clocks(pl.col("time")).count()).item())


def dated_downwards(table: pl.DataFrame) -> pl.DataFrame:
    """Where `time` holds the time of day, a log may write a date once for the rows below it, in either column."""
    if not _has_clocks(table):
        return table
    own = pl.coalesce(pl.col("date").replace("", None), plain(pl.col("time")).str.extract(f"({dates.WHOLE})"))
    return table.with_columns(date=own.forward_fill())


def joined(table: pl.DataFrame) -> pl.Series:
    """The `time` column, with the `date` where it holds only the time of day."""
    time, date = pl.col("time").replace("", None), pl.col("date").str.strip_chars()
    if table["date"].null_count() == len(table) or not _has_clocks(table):
        return table.select(pl.coalesce(time, date)).to_series()
    serial = (pl.date(1899, 12, 30) + pl.duration(days=date.str.extract(r"^([0-9]{5})(?:\.0)?$").cast(int))).cast(
        pl.String
    )
    day = date.str.replace(r"[ T]\d\d?:\d\d.*$", "").str.replace(r"^(\d{4})(\d\d)(\d\d)$", "${1}-${2}-${3}")
    return table.select(
        pl.coalesce(pl.format("{}, {}", pl.coalesce(serial, day), clocks(time)), time, date)
    ).to_series()


def past_midnight(times: pl.Series) -> pl.Series:
    """In a log with one date, a clock that goes back by half a day has reached the next."""
    time = pl.col("time")
    nights = (time.forward_fill().diff() < timedelta(hours=-12)).fill_null(False).cum_sum()
    return times.to_frame("time").select(time + pl.duration(days=nights)).to_series()


def far(times: pl.Series) -> pl.Series:
    """The sign of each time that is one of a few far before (-1) or after (1) the rest, and 0 for the others."""
    time, table = pl.col("time"), times.to_frame("time")
    if not table.select(time.max() - time.min() > FAR).item():
        return pl.zeros(len(times), pl.Int32, eager=True)
    ordered = times.drop_nulls().sort()
    few = int(len(ordered) * FEW)
    gaps = (ordered.diff() > max(FAR, (ordered[-1 - few] - ordered[few]) * FAR_SPANS)).arg_true()
    start, end = [0, *gaps.filter(gaps <= few)][-1], [*gaps.filter(gaps >= len(ordered) - few), len(ordered)][0]
    first, last = ordered[start], ordered[end - 1]
    reach = min(last - first, timedelta(days=365)) * FAR_SPANS
    return table.select(
        pl.when(time > last + reach).then(1).when(time < first - reach).then(-1).otherwise(0)
    ).to_series()
