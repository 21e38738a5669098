"""From a document's paragraphs to dated posts that are cited by file and page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import PurePath
from typing import NamedTuple

from crisisbrief.read import dates, limits, sheets
from crisisbrief.read.forms import COUNTED, label
from crisisbrief.read.sheets import Record, Sheet
from crisisbrief.text import LIMIT, sentences

DATED = re.compile(
    rf"(?<![\w:./])(?<!\d{{3}}-)({dates.WHOLE})(?![\d:])(?:\W{{1,3}}(?:at )?(\d\d?:\d\d(?: ?[AaPp][Mm])?))?"
)
ISSUED = re.compile(
    r"(?i)(?:publi(?:shed|cado|é)|issued|released|updated|report(?:ing)? date|date of (?:issue|report|publication)"
    r"|^(?:date|fecha|datum|data|tarih|tanggal)(?:/time)?|dated|as (?:of|at))(?: on| el| le| at)?\W{0,3}"
    r"(?:\d\d?:?\d\d\D{1,12})?(?:[^\W\d]+day,? )?$"
)
TOP, SHORT = 25, 120  # paragraphs at the start that may give the date, and the characters of one that is not prose
HEADING, WHOLE = 60, 400  # characters in a heading that is worth repeating, and in a post that is read in one piece
NUMBER = re.compile(r"(?i)\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|dozens?|hundreds?)\b")
# A heading of only these words says nothing of a cause or a place.
ROUTINE = re.compile(
    r"(?i)(?:\W*\b(?:the|of|and|at|a|in|our|key|fast|main|current|general|humanitarian|executive|situation\w*|overview"
    r"|summary|highlights?|facts|figures|numbers|updates?|description|event|scope|scale|impacts?|glance|details|what"
    r"|happened|where|when|response|report|introduction|operation\w*|strategy|needs|\d+)\b)*\W*"
)


class Block(NamedTuple):
    text: str
    page: int | None = None
    level: float | None = None  # a heading's; the lower, the more it spans


def labelled(heading: str, answer: str) -> str:
    """As in "Deaths: 46."."""
    said = label(heading) + answer
    return said if said.endswith((".", "!", "?")) else f"{said}."


def tabulated(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """A table's rows, each cell with its heading."""
    rows = [row for row in rows if any(row)]
    width = max(map(len, rows), default=0)
    pairs = width == 2 and any(row[0].endswith(":") or row[-1][:1].isdigit() for row in rows[:1])
    headings: Sequence[str] = ()
    for row in rows:
        filled = [cell for cell in row if cell]
        if len(row) == 1 or len(rows) == 1 or (len(filled) == 1 and not headings):
            yield from filled if max(map(len, filled)) > HEADING else [" ".join(filled)]
        elif pairs:
            yield labelled(*row)
        elif not headings and row is not rows[-1] and all(len(cell) <= HEADING for cell in row):
            headings = row
        else:
            named = zip([*headings, *[""] * width], row, strict=False)
            yield " ".join(labelled(heading, cell) for heading, cell in named if cell)


def _days(text: str, saved: date | None) -> Iterator[tuple[date, re.Match[str]]]:
    """The whole dates in a text. One that can be read two ways is the nearer to when the file was saved."""
    for found in DATED.finditer(text):
        readings = {day for first in (True, False) if (day := dates.day(found[1], first))}
        if len(readings) == 1 or (readings and saved):
            yield min(readings, key=lambda day: abs(day - (saved or day))), found


def _date(name: str, blocks: Sequence[Block], saved: date | None) -> tuple[str | None, str | None]:
    """The date that the document gives itself, or else the best there is, with a notice of where that is from."""
    top = [block.text for block in blocks[:TOP] if (block.page or 1) == 1 or block.level]
    stated = [
        (not ISSUED.search(text[: found.start()]), place, -found.start(), f"{found[1]} {found[2] or ''}".strip())
        for place, text in enumerate(top)
        if len(text) <= SHORT and (len(text.split()) <= 6 or not text.endswith("."))
        for found in DATED.finditer(text)
        if dates.day(found[1], True) or dates.day(found[1], False)
    ]
    if stated:
        return min(stated)[-1], None
    mentioned = max((day for text in top for day, _ in _days(text, saved)), default=None)
    if saved and not (mentioned and mentioned.year > saved.year + 1):  # an old template keeps its own date
        return saved.isoformat(), f"{name} gives no date of its own, and is dated {saved}, when the file was saved."
    if mentioned:
        return (
            mentioned.isoformat(),
            f"{name} gives no date of its own, and is dated {mentioned}, the last it mentions.",
        )
    return None, f"{name} gives no date, and is read without one."


def _passages(paragraph: str, heading: str) -> Iterator[str]:
    """Runs of sentences. One with a number keeps the sentence before it, and its heading: they say what it counts."""
    runs: list[str] = []
    for sentence in sentences(paragraph):
        room = WHOLE - len(heading) - 2 if NUMBER.search(sentence) else LIMIT
        if runs and len(runs[-1]) + len(sentence) < room:
            runs[-1] += f" {sentence}"
        else:
            runs.append(sentence)
    for run in runs:
        counts = NUMBER.search(run) and COUNTED.search(run)
        yield f"{heading}: {run}" if counts and heading.lower() not in run.lower() else run


def _records(name: str, blocks: Sequence[Block]) -> Iterator[Record]:
    above: list[Block] = []
    counts: Counter[int | None] = Counter()
    for block in blocks:
        if block.level is not None:
            above = [*(each for each in above if (each.level or 0) < block.level), block]
        # The document's title, and a heading with a date or count of its own, would only blur what is counted.
        usable = [each.text.rstrip(":. ") for each in above if each is not blocks[0] and len(each.text) <= HEADING]
        heading = (
            ", ".join([text for text in usable if not (DATED.search(text) or ROUTINE.fullmatch(text))][-2:])
            if block.level is None
            else ""
        )
        for passage in _passages(block.text, re.sub(r"(^|, )\d+(?:\.\d+)*[.)]? ", r"\1", heading)):
            counts[block.page] += 1
            page = f" p.{block.page}" if block.page else ""
            yield {"id": f"{PurePath(name).name}{page} ¶{counts[block.page]}", "text": passage}


def to_sheet(
    name: str,
    kind: str,
    blocks: Sequence[Block],
    *,
    saved: date | None = None,
    margins: Sequence[Block] = (),
    shared: Record | None = None,
) -> Sheet:
    """`margins` are running headers, which may give the date. `shared` fields are those of every post."""
    blocks = [block._replace(text=text) for block in blocks if (text := " ".join(block.text.split()))]
    limits.check(name, sum(len(block.text) for block in blocks), limits.LONGEST_DOCUMENT, "characters")
    known = {field: value for field, value in (shared or {}).items() if value}
    time, notice = (known["time"], None) if "time" in known else _date(name, [*blocks[: TOP - 5], *margins], saved)
    sheet = sheets.of_posts(name, kind, [record | known | {"time": time} for record in _records(name, blocks)])
    if (found := DATED.match(time or "")) and dates.order([found[1]]).doubtful:
        likelier = next((day for day, _ in _days(found[1], saved)), None)
        sheet = sheet._replace(day_first=likelier != dates.day(found[1], False), doubtful=found[1])
    return sheet._replace(notices=[notice] if notice and blocks else [])
