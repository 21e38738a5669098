"""Put each period's sections beside its facts."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from msgspec.structs import replace

from crisisbrief.claims.linking import UNDATED
from crisisbrief.records import Period
from crisisbrief.situation.facts import place_facts
from crisisbrief.situation.figures import figures
from crisisbrief.situation.gaps import gaps
from crisisbrief.situation.graph import graph_of
from crisisbrief.situation.groups import group_sections
from crisisbrief.situation.languages import languages
from crisisbrief.situation.leads import leads
from crisisbrief.situation.review.ledger import Review
from crisisbrief.situation.scene import Scene
from crisisbrief.situation.statuses import statuses


def earlier_notice(leads: int) -> tuple[str, ...]:
    return (f"Open life-safety leads listed under earlier periods only: {leads:,}.",) * bool(leads)


def _filled(scene: Scene, review: Review, period: Period, at: int) -> Period:
    span, latest = scene.spans[at], at == len(scene.spans) - 1
    known = review.ledger if latest else review.ledger.until(span.end or UNDATED + timedelta(days=1))
    counted = figures(scene, known, span)
    listed, earlier = leads(scene, known, span, latest=latest)
    groups = group_sections(scene, known, span, sum(each.posts for each in scene.spans[: at + 1]))
    filled = replace(
        period,
        leads=listed,
        earlier_leads=earlier,
        figures=counted.headlines,
        parts=counted.parts,
        feared=counted.feared,
        statuses=statuses(scene, known, span),
        groups=groups,
        languages=languages(scene, known, at, span),
        graph=period.graph or graph_of([(section, section.reports) for section in groups if section.reports]),
        notices=period.notices + earlier_notice(earlier),
    )
    filled = review.settled(filled, known, span)
    return replace(filled, gaps=gaps(scene, known, filled, span))


def add_sections(
    scene: Scene, review: Review, periods: Sequence[Period], quoted: Mapping[str, str]
) -> tuple[Period, ...]:
    """The periods, which hold only their method's facts, notices and graph, with every section filled in."""
    return tuple(place_facts(scene, (_filled(scene, review, period, at) for at, period in enumerate(periods)), quoted))
