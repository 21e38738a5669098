"""Equity-aware entities and the graph of their co-occurrence (EQUAL, equations 4 and 5)."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from crisisbrief.graph.expansion import clean_name
from crisisbrief.models.entities import Entity
from crisisbrief.records import Candidate, Edge, Graph, Node
from crisisbrief.tagging.mention import Mention
from crisisbrief.text import words

VULNERABLE, RESOURCE = "VUL_", "RESOURCE_"
PLACE_TYPES = ("GPE", "LOC", "FAC")


class Occurrence(NamedTuple):
    """One mention of an entity in a text."""

    name: str
    type: str  # one of spaCy's labels, or of Table 10's
    start: int
    end: int
    context: frozenset[str] = frozenset()  # the vulnerability labels of the words around it

    @property
    def node(self) -> str:
        """The id of its node: a hash of its normalised text and its type."""
        return hashlib.sha256(f"{' '.join(words(self.name))}|{self.type}".encode()).hexdigest()[:12]

    @property
    def vulnerable(self) -> bool:
        return self.type.startswith(VULNERABLE) or bool(self.context)

    @property
    def resource(self) -> bool:
        return self.type.startswith(RESOURCE)


def distance(one: Occurrence, other: Occurrence) -> int:
    """Characters from the end of the earlier to the start of the later."""
    return max(0, other.start - one.end, one.start - other.end)


def occurrences(text: str, entities: Iterable[Entity], mentions: Iterable[Mention], window: int) -> list[Occurrence]:
    """The text's groups and resources, and its standard entities relabelled by the groups within the window."""
    prefix = {"group": VULNERABLE, "resource": RESOURCE}
    equity = [
        Occurrence(text[start:end].lower(), prefix[kind] + label.upper(), start, end)
        for start, end, kind, label in mentions
    ]
    groups = [found for found in equity if found.vulnerable]
    standard = [Occurrence(name, e.label, e.start, e.end) for e in entities if (name := clean_name(e))]
    relabelled = [
        found._replace(context=frozenset(group.type for group in groups if distance(found, group) <= window))
        for found in standard
    ]
    return sorted([*equity, *relabelled], key=lambda found: (found.start, found.end, found.type))


def weight(one: Occurrence, other: Occurrence, window: int, boost: float) -> float:
    """Equations 4 and 5. The boost counts twice, and holds whichever of the pair comes first."""
    base = 1 - distance(one, other) / window
    equity = (one.vulnerable and other.resource) or (one.resource and other.vulnerable)
    return max(base, 0) * (boost**2 if equity else 1)


def _kind(label: str) -> Literal["group", "resource", "place", "entity"]:
    if label.startswith(VULNERABLE):
        return "group"
    if label.startswith(RESOURCE):
        return "resource"
    return "place" if label in PLACE_TYPES else "entity"


def _node(found: Sequence[tuple[Occurrence, Candidate]]) -> Node:
    """Repeated mentions as one node. Its first label is its type, and the others come from its contexts."""
    first, _ = found[0]
    return Node(
        id=first.node,
        name=first.name,
        kind=_kind(first.type),
        labels=(first.type, *sorted({label for occurrence, _ in found for label in occurrence.context})),
        mentions=len(found),
        sources=tuple(dict.fromkeys(post.sources[0] for _, post in found)),
    )


def build_graph(posts: Sequence[Candidate], tagged: Sequence[Sequence[Occurrence]], window: int, boost: float) -> Graph:
    """A node for each entity, and an edge whose weight adds up over all the pair's meetings."""
    mentions: dict[str, list[tuple[Occurrence, Candidate]]] = defaultdict(list)
    weights: dict[tuple[str, str], float] = defaultdict(float)
    for post, found in zip(posts, tagged, strict=True):
        for occurrence in found:
            mentions[occurrence.node].append((occurrence, post))
        for one, other in combinations(found, 2):
            # Table 10 lists "shelter" as a group and as a resource, but a word does not meet itself.
            itself = one.node == other.node or (one.start, one.end) == (other.start, other.end)
            if not itself and (strength := weight(one, other, window, boost)):
                weights[min(one.node, other.node), max(one.node, other.node)] += strength
    edges = (Edge(*pair, round(strength, 6)) for pair, strength in sorted(weights.items()))
    return Graph(tuple(_node(mentions[node]) for node in sorted(mentions)), tuple(edges))
