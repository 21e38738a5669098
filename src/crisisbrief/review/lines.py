"""A report's lines, and how one is stored."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import partial
from typing import TypeVar, cast

from msgspec.structs import replace

from crisisbrief.records import (
    Entry,
    Figure,
    GroupSection,
    Period,
    Report,
    Status,
)
from crisisbrief.records.lines import NESTED, Kind, Line, Role
from crisisbrief.records.report import AnyReport

E = TypeVar("E", bound=Entry)
Rewrite = Callable[[Line], Entry | None]


def _each(
    rewrite: Rewrite, start: datetime | None, kind: Kind, entries: Iterable[E], subject: str = "", role: Role = ""
) -> tuple[E, ...]:
    kept = []
    for entry in entries:
        name = entry.label if isinstance(entry, Figure) else entry.subject if isinstance(entry, Status) else subject
        if shown := rewrite(Line(kind, name, start, entry, role)):
            fields = (field for field in NESTED if getattr(shown, field, ()))
            nested = {each: _each(rewrite, start, kind, getattr(shown, each), name, NESTED[each]) for each in fields}
            kept.append(cast(E, replace(shown, **nested) if nested else shown))
    return tuple(kept)


def _group(rewrite: Rewrite, start: datetime | None, role: Role, group: GroupSection) -> GroupSection:
    question = _each(rewrite, start, "question", filter(None, [group.follow_up]), group.label, role)
    reports = _each(rewrite, start, "group", group.reports, group.label, role)
    return replace(group, reports=reports, follow_up=next(iter(question), None))


def _period(rewrite: Rewrite, period: Period) -> Period:
    each = partial(_each, rewrite, period.start)
    return replace(
        period,
        leads=each("lead", period.leads),
        figures=each("figure", period.figures),
        parts=each("figure", period.parts, role="part"),
        feared=each("figure", period.feared, role="feared"),
        statuses=each("status", period.statuses),
        facts=each("fact", period.facts),
        further=each("fact", period.further),
        groups=tuple(_group(rewrite, period.start, "", group) for group in period.groups),
        languages=tuple(replace(one, shown=each("language", one.shown, one.name)) for one in period.languages),
    )


def rewritten(report: AnyReport, rewrite: Rewrite) -> AnyReport:
    """The report with each line as `rewrite` gives it, and without those for which it gives None."""
    periods, whole = tuple(_period(rewrite, period) for period in report.periods), report.overview
    if whole:
        each = partial(_each, rewrite, report.latest.start, role="overview")
        whole = replace(
            whole,
            summary=each("summary", whole.summary),
            developments=each("fact", whole.developments),
            unnamed={kind: shown for kind, entry in whole.unnamed.items() for shown in each("fact", [entry])},
            groups=tuple(_group(rewrite, report.latest.start, "overview", group) for group in whole.groups),
        )
    return replace(report, periods=periods, overview=whole)


def report_lines(report: Report) -> list[Line]:
    """The lines that people read, each with the very entry that the report holds."""
    lines: list[Line] = []

    def note(line: Line) -> Entry:
        if line.role != "history" and getattr(line.entry, "section", True):
            lines.append(line)
        return line.entry

    rewritten(report, note)
    return lines
