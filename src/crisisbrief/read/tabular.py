"""CSV, TSV, workbooks and plain text, as spreadsheets and people save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple
from zipfile import ZipFile

import polars as pl

from crisisbrief.errors import UnreadableError
from crisisbrief.read import dates, limits, sheets
from crisisbrief.read.documents import DAMAGE, ZIP, extension
from crisisbrief.read.layouts import KNOWN_NAMES, TEXT_NAMES, ColumnNames, key, names_for
from crisisbrief.read.sheets import Sheet

DELIMITERS = ",\t;|"
TRIM = "Delete the rows and columns that hold no posts"
LINE_END = re.compile(rb"[\r\n]")
TOP = 40  # rows among which the header is sought, under any titles and notes
HEAD = 1 << 16  # bytes that hold them
NO_HEADING = re.compile(r"^\W*\d+\W*$|\d[:/.-]\d\d|\b(?:19|20)\d\d\b|^.{120}")
STAMPED = (
    rf"^\[?((?:{dates.WHOLE}),?[ T](?:\d\d?[:.]\d\d(?::\d\d)?|\d{{4}})(?: ?[AaPp][Mm]\b|Z|[+-]\d\d:\d\d)?)[\]:\s|–-]+"
)
PROSE_COMMA = re.compile(r"(?<=\S),(?= \S)|(?<=\d),(?=\d{3}\b)")


class Header(NamedTuple):
    """The better of two candidates compares greater."""

    has_text: bool
    known: int  # names that we know
    regular: int  # rows below it of the same width
    width: int
    height: int  # minus the row's position


def _under_titles(rows: Sequence[Sequence[Any]]) -> int:
    """The position of the row that ends a block of titles: short words, wider or set apart, with numbers below."""

    def numbers(cells: Sequence[str]) -> int:
        return sum(bool(re.search(r"\d", cell)) for cell in cells)

    filled = [(place, cells) for place, row in enumerate(rows) if (cells := [cell for cell in row if cell])]
    found, widest, posts = 0, 0, 0
    for (before, above), (place, cells), (_, below) in zip(filled, filled[1:], filled[2:], strict=False):
        widest = max(widest, len(above))
        wordy = len(cells) > 1 and not any(NO_HEADING.search(cell) for cell in cells)
        stands_out = len(cells) > widest or (len(cells) == widest and place > before + 1)
        if wordy and stands_out and numbers(below) > numbers(cells) and list(rows[place]) != list(rows[found]):
            found = place
        posts += len(cells) > 1 and numbers(cells) > 0 and any(cell.count(" ") > 3 for cell in cells)
        if posts > 1 or (posts and not TEXT_NAMES.isdisjoint(map(key, above)) and len(above) > 2):
            break
    return found


def _best_header(rows: Sequence[Sequence[Any]], columns: ColumnNames) -> Header:
    named = {key(name) for field in columns.keys() - {"header"} for name in names_for(columns, field) if name}
    texts = TEXT_NAMES | {key(name) for name in names_for(columns, "text")}
    chosen = [int(number) - 1 for number in names_for(columns, "header") if number]
    start = chosen[0] if chosen else _under_titles(rows)
    best, widest = Header(False, 0, 0, 0, 0), 0
    for position, row in enumerate(rows):
        names = {key(cell) for cell in row if cell}
        regular = sum(len(below) == len(row) for below in rows[position:]) if len(names) > 1 else 0
        known = len(names & KNOWN_NAMES | names & named)
        # One known word, such as "Report", may be only a cell of a post.
        if position == start or (position > start and not chosen and (known > 1 or len(names) > widest)):
            best = max(best, Header(bool(names & texts), known, regular, len(names), -position))
        widest = max(widest, sum(map(bool, row)))
    return best


def _names(header: Sequence[str | None]) -> list[str]:
    """A distinct name for every column."""
    seen: Counter[str] = Counter()
    names = []
    for position, cell in enumerate(header, 1):
        name = (cell or "").strip() or f"column {position}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _sheet(name: str, top: Sequence[Sequence[str | None]], body: pl.DataFrame, broken: Sequence[int] = ()) -> Sheet:
    """The rows under the `top`, less empty ones and the headers of further pages or files pasted below."""
    *titles, header = top
    cells = [pl.nth(position).fill_null("") for position in range(body.width)]
    empty = pl.all_horizontal(cell == "" for cell in cells)
    again = pl.all_horizontal(cell == (title or "") for cell, title in zip(cells, header, strict=True))
    body.columns = _names(header)
    kept = body.select(~empty & ~again).to_series()
    return sheets.of_frame(name, body.filter(kept), broken)._replace(
        header_row=len(top),
        rows=kept.arg_true() + len(top) + 1,
        titles=[" ".join(filter(None, row)) for row in titles],
    )


def _swallows(row: Sequence[str | None], delimiter: str) -> bool:
    """Whether a stray quote has made a cell of the rows below: a line in it has a date or time where this row does."""

    def shape(cell: str | None) -> str:
        return re.sub(r"\d+", "0", cell or "")

    stamped = [
        place for place, cell in enumerate(row) if cell and re.fullmatch(r"\D{0,9}\d+[:/.-]?\d\d[^\n]{1,30}", cell)
    ]
    lines = (line.split(delimiter) for cell in row if cell for line in cell.split("\n")[1:])
    return any(len(line) >= len(row) and shape(line[at]) == shape(row[at]) for line in lines for at in stamped)


def _unquoted(line: str, delimiter: str, width: int, text_last: bool) -> list[str]:
    """The cells of a line whose quotes, and any surplus delimiters, are only part of what it says."""
    cells = line.split(delimiter)
    if len(cells) > width and text_last and '"' not in delimiter.join(cells[: width - 1]):
        return line.split(delimiter, width - 1)
    if len(cells) > width and delimiter == ",":
        return [cell.replace("\0", ",") for cell in PROSE_COMMA.sub("\0", line).split(",")]
    return cells


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _regular(data: bytes, delimiter: str) -> pl.DataFrame | None:
    """Every row at once, provided that each has as many cells as the first."""
    try:
        table = pl.read_csv(data, separator=delimiter, has_header=False, infer_schema=False)
    except pl.exceptions.PolarsError:
        return None
    if table.select(pl.any_horizontal(pl.all().str.starts_with(' "').any())).item():
        return None  # quotes after a space, which Polars takes for text
    wide = rf"\n(?:[^\n]*?{re.escape(delimiter) if delimiter == '|' else delimiter}){{{min(table.width - 1, 5)}}}"
    if any(
        _swallows(row, delimiter) for row in table.filter(pl.any_horizontal(pl.all().str.contains(wide))).iter_rows()
    ):
        return None
    if table[:, -1].has_nulls():  # Polars pads short rows silently
        quoted = table.select(pl.sum_horizontal(pl.all().str.count_matches(delimiter, literal=True).sum())).item()
        if data.count(delimiter.encode()) - quoted != table.height * (table.width - 1):
            return None
    return table


def _row_by_row(
    lines: list[str], start: int, delimiter: str, width: int, needed: int, text_last: bool
) -> Iterator[list[str] | int]:
    """Each row's cells, or the number of a broken line. Reading resumes on the next, even after a stray quote."""

    def fits(row: list[str]) -> bool:
        return not any(row) or (len(row) >= needed and not any(row[width:]))

    while start < len(lines):
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
        done = 0
        try:
            for row in reader:
                if not fits(row) or (reader.line_num > done + 1 and (len(row) < width or _swallows(row, delimiter))):
                    break
                yield row
                done = reader.line_num
            else:
                return
        except csv.Error:
            pass
        line = lines[start + done].rstrip("\r\n")
        start += done + 1
        literal = _unquoted(line, delimiter, width, text_last or width == 1)
        cut_off = start == len(lines) and delimiter != "\t" and line.count('"') % 2
        yield literal if len(literal) == width and not cut_off else start


def _delimited(name: str, data: bytes, delimiter: str, top: list[list[str]]) -> Sheet:
    header, position = top[-1], len(top) - 1
    width = len(header)
    limits.check(name, width, limits.MOST_COLUMNS, "columns", TRIM)
    limits.check(name, width * data.count(b"\n") - len(data), limits.MOST_PADDING, "missing cells", TRIM)
    titles = sum(map(len, data[:HEAD].splitlines(keepends=True)[:position]))
    table = _regular(data[titles:], delimiter)
    if table is not None and table.width == width:
        spaced = [column.name for column in table if (column[0] or "").startswith(" ")]  # as in "id, text"
        table = table.with_columns(pl.col(column).str.strip_chars_start(" ") for column in spaced)
        return _sheet(name, [*top[:-1], table.row(0)], table[1:])
    lines = io.StringIO(data.decode(errors="replace"), newline="").readlines()
    needed = next((count for count, cell in enumerate(header, 1) if key(cell) in TEXT_NAMES), width)
    whole = [row for line in lines[position + 1 : position + TOP] if len(row := line.split(delimiter)) == width]
    lengths = [sum(cell.count(" ") for cell in column) for column in zip(*whole, strict=True)]
    text_last = key(header[-1]) in TEXT_NAMES or (needed == width and bool(lengths) and max(lengths) == lengths[-1] > 0)
    found = list(_row_by_row(lines, position + 1, delimiter, width, needed, text_last))
    rows = [row if isinstance(row, list) else [] for row in found]
    cells = {str(i): [(row[i] or None) if i < len(row) else None for row in rows] for i in range(width)}
    body = pl.DataFrame(cells, schema=dict.fromkeys(cells, pl.String))
    return _sheet(name, top, body, [number for number in found if isinstance(number, int)])


def _check_line_ends(name: str, data: bytes) -> None:
    for start in range(0, len(data) - limits.LONGEST_LINE, limits.LONGEST_LINE):
        if not LINE_END.search(data, start, start + limits.LONGEST_LINE):
            limits.check(name, len(data), limits.LONGEST_LINE, "bytes in a line", "Put each post on a line of its own")


def _entries(lines: pl.DataFrame) -> pl.DataFrame:
    """Where most lines open with a date and a time, each begins a post that runs to the next."""
    text = pl.col("text")
    if lines.is_empty() or lines.head(TOP).select(text.str.contains(STAMPED).mean()).item() < 0.5:
        return lines
    parts = lines.select(time=text.str.extract(STAMPED), text=text.str.replace(STAMPED, ""))
    entries = parts.group_by(pl.col("time").is_not_null().cum_sum().alias("entry"), maintain_order=True)
    return entries.agg(pl.first("time"), text.str.join("\n")).drop("entry")


def open_text(name: str, data: bytes, columns: ColumnNames) -> Sheet:
    """A table if the file has a header or is named as one. Otherwise each line is a post."""
    _check_line_ends(name, data)
    top = list(islice(io.StringIO(data[:HEAD].decode(errors="replace"), newline=""), TOP))
    readings = {delimiter: [_split(line, delimiter) for line in top] for delimiter in DELIMITERS}
    headers = {delimiter: _best_header(rows, columns) for delimiter, rows in readings.items()}
    delimiter = max(headers, key=headers.__getitem__)
    best = headers[delimiter]
    on_top = best.height == 0 and (best.width == 1 or best.regular > 1)
    evident = (best.known > 1) + best.has_text + on_top >= 2  # any one of these happens by chance in plain text
    evident |= best.known > 0 and best.width > 2 and best.regular == len(top) + best.height > 1
    named = {key(column) for column in names_for(columns, "text")} - {"text"}
    asked = columns.get("header") or (named and (best.has_text or extension(name) != ".txt"))
    if best.width and (evident or asked or extension(name) in {".csv", ".tsv"}):
        return _delimited(name, data, delimiter, readings[delimiter][: 1 - best.height])
    lines = sheets.strings("text", io.StringIO(data.decode(errors="replace"), newline=None)).str.strip_chars()
    return sheets.of_frame(name, _entries(lines.to_frame().filter(pl.col("text") != "")))


def _check_used_range(name: str, data: bytes) -> None:
    """One stray cell far from the rest makes the parser set aside memory for every cell between."""
    archive = ZipFile(io.BytesIO(data))
    for member in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member):
            xml = archive.read(member)
            last = re.match(rb'<row r="(\d+)"', xml[xml.rfind(b"<row ") :][:30])
            far = max(re.findall(rb'<c r="([A-Z]{2,3})\d+"[^/>]*>', xml), key=lambda x: (len(x), x), default=b"Z")
            width = sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(far)))
            limits.check(name, int(last[1]) * width if last else 0, limits.MOST_CELLS, "cells in its used range", TRIM)


def open_workbook(name: str, data: bytes, columns: ColumnNames) -> list[Sheet]:
    """Every visible worksheet that has cells."""
    import fastexcel

    try:
        if data.startswith(ZIP):
            _check_used_range(name, data)
        book = fastexcel.read_excel(data)
        pages = [book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string") for title in book.sheet_names]
        tables = {page.name: page.to_polars() for page in pages if page.visible == "visible" and page.height}
    except (fastexcel.FastExcelError, *DAMAGE) as error:
        raise UnreadableError(
            f"{name} is not a workbook that can be opened. If it has a password, remove it; or save it as CSV."
        ) from error
    found = []
    for title, table in tables.items():
        position = -_best_header(table.head(TOP).rows(), columns).height
        place = f"{name}, sheet {title!r}" if len(tables) > 1 else name
        sheet = _sheet(place, table.head(position + 1).rows(), table[position + 1 :])
        found.append(sheet._replace(titles=[*sheet.titles, title]))
    return found
