"""The outline as one run of headings and lines, for formats that cannot fold or filter."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Literal

from msgspec.structs import replace

from crisisbrief.records import Figure, Report, Status
from crisisbrief.render.lines import Block, Line, Section
from crisisbrief.render.outline import Chapter, last_busy, outline

Style = Literal["title", "chapter", "section", "block", "note", "notice"]
Item = tuple[Style, str] | Line

LEADS_FIRST = 5  # more would push what is new off the first screen
BRIEFLY = 3  # lines of a section in an earlier period; leads and figures are never cut
CONTINUED = "Life-safety leads, continued"


def identity(line: Line) -> Hashable:
    """What a carried line shares with its first telling."""
    subject = line.label if isinstance(line.entry, Figure | Status) else ""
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


def _glance(chapter: Chapter) -> Iterator[Item]:
    yield "section", "At a glance"
    yield "note", "The sections below give the sources."
    yield from (line for _, line in chapter.glance)


def _in_full(chapter: Chapter) -> Iterator[Item]:
    leads, *others = chapter.sections
    lines = tuple(leads.lines())
    first, rest = lines[:LEADS_FIRST], lines[LEADS_FIRST:]
    yield from _glance(chapter)
    yield from _section(replace(leads, blocks=(replace(leads.blocks[0], lines=first),)))
    if rest:
        yield "note", f"{len(rest):,} more under “{CONTINUED}”, after the gaps."
    for section in others:
        yield from _section(section)
    if rest:
        yield "section", CONTINUED
        yield from rest


def _shortened(line: Line, block: Block) -> Line:
    label = line.label if isinstance(line.entry, Figure | Status) else block.heading
    return replace(line, label=label, under=(), instead="" if isinstance(line.entry, Figure) else None)


def _briefly(chapter: Chapter, told: set[Hashable], most: int | None) -> Iterator[Item]:
    """What the period added that no later one tells."""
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


def _earlier(report: Report, latest: Chapter, earlier: Iterable[Chapter]) -> Iterator[Item]:
    lines = [line for section in latest.sections for line in section.lines()]
    told = {identity(line) for line in lines}
    yield "chapter", "Earlier periods, in brief"
    yield "note", "Lines that still stand are above. The HTML page and the CSV file hold every period in full."
    for chapter in earlier:
        yield "section", f"{chapter.heading} ({chapter.count})"
        yield from (("notice", notice) for notice in chapter.notices)
        most = None if chapter.index == last_busy(report) else BRIEFLY
        yield from list(_briefly(chapter, told, most)) or [("note", "Nothing further was found.")]


def flow(report: Report, *, contacts: bool) -> Iterator[Item]:
    """The latest period in full, then the earlier ones in brief."""
    whole = outline(report, contacts=contacts)
    yield "title", whole.title
    yield "note", ". ".join((whole.kicker, *whole.about)) + "."
    yield from (("notice", notice) for notice in whole.notices)
    for latest in whole.chapters[:1]:
        yield "chapter", f"{latest.heading} ({latest.count})"
        yield from (("notice", notice) for notice in latest.notices)
        yield from _in_full(latest)
        if earlier := whole.chapters[1:]:
            yield from _earlier(report, latest, earlier)
    yield "chapter", "About this report"
    yield "note", "Square brackets hold the ids of the source posts, the quoted one first."
    yield from (("note", footnote) for footnote in whole.footnotes)
