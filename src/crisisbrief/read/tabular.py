"""CSV, TSV, workbooks and plain text, as spreadsheets and people save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple
from zipfile import ZipFile

import polars as pl

from crisisbrief.read import limits, sheets
from crisisbrief.read.documents import DAMAGE, ZIP, extension
from crisisbrief.read.layouts import KNOWN_NAMES, TEXT_NAMES, key
from crisisbrief.read.sheets import Sheet

DELIMITERS = ",\t;|"
TRIM = "Delete the rows and columns that hold no posts"
LINE_END = re.compile(rb"[\r\n]")
TOP = 40  # rows among which the header is sought, under any titles and notes
HEAD = 1 << 16  # bytes that hold them


class Header(NamedTuple):
    """The better of two candidates compares greater."""

    has_text: bool
    known: int  # names that we know
    regular: int  # rows below it of the same width
    width: int
    height: int  # minus the row's position


def _best_header(rows: Sequence[Sequence[Any]], columns: Mapping[str, str]) -> Header:
    named = {key(column) for column in columns.values() if column}
    texts = {key(columns["text"])} if columns.get("text") else TEXT_NAMES
    best, widest = Header(False, 0, 0, 0, 0), 0
    for position, row in enumerate(rows):
        names = {key(cell) for cell in row if cell}
        regular = sum(len(below) == len(row) for below in rows[position:]) if len(names) > 1 else 0
        known = len(names & KNOWN_NAMES | names & named)
        if known > 1 or len(names) > widest:  # one known word, such as "Report", may be only a cell of a post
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


def _sheet(name: str, header: Sequence[str | None], body: pl.DataFrame, broken: Sequence[int] = ()) -> Sheet:
    """The rows, less empty ones and the headers of further pages or files pasted below."""
    cells = [pl.nth(position).fill_null("") for position in range(body.width)]
    empty = pl.all_horizontal(cell == "" for cell in cells)
    again = pl.all_horizontal(cell == (title or "") for cell, title in zip(cells, header, strict=True))
    body.columns = _names(header)
    return sheets.of_frame(name, body.filter(~empty & ~again), broken)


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
    if table[:, -1].has_nulls():  # Polars pads short rows silently
        quoted = table.select(pl.sum_horizontal(pl.all().str.count_matches(delimiter, literal=True).sum())).item()
        if data.count(delimiter.encode()) - quoted != table.height * (table.width - 1):
            return None
    return table


def _row_by_row(lines: list[str], start: int, delimiter: str, width: int, needed: int) -> Iterator[list[str] | int]:
    """Each row's cells, or the number of a broken line. Reading resumes on the next, even after a stray quote."""

    def fits(row: list[str]) -> bool:
        return not any(row) or (len(row) >= needed and not any(row[width:]))

    while start < len(lines):
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
        done = 0
        try:
            for row in reader:
                if not fits(row) or (len(row) < width and reader.line_num > done + 1):
                    break
                yield row
                done = reader.line_num
            else:
                return
        except csv.Error:
            pass
        line = lines[start + done].rstrip("\r\n")
        start += done + 1
        literal = line.split(delimiter) if width > 1 else [line]  # its quotes may be only part of what it says
        whole = len(literal) == width and (delimiter == "\t" or line.count('"') % 2 == 0)
        yield literal if whole else start


def _delimited(name: str, data: bytes, delimiter: str, header: list[str], position: int) -> Sheet:
    width = len(header)
    limits.check(name, width, limits.MOST_COLUMNS, "columns", TRIM)
    limits.check(name, width * data.count(b"\n") - len(data), limits.MOST_PADDING, "missing cells", TRIM)
    titles = sum(map(len, data[:HEAD].splitlines(keepends=True)[:position]))
    table = _regular(data[titles:], delimiter)
    if table is not None and table.width == width:
        spaced = [column.name for column in table if (column[0] or "").startswith(" ")]  # as in "id, text"
        table = table.with_columns(pl.col(column).str.strip_chars_start(" ") for column in spaced)
        return _sheet(name, table.row(0), table[1:])
    lines = io.StringIO(data.decode(errors="replace"), newline="").readlines()
    needed = next((count for count, cell in enumerate(header, 1) if key(cell) in TEXT_NAMES), width)
    found = list(_row_by_row(lines, position + 1, delimiter, width, needed))
    rows = [row for row in found if isinstance(row, list)]
    cells = {str(i): [(row[i] or None) if i < len(row) else None for row in rows] for i in range(width)}
    body = pl.DataFrame(cells, schema=dict.fromkeys(cells, pl.String))
    return _sheet(name, header, body, [number for number in found if isinstance(number, int)])


def _check_line_ends(name: str, data: bytes) -> None:
    for start in range(0, len(data) - limits.LONGEST_LINE, limits.LONGEST_LINE):
        if not LINE_END.search(data, start, start + limits.LONGEST_LINE):
            limits.check(name, len(data), limits.LONGEST_LINE, "bytes in a line", "Put each post on a line of its own")


def open_text(name: str, data: bytes, columns: Mapping[str, str]) -> Sheet:
    """A table if the file has a header or is named as one. Otherwise each line is a post."""
    _check_line_ends(name, data)
    top = list(islice(io.StringIO(data[:HEAD].decode(errors="replace"), newline=""), TOP))
    readings = {delimiter: [_split(line, delimiter) for line in top] for delimiter in DELIMITERS}
    headers = {delimiter: _best_header(rows, columns) for delimiter, rows in readings.items()}
    delimiter = max(headers, key=headers.__getitem__)
    best = headers[delimiter]
    on_top = best.height == 0 and (best.width == 1 or best.regular > 1)
    evident = (best.known > 1) + best.has_text + on_top >= 2  # any one of these happens by chance in plain text
    if best.width and (evident or columns.get("text", "text") != "text" or extension(name) in {".csv", ".tsv"}):
        return _delimited(name, data, delimiter, readings[delimiter][-best.height], -best.height)
    lines = sheets.strings("text", io.StringIO(data.decode(errors="replace"), newline=None)).str.strip_chars()
    return sheets.of_frame(name, lines.to_frame().filter(pl.col("text") != ""))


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


def open_workbook(name: str, data: bytes, columns: Mapping[str, str]) -> list[Sheet]:
    """Every visible worksheet that has cells."""
    import fastexcel

    try:
        if data.startswith(ZIP):
            _check_used_range(name, data)
        book = fastexcel.read_excel(data)
        pages = [book.load_sheet(title, header_row=None, dtypes="string") for title in book.sheet_names]
        tables = {page.name: page.to_polars() for page in pages if page.visible == "visible" and page.height}
    except (fastexcel.FastExcelError, *DAMAGE) as error:
        raise limits.UnreadableError(
            f"{name} is not a workbook that can be opened. If it has a password, remove it; or save it as CSV."
        ) from error
    found = []
    for title, table in tables.items():
        position = -_best_header(table.head(TOP).rows(), columns).height
        place = f"{name}, sheet {title!r}" if len(tables) > 1 else name
        found.append(_sheet(place, table.row(position), table[position + 1 :]))
    return found
