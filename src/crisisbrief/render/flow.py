"""The outline as one run of headings and lines, for formats that cannot fold or filter."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Literal

from msgspec.structs import replace

from crisisbrief.records import Figure, Lead, Status
from crisisbrief.render.lines import Block, Line, Section
from crisisbrief.render.outline import Chapter, Outline

Style = Literal["title", "chapter", "section", "block", "note", "notice"]
Item = tuple[Style, str] | Line | Block  # only the first page has whole blocks

BRIEFLY = 3  # lines of a section in an earlier period; leads and figures are never cut
SOURCES: Item = ("chapter", "Sources")  # each format lists under it what it has cited


def identity(line: Line) -> Hashable:
    """What a line shares with another line that says the same."""
    subject = line.label if isinstance(line.entry, Figure | Status) else isinstance(line.entry, Lead)
    return line.entry.sources[:1] if line.entry else (), subject, line.text


def _blocks(blocks: Iterable[Block]) -> Iterator[Item]:
    for block in blocks:
        if block.heading and not block.lines:
            yield "note", f"{block.heading}: {block.note}"
            continue
        if block.heading:
            yield "block", f"{block.heading} ({block.count})" if block.count else block.heading
        if block.note:
            yield "note", block.note
        yield from block.lines


def _section(section: Section) -> Iterator[Item]:
    yield "section", section.heading
    if section.caption and section.blocks[0].lines:
        yield "note", f"{section.caption}."
    yield from _blocks(section.blocks)


def _shortened(line: Line, block: Block) -> Line:
    label = line.label if isinstance(line.entry, Figure | Status | Lead) else block.heading
    return replace(line, label=label, under=(), instead="" if isinstance(line.entry, Figure) else None)


def _briefly(chapter: Chapter, told: set[Hashable], most: int | None) -> Iterator[Item]:
    """What the period added that nothing above tells."""
    for section in chapter.sections:
        lines = [
            _shortened(line, block)
            for block in section.blocks
            for line in block.lines
            if line.entry and not line.entry.carried and identity(line) not in told
        ]
        shown = lines if section.key in ("leads", "figures") else lines[:most]
        if lines:
            more = f" ({len(shown)} of {len(lines):,})" if len(shown) < len(lines) else ""
            yield "block", section.heading + more
            yield from shown
            told.update(map(identity, shown))


def first_page(whole: Outline) -> Iterator[Item]:
    yield "title", whole.title
    if whole.front:
        yield "note", whole.front.dateline
        yield from (("notice", notice) for notice in whole.front.notices)
        for section in whole.front.sections:
            if section.heading:
                yield "chapter", section.heading
            for block in section.blocks:
                yield from [block] * bool(block.lines)
                if block.note:
                    yield "note", block.note


def other_pages(whole: Outline) -> Iterator[Item]:
    """The full lists, the latest period, and the earlier ones in brief."""
    told: set[Hashable] = set()
    if whole.lists:
        yield "chapter", whole.lists.heading
        for section in whole.lists.sections:
            yield from _section(section)
            told.update(map(identity, section.lines()))
        yield "chapter", "Period by period"
        yield "note", "Lines that stand above are left out. The HTML page and the CSV file hold every period in full."
    for position, day in enumerate(whole.days):
        yield "section", f"{day.heading} ({day.count})"
        yield from (("notice", notice) for notice in day.notices)
        yield from list(_briefly(day, told, BRIEFLY if position else None)) or [("note", "Nothing further.")]
    yield "chapter", "About this report"
    yield from (("notice", each) for each in whole.notices if not whole.front or each not in whole.front.notices)
    yield from (("note", note) for note in (". ".join((whole.kicker, *whole.about)) + ".", *whole.footnotes))
