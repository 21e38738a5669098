"""The report for other programs: JSON, CSV and GeoJSON."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from crisisbrief.records import Claim, Report
from crisisbrief.render.lines import Line, places_of
from crisisbrief.render.outline import Chapter, Outline, outline
from crisisbrief.render.plain import plain
from crisisbrief.render.wording import Clock

Row = dict[str, Any]

COLUMNS = (
    "period_start period_end section heading label value text detail flags time carried number groups places "
    "latitude longitude source_count sources"
).split()
MOST_SOURCES = 200  # ids in a row; a spreadsheet's cell holds 32,767 characters
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
# JSON allows these control and direction characters bare, where they would act on a terminal or an editor.
BARE_CONTROLS = (re.compile(rb"\xc2[\x80-\x9f]"), re.compile(rb"\xe2(?:\x80[\xaa-\xae]|\x81[\xa6-\xa9])"))


def encode(value: object) -> bytes:
    content = msgspec.json.encode(value)
    for controls in BARE_CONTROLS:
        content = controls.sub(lambda found: b"\\u%04x" % ord(found[0].decode()), content)
    return content + b"\n"


def write_json(report: Report) -> bytes:
    return encode(report)


def _fields(line: Line, clock: Clock) -> Row:
    row: Row = {"label": line.label, "value": line.value, "text": line.text, "detail": line.detail}
    if entry := line.entry:
        row |= {
            "flags": "; ".join(line.flags),
            "time": clock.iso(entry.time),
            "carried": entry.carried,
            "number": entry.value if isinstance(entry, Claim) else None,
            "groups": "; ".join(line.groups),
            "places": "; ".join(place.name for place in entry.places),
            "source_count": len(entry.sources),
            "sources": entry.sources[:MOST_SOURCES],
        }
    return row


def _chapter_rows(chapter: Chapter, clock: Clock) -> Iterator[tuple[Row, Line | None]]:
    yield from (({"section": "Notice", "text": notice}, None) for notice in chapter.notices)
    for section in chapter.sections:
        for block in section.blocks:
            where = {"section": section.heading, "heading": block.heading}
            if block.note:
                yield where | {"text": block.note}, None
            for line in block.lines:
                yield where | _fields(line, clock), line
                for other in line.under:
                    yield where | _fields(other, clock) | {"label": f"{line.label} ({other.label.lower()})"}, None


def _rows(report: Report, whole: Outline) -> Iterator[tuple[Row, Line | None]]:
    """Everything that the page shows. A row comes with its line, unless it is a note or a rival of another row."""
    clock = Clock(report)
    for section in whole.front.sections if whole.front else ():
        if section.key == "summary":
            yield from (({"section": "Summary"} | _fields(line, clock), line) for line in section.lines())
    for chapter in whole.chapters:
        period = report.periods[chapter.index]
        span = {"period_start": clock.iso(period.start), "period_end": clock.iso(period.end)}
        yield from ((span | row, line) for row, line in _chapter_rows(chapter, clock))


def _points(line: Line | None, report: Report) -> Iterator[Row]:
    """Where a line is: at the quoted post's own coordinates, and at each place that it names for certain."""
    if line is None or line.entry is None:
        return
    for post in filter(None, map(report.posts.get, line.entry.sources[:1])):
        if post.lat is not None and post.lon is not None:
            yield {"located_by": "post", "place": None, "latitude": post.lat, "longitude": post.lon}
    for place in places_of(line.entry):
        if place.lat is not None and place.lon is not None:
            yield {"located_by": "place name", "place": place.name, "latitude": place.lat, "longitude": place.lon}


def cell(value: object) -> object:
    if isinstance(value, tuple):  # in brackets and quotes, a long id is not rounded to 1.2E+18
        return encode(value).decode().rstrip()
    if isinstance(value, str):
        text = plain(value)
        return f"'{text}" if FORMULA.match(text) else text
    return value


def write_csv(report: Report) -> bytes:
    whole = outline(report)
    rows = [row | next(_points(line, report), {}) for row, line in _rows(report, whole)]
    rows += [{"section": "Notice", "text": text} for text in (*whole.notices, *whole.about, *whole.footnotes)]
    sheet = io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([COLUMNS, *([cell(row.get(column)) for column in COLUMNS] for row in rows)])
    return sheet.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents


def write_geojson(report: Report) -> bytes:
    whole = outline(report)
    features: dict[object, Row] = {}
    for row, line in _rows(report, whole):
        for point in _points(line, report):
            position = point.pop("longitude"), point.pop("latitude")
            feature = {
                "type": "Feature",
                "geometry": {"type": "Point", "coordinates": position},
                "properties": row | point,
            }
            features.setdefault((row["section"], row["label"], row["text"], position), feature)  # the latest line
    notices = [*whole.notices, *(notice for chapter in whole.chapters for notice in chapter.notices), *whole.footnotes]
    return encode(
        {"type": "FeatureCollection", "name": whole.title, "notices": notices, "features": [*features.values()]}
    )
