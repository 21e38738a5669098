"""The typed records that stages exchange and that every renderer reads."""

from crisisbrief.records.core import (
    HAZARDS,
    Candidate,
    Edge,
    Entry,
    Graph,
    Node,
    Place,
    Post,
    Query,
    Span,
    Summary,
    Tally,
)
from crisisbrief.records.people import GroupReport, GroupSection, Language, Lead
from crisisbrief.records.report import SECTIONS, TOPICS, Development, Fact, Overview, Period, Report
from crisisbrief.records.state import CASUALTIES, LIFELINES, NONE, Claim, County, Figure, Gap, Status

__all__ = [
    "CASUALTIES",
    "HAZARDS",
    "LIFELINES",
    "NONE",
    "SECTIONS",
    "TOPICS",
    "Candidate",
    "Claim",
    "County",
    "Development",
    "Edge",
    "Entry",
    "Fact",
    "Figure",
    "Gap",
    "Graph",
    "GroupReport",
    "GroupSection",
    "Language",
    "Lead",
    "Node",
    "Overview",
    "Period",
    "Place",
    "Post",
    "Query",
    "Report",
    "Span",
    "Status",
    "Summary",
    "Tally",
]
