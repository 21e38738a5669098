"""From a sheet's cells to posts, by the plan that fits its columns."""

import html
import re
from collections import Counter
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

import polars as pl

from crisisbrief.read import ids, limits, times
from crisisbrief.read.layouts import FIELDS, Plan
from crisisbrief.read.sheets import Sheet
from crisisbrief.tables import POSTS

TEXT, TITLE, ACTION = pl.col("text"), pl.col("title"), pl.col("action").str.to_lowercase()
BLOCK_TAG = r"(?i)<(?:br|/p|/div|/li|/tr|/h\d|/blockquote)\b[^<>]*>"
TAG = r"(?is)<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->|</?[a-z][a-z0-9]*(?:\s[^<>]*)?/?>"
DELETED = ("[deleted]", "[removed]")
PAIR = r'^[^\d\-]*(-?\d+(?:\.\d+)?)[\s,"]+(-?\d+(?:\.\d+)?)'
REFERENCE = re.compile(r'"identifier":\s*"([^"]+)"|[^\s,"]+,([^\s,"]+),\S+')  # in JSON, or sender,identifier,sent
LINKS = {  # addresses as layouts compose them, to ones that a browser opens
    r"^at://([^/]+)/app\.bsky\.feed\.post/": "https://bsky.app/profile/${1}/post/",
    r"^https://[\w.]+?(?:https?://)": "https://",
    r"^(https://www\.reddit\.com/comments/)t3_": "${1}",
}
SHOWN = 5  # line numbers in a notice


@dataclass
class Remarks:
    """What a reader of the report must know about the input, gathered as it is read."""

    skipped: Counter[str] = field(default_factory=Counter)
    notices: list[str] = field(default_factory=list)
    withdrawn: set[str] = field(default_factory=set)


def _without_markup(markup: pl.Expr) -> pl.Expr:
    def unescape(texts: pl.Series) -> pl.Series:
        return pl.Series([text and html.unescape(text) for text in texts.to_list()], dtype=pl.String)

    plain = markup.str.replace_all(BLOCK_TAG, "\n").str.replace_all(TAG, "")
    return plain.map_batches(unescape, pl.String).str.strip_chars()


def _under_title() -> pl.Expr:
    """The title as a first sentence, unless the text opens with it anyway."""
    title = TITLE.str.strip_chars().replace("", None)
    body = pl.when(TEXT.str.contains(r"\S") & ~TEXT.is_in(DELETED)).then(TEXT)
    repeats = body.str.strip_chars_start().str.starts_with(title.str.strip_chars_end(".… "))
    headed = pl.format("{}\n{}", title.str.replace(r"([^.!?:…])$", "${1}."), body)
    return pl.when(repeats).then(body).otherwise(pl.coalesce(headed, body, title, TEXT))


def _words(table: pl.DataFrame, plan: Plan) -> pl.DataFrame:
    if plan.layout.html:
        table = table.with_columns(_without_markup(TEXT), _without_markup(TITLE))
    if plan.columns("title"):
        table = table.with_columns(text=_under_title())
    if plan.columns("action"):  # a cancellation often repeats the words of the alert that it ends
        table = table.with_columns(text=pl.when(ACTION == "cancel").then("Cancelled: " + TEXT).otherwise(TEXT))
    return table


def _kept(name: str, table: pl.DataFrame, remarks: Remarks) -> pl.DataFrame:
    """The rows that are posts. The others are counted by reason."""
    unreal = pl.col("status").str.to_lowercase().is_in(["test", "exercise", "draft", "system"])
    unreal = (unreal | ACTION.is_in(["ack", "error"])).fill_null(False)
    changes = table.filter(ACTION.is_in(["update", "cancel"]), ~unreal).drop_nulls("replaces")
    for own, references in changes.select("id", "replaces").iter_rows():
        remarks.withdrawn |= {"".join(match) for match in REFERENCE.findall(references)} - {own}
    too_long = f"over {limits.LONGEST_POST:,} characters"
    reasons = {
        "tests or exercises": unreal,
        "without text": ~TEXT.str.contains(r"\S").fill_null(False) | (TEXT == "Cancelled: "),
        "deleted": TEXT.is_in(DELETED),
        too_long: TEXT.str.len_chars() > limits.LONGEST_POST,
    }
    for reason, applies in reasons.items():
        dropped = table.select(applies.fill_null(False)).to_series()
        if count := int(dropped.sum()):
            remarks.skipped[reason] += count
            if reason == too_long:
                opening = table.filter(dropped)["text"][0][:40]
                remarks.notices.append(
                    f"{name}: skipped {count:,} {too_long}, such as the post that opens {opening!r}."
                )
            table = table.filter(~dropped)
    return table


def _written_times(table: pl.DataFrame) -> pl.Series:
    """The time column, joined to the date column where it holds only the time of day."""
    if table["date"].null_count() == len(table):
        return table["time"]
    clock = pl.col("time").str.extract(r"^\s*(?:1899-12-3[01] )?(\d{1,2}:\d\d.*)")
    day = pl.col("date").str.replace(r"[ T]00:00:00\S*$", "")
    return table.select(pl.coalesce(pl.format("{} {}", day, clock), pl.col("time").replace("", None), "date"))[:, 0]


def _times(name: str, table: pl.DataFrame, zone: ZoneInfo, day_first: bool | None, remarks: Remarks) -> pl.Series:
    values, unreadable = times.parse(name, _written_times(table), zone, day_first)
    if len(unreadable):
        example = repr(unreadable.sort()[0][:60])
        if values.null_count() == len(values):
            raise limits.UnreadableError(
                f"Cannot read the times in {name}, such as {example}. Write them as 2031-09-08 14:30, name another "
                "column with --column time=NAME, or do without them with --column time=."
            )
        remarks.notices.append(f"{name}: kept {len(unreadable):,} without a time, as {example} cannot be read as one.")
    return values


def _degrees(written: pl.Expr) -> pl.Expr:
    """Decimal degrees, as in -121.04, (121,04) and 121.04° W."""
    plain = written.str.normalize("NFKC").str.replace(",", ".", literal=True)
    size = plain.str.extract(r"^[\s'(+\-−–NSEW]*(\d*\.?\d+(?:[eE][+-]?\d+)?)[\s°)\-NSEW]*$").cast(
        pl.Float64, strict=False
    )
    negative = plain.str.contains(r"^[\s']*[(\-−–SW]|[\-SW]\s*$")
    return pl.when(negative).then(-size).otherwise(size)


def _coordinates(name: str, table: pl.DataFrame, remarks: Remarks) -> pl.DataFrame:
    """Both coordinates or neither. Exports write 0, 0 for a place that they do not know."""
    lat, lon = pl.col("lat"), pl.col("lon")
    if all(table[column].null_count() == len(table) for column in ("lat", "latlon", "lonlat")):
        return table.with_columns(lat=pl.lit(None, pl.Float64), lon=pl.lit(None, pl.Float64))
    written = table.select(
        pl.coalesce(column, pl.col("latlon").str.extract(PAIR, place), pl.col("lonlat").str.extract(PAIR, 3 - place))
        for place, column in enumerate((lat, lon), 1)
    )
    degrees = written.select(_degrees(lat).alias("lat"), _degrees(lon).alias("lon"))
    on_earth = degrees.select((lat.abs() <= 90) & (lon.abs() <= 180)).to_series().fill_null(False)
    odd = written.filter(~on_earth, pl.any_horizontal(pl.all().str.contains(r"\d")))
    if len(odd):
        remarks.notices.append(
            f"{name}: kept {len(odd):,} without coordinates, as {odd.row(0)!s:.60} is not in decimal degrees."
        )
    known = pl.when(on_earth, (lat != 0) | (lon != 0))
    return table.with_columns(degrees.select(known.then(lat), known.then(lon)))


def _details(name: str, table: pl.DataFrame, plan: Plan, remarks: Remarks) -> pl.DataFrame:
    """Ids, authors, links and source types, without the marks that exports leave on them."""
    table = table.with_columns(
        pl.col("id").str.strip_chars(" \t\r\n'\"=\xa0").str.strip_suffix(".0").replace("", None),
        pl.col("source_type", "author", "url").str.strip_chars().replace("", None),
    )
    rounded = table["id"].str.contains(ids.ROUNDED).fill_null(False)
    if rounded.any():
        remarks.notices.append(
            f"{name}: a spreadsheet has rounded {rounded.sum():,} of the ids, as in {table['id'].filter(rounded)[0]}, "
            "so those posts are cited by new ones. To keep ids, import their column as text."
        )
    url, kind = pl.col("url"), pl.col("source_type")
    if platform := plan.layout.platform:
        for composed, address in LINKS.items():
            url = url.str.replace(composed, address)
        kind = kind.fill_null(platform)
    named = pl.when(kind.str.len_bytes() <= 40).then(kind)  # a longer "source" is a whole record or a link
    return table.with_columns(url, id=pl.when(~rounded).then(ids.ID), source_type=named)


def to_posts(sheet: Sheet, plan: Plan, zone: ZoneInfo, day_first: bool | None, remarks: Remarks) -> pl.DataFrame:
    cells, broken = sheet.load(plan.columns())
    if broken:
        remarks.skipped["broken"] += len(broken)
        lines = ", ".join(map(str, broken[:SHOWN])) + (f" and {len(broken) - SHOWN:,} more" * (len(broken) > SHOWN))
        remarks.notices.append(f"{sheet.name}: skipped broken line{'s' * (len(broken) > 1)} {lines}.")
    fields = (*FIELDS, "latlon", "lonlat", "status", "action", "replaces")
    table = cells.select(plan.value(name).alias(name) for name in fields)
    size = table.select(TEXT.str.len_bytes().cast(pl.Int64).sum()).item()  # Parquet and xlsx store a repeated text once
    limits.check(sheet.name, size, limits.LARGEST_FILE, "bytes of text")
    table = _kept(sheet.name, _words(table, plan), remarks)
    table = table.with_columns(time=_times(sheet.name, table, zone, day_first, remarks))
    return ids.fill(_details(sheet.name, _coordinates(sheet.name, table, remarks), plan, remarks).select(POSTS.names()))
