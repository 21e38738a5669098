"""The small graph of groups, and of the resources and places named with them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal

from crisisbrief.records import Edge, Graph, GroupReport, GroupSection, Node

Named = tuple[Literal["resource", "place"], str]


def graph_of(groups: Sequence[tuple[GroupSection, Sequence[GroupReport]]]) -> Graph | None:
    """An edge's weight is the number of the group's reports that name the resource or place."""
    if not groups:
        return None
    nodes = [
        Node(
            id=f"group:{section.group}",
            name=section.label,
            kind="group",
            labels=(section.group,),
            mentions=section.posts,
            sources=tuple(dict.fromkeys(report.sources[0] for report in reports)),
        )
        for section, reports in groups
    ]
    sources: dict[Named, dict[str, None]] = defaultdict(dict)
    links: Counter[tuple[str, str]] = Counter()
    for section, reports in groups:
        for report in reports:
            named: list[Named] = [("resource", resource) for resource in report.resources]
            named += [("place", place.name) for place in report.places]
            for kind, name in named:
                sources[kind, name][report.sources[0]] = None
                links[f"group:{section.group}", f"{kind}:{name}"] += 1
    nodes += [
        Node(id=f"{kind}:{name}", name=name, kind=kind, mentions=len(ids), sources=tuple(ids))
        for (kind, name), ids in sources.items()
    ]
    return Graph(tuple(nodes), tuple(Edge(*pair, float(weight)) for pair, weight in links.items()))
