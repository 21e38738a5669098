"""From a sheet's cells to posts, by the plan that fits its columns."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import PurePath
from zoneinfo import ZoneInfo

import polars as pl

from crisisbrief.errors import UnreadableError
from crisisbrief.read import alerts, dates, forms, ids, limits, times
from crisisbrief.read.layouts import COMMON, FIELDS, Plan
from crisisbrief.read.markup import without_markdown, without_markup
from crisisbrief.read.sheets import Sheet
from crisisbrief.records.posts import POSTS

TEXT, TITLE = pl.col("text"), pl.col("title")
INNER = ("latlon", "lonlat", "audience", "direction", "sender", "status", "action", "replaces", "expires")
PRIVATE = pl.col("audience").str.contains(r"(?i)^\s*(?:direct|private|restricted)").fill_null(False)
DELETED = ("[deleted]", "[removed]")
PAIR = r'^[^\d\-]*(-?\d+(?:\.\d+)?)[\s,"]+(-?\d+(?:\.\d+)?)'
LINKS = {  # addresses as layouts compose them, to ones that a browser opens
    r"^at://([^/]+)/app\.bsky\.feed\.post/": "https://bsky.app/profile/${1}/post/",
    r"^https://[\w.]+?(?:https?://)": "https://",
    r"^(https://www\.reddit\.com/comments/)t3_": "${1}",
}


@dataclass
class Remarks:
    """What a reader of the report must know about a table, gathered as it is read."""

    skipped: Counter[str] = field(default_factory=Counter)
    notices: list[str] = field(default_factory=list)
    withdrawn: set[str] = field(default_factory=set)


def _under_title() -> pl.Expr:
    """The title as a first sentence, unless the text opens with it anyway."""
    title = TITLE.str.strip_chars().replace("", None)
    body = pl.when(TEXT.str.contains(r"\S") & ~TEXT.is_in(DELETED)).then(TEXT)
    repeats = body.str.strip_chars_start().str.starts_with(title.str.strip_chars_end(".… "))
    headed = pl.format("{}\n{}", title.str.replace(r"([^.!?:…])$", "${1}."), body)
    return pl.when(repeats).then(body).otherwise(pl.coalesce(headed, body, title, TEXT))


def _text(plan: Plan) -> pl.Expr:
    """With what `more` adds to it, and a form's other answers."""
    text = plan.value("text")
    for column in plan.columns("more"):
        more = pl.col(column).str.replace_all(r"^[\s.…]+|\s+(?:\.\.\.|…)\s*$", "")
        new = pl.when(~text.fill_null("").str.contains(more.str.strip_chars_end(".… "), literal=True)).then(more)
        text = pl.concat_str(text.replace("", None), new, separator="\n", ignore_nulls=True)
    return forms.answered(plan, text) if plan.answers else text


def _which(rows: pl.DataFrame) -> str:
    """The rows' numbers if they have any, or else how many they are."""
    return limits.listed("row", rows["row"].to_list()) if rows["row"][0] else f"{len(rows):,}"


def _kept(name: str, table: pl.DataFrame, remarks: Remarks) -> pl.DataFrame:
    """The rows that are posts. The others are counted by reason, and named where they may be missed."""
    too_long = f"over {limits.LONGEST_POST:,} characters"
    reasons = {
        "tests or exercises": alerts.UNREAL,
        "private": pl.col("private"),
        "cancelling another sender's alert": pl.col("meddles"),
        "outgoing": pl.col("direction").str.to_lowercase().str.starts_with("o"),
        "without text": ~TEXT.str.contains(r"\S").fill_null(False),
        "deleted": TEXT.is_in(DELETED),
        too_long: TEXT.str.len_chars() > limits.LONGEST_POST,
    }
    for reason, applies in reasons.items():
        dropped = table.select(applies.fill_null(False)).to_series()
        if count := int(dropped.sum()):
            remarks.skipped[reason] += count
            gone, table = table.filter(dropped), table.filter(~dropped)
            told = {
                "private": f"{count:,} sent in private, as a report may be passed on",
                "cancelling another sender's alert": f"{count:,} {reason}, which still stands",
                "without text": gone["row"][0] and f"{_which(gone)}, without text",
                too_long: f"{count:,} {too_long}, such as the post that opens {(gone['text'][0] or '')[:40]!r}",
            }
            remarks.notices += [f"{name}: skipped {told[reason]}."] if told.get(reason) else []
    return table


def _title_date(sheet: Sheet) -> str | None:
    """The one date that a log's titles give, or else its worksheet's or file's name."""
    for title in (" | ".join(sheet.titles), PurePath(sheet.name).stem.replace("_", " ")):
        if len(found := set(re.findall(rf"(?<!\d)(?:{dates.WHOLE})(?!\d)", title))) == 1:
            return found.pop()
    return None


def _public_name(sheet: Sheet) -> str:
    """A chat's file is named after the person in it."""
    return sheet.kind if sheet.kind in ("WhatsApp", "Telegram", "Messenger") else sheet.name


def _day_first(sheet: Sheet, given: bool | None, remarks: Remarks) -> bool | None:
    """The user's word, unless a program wrote the dates and they prove their own order."""
    if sheet.day_first is None or (given is not None and sheet.doubtful):
        return given
    if sheet.doubtful:
        reading, other = ("day", "month") if sheet.day_first else ("month", "day")
        remarks.notices.append(
            f"{_public_name(sheet)}: read {sheet.doubtful!r} with the {reading} first. "
            f"If that is wrong, use --{other}-first."
        )
    return sheet.day_first


def _times(sheet: Sheet, table: pl.DataFrame, zone: ZoneInfo, day_first: bool | None, remarks: Remarks) -> pl.Series:
    name = _public_name(sheet)
    undated = sheet.header_row and table["date"].null_count() == len(table)
    only_clocks = undated and table.select(times.clocks(pl.col("time").drop_nulls().head(1)).count()).item()
    if title := _title_date(sheet) if only_clocks else None:
        table = table.with_columns(date=pl.lit(title))
    written = times.joined(table)
    values, unreadable, contrary = times.parse(name, written, zone, _day_first(sheet, day_first, remarks))
    if len(unreadable):
        example = repr(contrary[0] if contrary else unreadable.sort()[0][:60])
        order = f"with the {'day' if day_first else 'month'} first" if contrary else "as one"
        if values.null_count() == len(values) and not sheet.kind:
            raise UnreadableError(
                f"Cannot read the times in {name}: {example} cannot be read {order}. Write them as 2031-09-08 14:30, "
                "name another column with --column time=NAME, or do without them with --column time=."
            )
        where = _which(table.filter(written.is_in(unreadable.implode())))
        remarks.notices.append(f"{name}: kept {where} without a time, as {example} cannot be read {order}.")
    return times.past_midnight(values) if title else values


def _without_far_times(name: str, table: pl.DataFrame, remarks: Remarks, *, typed: bool) -> pl.DataFrame:
    """A mistyped year must not be the last word. A platform's time is doubted only if it is yet to come."""
    signs = times.far(table["time"])
    late = (signs > 0) & ((table["time"] > datetime.now(UTC)) | typed)
    for odd, told in ((late, "without a time, as {} is far after"), ((signs < 0) & typed, "though {} is far before")):
        if len(rows := table.filter(odd)):
            cause = told.format(rows["time"][0].date())
            remarks.notices.append(f"{name}: kept {_which(rows)} {cause} the other dates. Check it.")
    return table.with_columns(pl.when(~late).then("time"))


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
        remarks.notices.append(f"{sheet.name}: skipped broken {limits.listed('line', broken)}.")
    others = (plan.value(name).alias(name) for name in (*FIELDS[1:], *INNER))
    table = cells.with_columns(_text(plan).alias("text"), *others).select(*FIELDS, *INNER)
    table = table.with_columns(row=sheet.rows, private=PRIVATE, meddles=False)
    size = table.select(TEXT.str.len_bytes().cast(pl.Int64).sum()).item()  # Parquet and xlsx store a repeated text once
    limits.check(sheet.name, size, limits.LARGEST_FILE, "bytes of text")
    if plan.layout.markdown:
        table = table.with_columns(without_markdown(TEXT))
    if plan.layout.html:
        table = table.with_columns(without_markup(TEXT), without_markup(TITLE))
    table, remarks.withdrawn = alerts.apply(sheet.name, table, zone)
    if plan.columns("title"):
        table = table.with_columns(text=_under_title())
    table = _kept(sheet.name, times.dated_downwards(table), remarks)
    understood = plan.understood(sheet.columns)
    if any(re.search(r"(?i)\b(?:utc|gmt|zulu)\b|_utc$|\(z\)", understood.get(each, "")) for each in ("time", "date")):
        zone = ZoneInfo("UTC")
    table = table.with_columns(time=_times(sheet, table, zone, day_first, remarks))
    table = _without_far_times(sheet.name, table, remarks, typed=plan.layout is COMMON)
    return ids.fill(_details(sheet.name, _coordinates(sheet.name, table, remarks), plan, remarks).select(POSTS.names()))
