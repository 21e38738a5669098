"""A draft of FEMA's Incident Status Summary (ICS 209) for the incident so far. Unknown blocks stay blank."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from crisisbrief import data
from crisisbrief.records import Development, Fact, Figure, GroupReport, Lead, Report
from crisisbrief.render.flow import Item
from crisisbrief.render.incident import Incident, parts_of
from crisisbrief.render.lines import COMPOSED, Line, Section, places_of
from crisisbrief.render.outline import outline
from crisisbrief.render.sections import standing
from crisisbrief.render.wording import capital, count
from crisisbrief.tagging.places.gazetteer import site_at

TITLE = "Incident Status Summary (ICS 209): draft"
DRAFT = (
    "A draft from unverified posts, to be checked and completed. A blank block is unknown, never zero or none. "
    "Counts in block 31 may include responders. "
    "Square brackets hold the numbers of the sources, which are listed at the end."
)
BLOCKS = data.table("ics209")
RESPONDERS = re.compile("firefighter|fireme|responder|rescuer|officer|police|deput|paramedic", re.IGNORECASE)
MOST_PLACES = 5


class Box(NamedTuple):
    label: str
    lines: tuple[Line, ...]


class Draft(NamedTuple):
    preface: tuple[Item, ...]
    parts: dict[str, list[list[Box]]]

    def items(self) -> Iterator[Item]:
        yield from self.preface
        for heading, rows in self.parts.items():
            yield "chapter", heading
            for box in (box for row in rows for box in row):
                yield "block", box.label
                yield from box.lines


def _number(line: Line, figure: Figure, incident: Incident) -> tuple[str, Line]:
    """A number block holds only a total and its date. Other counts go to the remarks."""
    period, block = incident.period, BLOCKS["figures"].get(figure.kind, "28")
    if RESPONDERS.search(f"{figure.display} {figure.scope}") and figure not in period.feared:
        block = "32"
    elif figure not in period.figures:
        block = "33" if block.startswith("31") else "47"
    named = block not in ("7", "8", "31D", "31G", "31N") or figure.scope
    return block, Line(text="", entry=figure, label=line.label if named else "", value=line.value, when=line.when)


def _placed(sections: Iterable[Section], incident: Incident) -> Iterator[tuple[str, Line]]:
    for section in sections:
        for block in section.blocks:
            heading = "Not answered" if section.key == "gaps" else block.heading
            for line in block.lines:
                entry, number = line.entry, BLOCKS["sections"].get(section.key, "47")
                if isinstance(entry, Figure):
                    yield _number(line, entry, incident)
                    yield from (("47", replace(each, label=f"{each.label} ({line.label})")) for each in line.under)
                    continue
                if isinstance(entry, Development):
                    number = BLOCKS["topics"].get(entry.topic, "28")
                elif isinstance(entry, Fact):
                    number = BLOCKS["lifelines"].get(entry.lifeline or "", number)
                elif isinstance(entry, GroupReport) and entry.needs and not entry.doubtful:
                    yield "39", Line(text=f"Need {', '.join(entry.needs)}.", entry=entry, label=heading)
                label = line.label if isinstance(entry, Lead) else line.label or heading
                yield number, replace(line, label=label, instead=None)


def _heading_blocks(incident: Incident) -> Iterator[tuple[str, Line]]:
    report, period, clock = incident.report, incident.period, incident.clock
    yield "1", Line(text=report.title + (" (inferred from the posts)" if report.title_inferred else ""))
    if report.number is not None:
        yield "3", Line(text=f"Report {report.number}")
    if report.hazard != "general":
        yield "9", Line(text=capital(report.hazard))
    if start := min((each.start for each in report.periods if each.start), default=None):
        yield "11", Line(text=f"{clock.dated(start)} to {clock.dated(clock.as_of or start)} ({report.timezone})")
    yield from (("28", replace(incident.liner.line(each), cites=COMPOSED)) for each in incident.summary)
    needs = Counter(lead.plain_need for lead in period.leads if standing(lead) in ("open", "old"))
    if needs["trapped"]:
        yield "31F", Line(text=f"{count(needs['trapped'], 'unverified call')}, in block 33.")
    if needs:
        yield "39", Line(label="Open calls for help", text=", ".join(f"{need} {n:,}" for need, n in needs.items()))


def _location(incident: Incident) -> Iterator[tuple[str, Line]]:
    """The most named places, and what the gazetteer knows of the first of them that is located."""
    entries = (entry for part in parts_of(incident.report) for entry in part.entries())
    named = Counter(place for place, _ in dict.fromkeys((p, entry.text) for entry in entries for p in places_of(entry)))
    places = [place for place, _ in named.most_common()]
    if names := list({place.name.casefold(): capital(place.name) for place in places}.values())[:MOST_PLACES]:
        yield "25", Line(text=f"Most named: {'; '.join(names)}")
    for place in places:
        if place.lat is not None and place.lon is not None:
            yield "22", Line(text=f"{place.lon:.2f}, {place.lat:.2f} (centre of {place.name})")
            if site := site_at(place.lat, place.lon):
                known = {"16": site.region, "17": site.county, "18": place.name if site.kind == "town" else None}
                yield from ((number, Line(text=text)) for number, text in known.items() if text)
            return


def draft(report: Report) -> Draft:
    whole = outline(report, period=Incident(report).index if report.periods else None)
    filled: dict[str, list[Line]] = {}
    notices = whole.notices + tuple(notice for day in whole.days for notice in day.notices)
    if whole.lists:
        incident = Incident(report)
        sections = (each for chapter in whole.chapters for each in chapter.sections)
        told: set[tuple[str, str, str]] = set()
        for number, line in (*_heading_blocks(incident), *_location(incident), *_placed(sections, incident)):
            if (key := (number, line.value, line.text or line.label)) not in told:
                filled.setdefault(number, []).append(line)
                told.add(key)
    filled.setdefault("47", []).extend(Line(text=text) for text in (". ".join(whole.about) + ".", *whole.footnotes))

    def box(label: str) -> Box:
        return Box(label, tuple(filled.get(label.partition(".")[0], ())))

    preface: tuple[Item, ...] = (("title", TITLE), ("note", DRAFT), *(("notice", notice) for notice in notices))
    return Draft(preface, {part: [[*map(box, row)] for row in rows] for part, rows in BLOCKS["form"].items()})
