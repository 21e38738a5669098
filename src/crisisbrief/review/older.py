"""Decisions and reports that version 0.2 stored. Their lines have no keys, and nothing says what had been seen."""

from msgspec.structs import replace

from crisisbrief.records import Claim, Figure, Status
from crisisbrief.records.lines import Line
from crisisbrief.situation.figures import MEASURES
from crisisbrief.situation.review.evidence import Evidence
from crisisbrief.situation.statuses import KINDS

COUNTS = {measure.label: name for name, measure in MEASURES.items()} | {
    "Evacuated": "evacuated",
    "Told to evacuate": "evacuated",
    "Displaced": "evacuated",
    "Structures damaged or destroyed": "damaged",
}
FAMILIES = {kind: family for family, kind in KINDS.items()}


def keyed(line: Line) -> Line:
    entry = line.entry
    if entry.key:
        return line
    if isinstance(entry, Status):
        return replace(line, entry=replace(entry, key=f"{FAMILIES[entry.kind]}:{entry.subject.lower()}"))
    if isinstance(entry, Claim):
        key = f"count:{COUNTS.get(line.subject, 'area')}={entry.value:.0f}"  # an area's label follows the hazard
        return replace(line, entry=replace(entry, key=key), role=line.role if isinstance(entry, Figure) else "other")
    return line


def surely_seen(line: Line, evidence: Evidence) -> frozenset[str]:
    """Only the posts that the line cited. So no older decision can hide word that came after it."""
    return frozenset(evidence.fingerprint(each) for each in evidence.of_posts(line.entry.sources))
