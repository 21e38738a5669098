"""The report that may be passed on. Every format is written from it unless contact details are asked for."""

from functools import cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from crisisbrief.records import Edge, Entry, Graph, Post, Report
from crisisbrief.render.contacts import hide_contacts, is_organisation
from crisisbrief.render.plain import web_link
from crisisbrief.text import LIMIT, quote

# Fields that hold ids, or no text. Every other one is searched, so a new field is safe by default.
KEPT = frozenset({"id", "sources", "query", "queries", "request", "volume"})


def hide_post(post: Post, *, lead: bool = False) -> Post:
    """The post without private details in its text, its author or its link."""
    author = post.author if post.author and is_organisation(post.author) else None
    url = post.url and web_link(hide_contacts(post.url))
    return replace(post, text=hide_contacts(post.text, lead=lead), author=author, url=url)


def _rename_nodes(graph: Graph) -> Graph:
    """A node's id is made from its name, so it may hold the same details."""
    ids = {node.id: f"hidden-{n}" for n, node in enumerate(graph.nodes) if hide_contacts(node.id) != node.id}
    if not ids:
        return graph
    return Graph(
        tuple(replace(node, id=ids.get(node.id, node.id)) for node in graph.nodes),
        tuple(Edge(ids.get(e.source, e.source), ids.get(e.target, e.target), e.weight) for e in graph.edges),
    )


def hide(report: Report, *, whole: Report | None = None) -> Report:
    """The same report, line for line, without private contact details. Give the `whole` if it is a part of one."""
    lead_posts = {source for period in (whole or report).periods for lead in period.leads for source in lead.sources}

    @cache
    def hide_text(text: str, lead: bool) -> str:
        hidden = hide_contacts(text, lead=lead)
        return quote(hidden) if len(text) <= LIMIT < len(hidden) else hidden

    def walk(value: Any, lead: bool) -> Any:
        if isinstance(value, str):
            return hide_text(value, lead)
        if isinstance(value, tuple):
            return tuple([walk(item, lead) for item in value])
        if isinstance(value, Graph):
            return _rename_nodes(Graph(walk(value.nodes, lead), value.edges))
        if isinstance(value, Entry):
            lead = not lead_posts.isdisjoint(value.sources[:1])
        changes = {
            name: walk(field, lead)
            for name in value.__struct_fields__
            if name not in KEPT and isinstance(field := getattr(value, name), str | tuple | Struct) and field
        }
        return replace(value, **changes)

    posts = {id: hide_post(post, lead=id in lead_posts) for id, post in report.posts.items()}
    return replace(walk(report, False), posts=posts, audience="responders")
