"""A pinned or corrected fact stays in the report although the ranking has dropped it."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from crisisbrief.records import Development, Entry, Fact, GroupReport, GroupSection, Period
from crisisbrief.records.lines import Ruling
from crisisbrief.records.report import AnyReport
from crisisbrief.situation.facts import agreement
from crisisbrief.situation.review.ledger import Review
from crisisbrief.situation.review.reach import is_excerpt

E = TypeVar("E", bound=Entry)


def _tells(entries: Iterable[Entry], ruling: Ruling) -> bool:
    return any(ruling.line.cites(each.sources) and is_excerpt(each.text, ruling.said) for each in entries)


def _in_groups(groups: Sequence[GroupSection], ruling: Ruling, entry: GroupReport) -> tuple[GroupSection, ...]:
    lacking = (each.label == ruling.line.subject and not _tells(each.reports, ruling) for each in groups)
    return tuple(
        replace(group, reports=(entry, *group.reports)) if lacks else group
        for group, lacks in zip(groups, lacking, strict=True)
    )


def _in_period(period: Period, ruling: Ruling, entry: Entry) -> Period:
    entry = replace(entry, carried=entry.carried or period.start != ruling.line.period)
    if isinstance(entry, GroupReport):
        return replace(period, groups=_in_groups(period.groups, ruling, entry))
    if _tells([*period.shown_facts(), *(each for language in period.languages for each in language.shown)], ruling):
        return period
    told = {name: getattr(entry, name) for name in Entry.__struct_fields__}
    fact = Fact(**told, importance=1, lifeline=getattr(entry, "lifeline", None))
    return replace(period, further=(fact, *period.further))


def _stands(review: Review, ruling: Ruling, period: Period) -> bool:
    """Unless it is struck, or the ledger has replaced a count or a state that it gives."""
    (reading,), entry = review.scene.tagger.reader([ruling.said]), ruling.line.entry
    corrected = [each for each in review.words if each.is_copy(ruling.said, entry.sources)]
    claims = (claim for claim in reading.claims if all(each.keeps(claim) for each in corrected))
    replaced = any(agreement(claim, period) is False for claim in claims)
    return not replaced and review.allows(ruling.said, entry.sources, entry.time)


def with_kept(report: AnyReport, review: Review, ruling: Ruling, sources: tuple[str, ...]) -> AnyReport:
    """With the line where it stood, and a pinned one on the first page too. `sources` are those still there."""
    line, entry, whole, last = ruling.line, replace(ruling.line.entry, sources=sources), report.overview, report.latest
    pinned = ruling.action == "pin"
    if whole and (pinned or line.role) and _stands(review, ruling, last):
        if isinstance(entry, GroupReport):
            whole = replace(whole, groups=_in_groups(whole.groups, ruling, entry))
        elif isinstance(entry, Development) and not _tells(whole.developments, ruling):
            whole = replace(whole, developments=(*whole.developments, replace(entry, new=False)))

    def belongs(period: Period) -> bool:
        on_first_page = whole and (isinstance(entry, GroupReport) or _tells(whole.developments, ruling))
        own = period.start == line.period and not line.role
        return (own or (pinned and period is last and not on_first_page)) and _stands(review, ruling, period)

    periods = tuple(_in_period(period, ruling, entry) if belongs(period) else period for period in report.periods)
    return replace(report, periods=periods, overview=whole)
