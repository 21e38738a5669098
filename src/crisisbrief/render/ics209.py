"""A draft of FEMA's Incident Status Summary (ICS 209) for the latest period. Unknown blocks stay blank."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from crisisbrief.records import Fact, Figure, Report
from crisisbrief.render.flow import Item
from crisisbrief.render.lines import Line, Section
from crisisbrief.render.outline import Outline, latest_first, outline
from crisisbrief.render.wording import Clock, capital, count

TITLE = "Incident Status Summary (ICS 209): draft"
DRAFT = (
    "A draft from unverified posts, to be checked and completed. A blank block is unknown, never zero or none. "
    "Counts in block 31 may include responders. "
    "Square brackets hold the ids of the source posts."
)
# The form's parts, each as its rows of blocks.
FORM = {
    "Incident": (
        "1. Incident Name | 2. Incident Number",
        "3. Report Version | 4. Incident Commander(s) & Agency or Organization | 5. Incident Management Organization"
        " | 6. Incident Start Date/Time",
        "7. Current Incident Size or Area Involved | 8. Percent Contained or Completed",
        "9. Incident Definition | 10. Incident Complexity Level | 11. For Time Period",
    ),
    "Approval & Routing Information": (
        "12. Prepared By | 13. Date/Time Submitted",
        "14. Approved By | 15. Primary Location, Organization, or Agency Sent To",
    ),
    "Incident Location Information": (
        "16. State | 17. County/Parish/Borough | 18. City",
        "19. Unit or Other | 20. Incident Jurisdiction | 21. Incident Location Ownership",
        "22. Longitude and Latitude | 23. US National Grid Reference | 24. Legal Description",
        "25. Short Location or Area Description | 26. UTM Coordinates",
        "27. Electronic Geospatial Data Included or Attached",
    ),
    "Incident Summary": (
        "28. Significant Events for the Time Period Reported",
        "29. Primary Materials or Hazards Involved",
        "30. Damage Assessment Information",
    ),
    "Additional Incident Decision Support Information": (
        "31D. Public Status: Fatalities | 31E. With Injuries/Illness",
        "31F. Trapped/In Need of Rescue | 31G. Missing",
        "31H. Evacuated",
        "31I. Sheltering in Place | 31J. In Temporary Shelters",
        "31K. Have Received Mass Immunizations | 31L. Require Immunizations | 31M. In Quarantine | 31N. Total Affected",
        "32. Responder Status Summary",
        "33. Life, Safety, and Health Status/Threat Remarks",
        "34. Life, Safety, and Health Threat Management",
        "35. Weather Concerns",
        "36. Projected Incident Activity, Potential, Movement, Escalation, or Spread",
        "37. Strategic Objectives",
        "38. Current Incident Threat Summary and Risk Information",
        "39. Critical Resource Needs",
        "40. Strategic Discussion",
        "41. Planned Actions for Next Operational Period",
        "42. Projected Final Incident Size/Area | 43. Anticipated Incident Management Completion Date"
        " | 44. Projected Significant Resource Demobilization Start Date",
        "45. Estimated Incident Costs to Date | 46. Projected Final Incident Cost Estimate",
        "47. Remarks",
    ),
    "Incident Resource Commitment Summary": (
        "48. Agency or Organization | 49. Resources | 50. Additional Personnel",
        "51. Total Personnel | 52. Total Resources",
        "53. Additional Cooperating and Assisting Organizations",
    ),
}
FIGURE_BLOCKS = {
    "area": "7",
    "containment": "8",
    "structures": "30",
    "outages": "30",
    "dead": "31D",
    "injured": "31E",
    "missing": "31G",
    "evacuated": "31H",
}
RESPONDERS = re.compile("firefighter|fireme|responder|rescuer|officer|police|deput|paramedic", re.IGNORECASE)
LIFELINE_BLOCKS = {"Hazardous Materials": "29", "Health and Medical": "33", "Weather": "35"}
SECTION_BLOCKS = {"leads": "33", "new": "28", "statuses": "34", "groups": "33"}  # the others go to 47, Remarks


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


def _block_of(line: Line, section: Section) -> str:
    if isinstance(line.entry, Figure):
        return "32" if RESPONDERS.search(line.value) else FIGURE_BLOCKS.get(line.entry.kind, "28")
    if isinstance(line.entry, Fact) and line.entry.lifeline in LIFELINE_BLOCKS:
        return LIFELINE_BLOCKS[line.entry.lifeline]
    return SECTION_BLOCKS.get(section.key, "47")


def _placed(sections: Iterable[Section]) -> Iterator[tuple[str, Line]]:
    for section in sections:
        for block in section.blocks:
            heading = "Not answered" if section.key == "gaps" else block.heading
            for line in block.lines:
                yield _block_of(line, section), replace(line, label=line.label or heading, instead=None)


def _heading_blocks(report: Report, whole: Outline, index: int) -> Iterator[tuple[str, Line]]:
    period, clock = report.periods[index], Clock(report)
    yield "1", Line(text=whole.title + (" (inferred from the posts)" if report.title_inferred else ""))
    if report.number is not None:
        yield "3", Line(text=f"Report {report.number}")
    if report.hazard != "general":
        yield "9", Line(text=capital(report.hazard))
    if period.start and period.end:
        yield "11", Line(text=f"{clock.dated(period.start)} to {clock.dated(period.end)} ({report.timezone})")
    if trapped := sum(lead.is_open and lead.need.startswith("trapped") for lead in period.leads):
        yield "31F", Line(text=f"Number unknown. Block 33 has {count(trapped, 'unverified lead')}.")


def draft(report: Report, *, contacts: bool) -> Draft:
    whole = outline(report, contacts=contacts, period=next(iter(latest_first(report)), None))
    filled: dict[str, list[Line]] = {}
    notices = whole.notices
    for chapter in whole.chapters:
        notices += chapter.notices
        for number, line in (*_heading_blocks(report, whole, chapter.index), *_placed(chapter.sections)):
            filled.setdefault(number, []).append(line)
    filled.setdefault("47", []).extend(Line(text=text) for text in (". ".join(whole.about) + ".", *whole.footnotes))

    def box(label: str) -> Box:
        return Box(label, tuple(filled.get(label.partition(".")[0], ())))

    preface: tuple[Item, ...] = (("title", TITLE), ("note", DRAFT), *(("notice", notice) for notice in notices))
    return Draft(preface, {part: [[*map(box, row.split(" | "))] for row in rows] for part, rows in FORM.items()})
