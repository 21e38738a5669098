"""Louvain communities, their themes, and the hierarchy that merging them gives."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from msgspec.structs import replace

from crisisbrief.errors import require
from crisisbrief.graph.knowledge import VULNERABLE, Occurrence
from crisisbrief.records import Graph, Node

DOMINANT = 3  # entity types among a community's themes


@dataclass(frozen=True)
class Community:
    nodes: tuple[Node, ...]

    @cached_property
    def groups(self) -> frozenset[str]:
        return frozenset(label for node in self.nodes for label in node.labels if label.startswith(VULNERABLE))

    @cached_property
    def themes(self) -> frozenset[str]:
        """Its dominant entity types and its vulnerability labels."""
        types = Counter(node.labels[0] for node in self.nodes)
        return self.groups.union(sorted(types, key=lambda name: (-types[name], name))[:DOMINANT])

    @cached_property
    def mentions(self) -> int:
        return sum(node.mentions for node in self.nodes)

    def entities(self, groups_first: bool) -> list[Node]:
        """By falling mentions, or with its groups and then its resources ahead of the others."""
        nodes = sorted(self.nodes, key=lambda node: (-node.mentions, node.id))
        return sorted(nodes, key=lambda n: (n.kind != "group", n.kind != "resource")) if groups_first else nodes

    @property
    def stray(self) -> bool:
        """Whether it is a lone entity that is neither a group nor a resource."""
        return len(self.nodes) == 1 and self.nodes[0].kind not in ("group", "resource")


def _ranked(communities: Sequence[Community]) -> list[Community]:
    return sorted(communities, key=lambda found: (-found.mentions, found.nodes[0].id))


def louvain(graph: Graph, seed: int) -> list[Community]:
    """The graph's communities, by falling mentions."""
    networkx = require("networkx", "research")
    # Numbers rather than ids: the order of a set of strings differs from one process to the next.
    number = {node.id: position for position, node in enumerate(graph.nodes)}
    numbered = networkx.empty_graph(len(graph.nodes))
    numbered.add_weighted_edges_from((number[edge.source], number[edge.target], edge.weight) for edge in graph.edges)
    parts = networkx.community.louvain_communities(numbered, seed=seed)
    return _ranked([Community(tuple(graph.nodes[position] for position in sorted(part))) for part in parts])


def _merged(level: Sequence[Community], least_overlap: float, fewest: int) -> list[Community]:
    """Greedy pairwise aggregation: the pairs whose themes overlap most, smaller pairs first, each community once."""
    pairs = sorted(
        (-overlap, one.mentions + other.mentions, i, j)
        for (i, one), (j, other) in combinations(enumerate(level), 2)
        if (overlap := len(one.themes & other.themes) / len(one.themes | other.themes)) >= least_overlap
    )
    single = dict(enumerate(level))
    joined: list[Community] = []
    for *_, i, j in pairs:
        if i in single and j in single and len(single) + len(joined) > fewest:
            joined.append(Community(single.pop(i).nodes + single.pop(j).nodes))
    return _ranked([*single.values(), *joined])


def hierarchy(communities: list[Community], least_overlap: float, fewest: int) -> Iterator[list[Community]]:
    """Ever coarser levels, from the given one until `fewest` are left or no two share enough themes (Jaccard)."""
    yield communities
    while len(coarser := _merged(communities, least_overlap, fewest)) < len(communities):
        yield (communities := coarser)


def labelled(graph: Graph, communities: Sequence[Community]) -> Graph:
    """The graph with each node's community."""
    number = _numbers(communities)
    return Graph(tuple(replace(node, community=number.get(node.id)) for node in graph.nodes), graph.edges)


def _numbers(communities: Sequence[Community]) -> dict[str, int]:
    return {node.id: number for number, community in enumerate(communities) for node in community.nodes}


def evidence(
    communities: Sequence[Community], tagged: Sequence[Sequence[Occurrence]], groups_first: bool
) -> list[list[int]]:
    """The positions of each community's texts. A text goes with most of its entities, or first of its groups."""
    number = _numbers(communities)
    texts: list[list[int]] = [[] for _ in communities]
    for position, found in enumerate(tagged):
        if placed := [occurrence for occurrence in found if occurrence.node in number]:
            groups = [occurrence for occurrence in placed if groups_first and occurrence.type.startswith(VULNERABLE)]
            [(home, _)] = Counter(number[occurrence.node] for occurrence in groups or placed).most_common(1)
            texts[home].append(position)
    return texts
