"""Put each period's sections beside its facts."""

from collections.abc import Sequence

import msgspec

from crisisbrief.records import Period
from crisisbrief.situation.people import people
from crisisbrief.situation.scene import Scene


def add_sections(scene: Scene, periods: Sequence[Period]) -> tuple[Period, ...]:
    """The periods, which hold only their method's facts, notices and graph, with every section filled in."""
    return tuple(
        msgspec.structs.replace(
            period,
            leads=found.leads,
            groups=found.groups,
            languages=found.languages,
            graph=period.graph or found.graph,
            notices=period.notices + found.notices,
        )
        for period, found in zip(periods, people(scene), strict=True)
    )
