"""The periods' graphs as one GraphML graph."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import msgspec

from crisisbrief.records import Edge, Graph, Node, Report
from crisisbrief.render.plain import plain
from crisisbrief.render.wording import AUDIENCES, CONTACTS_SHOWN

KEYS = {
    "node": {
        "name": "string",
        "kind": "string",
        "labels": "string",
        "mentions": "int",
        "community": "int",
        "sources": "string",
    },
    "edge": {"weight": "double"},
    "graph": {"title": "string", "notices": "string"},
}


def _merge(graphs: list[Graph]) -> Graph:
    """Mentions and weights add up. A node keeps its latest community, and no two periods share a community's number."""
    nodes: dict[str, Node] = {}
    weights: dict[tuple[str, str], float] = defaultdict(float)
    offset = 0
    for graph in graphs:
        for node in graph.nodes:
            before = nodes.get(node.id) or msgspec.structs.replace(node, mentions=0)
            nodes[node.id] = msgspec.structs.replace(
                node,
                labels=tuple(dict.fromkeys(before.labels + node.labels)),
                mentions=before.mentions + node.mentions,
                community=None if node.community is None else node.community + offset,
                sources=tuple(dict.fromkeys(before.sources + node.sources)),
            )
        offset += 1 + max((node.community or 0 for node in graph.nodes), default=-1)
        for edge in graph.edges:
            weights[min(edge.source, edge.target), max(edge.source, edge.target)] += edge.weight
    return Graph(tuple(nodes.values()), tuple(Edge(*ends, weight) for ends, weight in weights.items()))


def _describe(element: Element, values: dict[str, object]) -> None:
    for key in KEYS[element.tag]:
        if (value := values[key]) is not None:
            text = msgspec.json.encode(value).decode() if isinstance(value, tuple) else str(value)
            SubElement(element, "data", key=key).text = plain(text)


def write(report: Report) -> bytes:
    graph = _merge([period.graph for period in report.periods if period.graph])
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for owner, keys in KEYS.items():
        for key, kind in keys.items():
            SubElement(root, "key", {"id": key, "for": owner, "attr.name": key, "attr.type": kind})
    body = SubElement(root, "graph", edgedefault="undirected")
    notices = report.notices + tuple(notice for period in report.periods for notice in period.notices)
    notices += (AUDIENCES[report.audience] if report.audience else CONTACTS_SHOWN,)
    _describe(body, {"title": report.title, "notices": notices})
    for node in graph.nodes:
        _describe(SubElement(body, "node", id=plain(node.id)), msgspec.structs.asdict(node))
    for edge in graph.edges:
        _describe(
            SubElement(body, "edge", source=plain(edge.source), target=plain(edge.target)), {"weight": edge.weight}
        )
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True)
