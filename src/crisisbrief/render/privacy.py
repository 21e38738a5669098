"""The copy for responders: a report without private contact details. Every format is written from a copy."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from crisisbrief.records import Edge, Entry, Fact, Graph, Node, Place, Post, Report
from crisisbrief.records.report import POSTS_AN_ENTRY
from crisisbrief.render.contacts import hide_contacts, hide_link
from crisisbrief.render.organisations import is_organisation
from crisisbrief.render.plain import web_link
from crisisbrief.render.stand_ins import StandIns, stand_in
from crisisbrief.text import LIMIT, quote

R = TypeVar("R", bound=Struct)

# Fields that hold no words of a post. Every other one is searched, so a new field is safe by default.
KEPT = frozenset(
    "id sources key query queries request volume timezone hazard method audience kind group lifeline section topic "
    "status need mark trend source_type quiet_counties".split()
)
# Fields that hold a few words cut from a post. Out of their context, a piece of a handle or a number looks harmless.
SPANS = ("address", "people", "names", "places", "speaker", "who", "scope", "subject", "name")
PIECE = re.compile(r"\w{3,}")
CORRESPONDENCE = ("whatsapp", "telegram", "messenger", "signal", "sms", "chat", "mail")  # in a source type


class Walk:
    """Rebuilds a record, and every record inside it, with each text passed through `text`."""

    def text(self, text: str, within: Entry | Post | None) -> str:
        raise NotImplementedError

    def finish(self, record: Any, original: Any) -> Any:
        return record

    def __call__(self, value: Any, within: Entry | Post | None = None) -> Any:
        if isinstance(value, str):
            return self.text(value, within)
        if isinstance(value, tuple):
            return tuple([self(item, within) for item in value])
        if isinstance(value, dict):
            return {name: self(item, within) for name, item in value.items()}
        if not isinstance(value, Struct) or isinstance(value, Edge):
            return value
        within = value if isinstance(value, Entry | Post) else within
        fields = ((name, getattr(value, name)) for name in value.__struct_fields__ if name not in KEPT)
        changes = {name: self(field, within) for name, field in fields if field}
        return self.finish(replace(value, **changes), value)


def is_private(post: Post) -> bool:
    """Whether its author is a person. A sender of messages is, whatever name they are saved under."""
    sent = any(kind in (post.source_type or "").lower() for kind in CORRESPONDENCE)
    return bool(post.author) and (sent or not is_organisation(post.author or ""))


def rename_nodes(graph: Graph, ids: Iterable[str]) -> Graph:
    """A node's id is made from its name, so it may hold the same details."""
    new = {id: stand_in(id) for id in ids}
    return Graph(
        tuple(replace(node, id=new.get(node.id, node.id)) for node in graph.nodes),
        tuple(Edge(new.get(e.source, e.source), new.get(e.target, e.target), e.weight) for e in graph.edges),
    )


class ForResponders(Walk):
    def __init__(self, posts: Collection[Post], calls: Collection[str], cite: StandIns | None = None) -> None:
        """`calls` are the ids of the posts that speak of someone in danger."""
        self._calls, self._cite, self._hide = calls, cite or StandIns(posts), cache(hide_contacts)
        self._texts = {post.id: post.text for post in posts}
        self.senders = {post.author for post in posts if post.author and is_private(post)}

    def text(self, text: str, within: Entry | Post | None) -> str:
        if isinstance(within, Post):
            return self._hide(text, lead=within.id in self._calls) if text is within.text else text
        hidden = self._hide(text, lead=within is not None and any(id in self._calls for id in within.sources[:1]))
        return quote(hidden) if isinstance(within, Fact) and len(text) <= LIMIT < len(hidden) else hidden

    def _without_pieces(self, record: Any) -> Any:
        """The record with only those words in its spans that still show in its sources."""
        told = [(self._texts[id], id in self._calls) for id in record.sources[:POSTS_AN_ENTRY] if id in self._texts]
        written = "\n".join(text for text, _ in told).lower()
        shown = "\n".join(self._hide(text, lead=lead) for text, lead in told).lower()

        def cleared(span: Any) -> Any:
            if isinstance(span, tuple):
                return tuple(map(cleared, span))
            if isinstance(span, Place):
                return replace(span, name=cleared(span.name))
            return PIECE.sub(lambda m: "…" if m[0].lower() in written and m[0].lower() not in shown else m[0], span)

        spans = (name for name in SPANS if written != shown and hasattr(record, name))
        return replace(record, **{name: cleared(getattr(record, name)) for name in spans})

    def finish(self, record: Any, original: Any) -> Any:
        if isinstance(record, Entry | Node):
            record = self._without_pieces(record)
        if isinstance(record, Post):
            private, (id,) = is_private(record), self._cite((record.id,))
            url = record.url and web_link(hide_link(record.url))
            signed = private and url and (record.author or "").lower().replace(" ", "") in url.lower().split("/")[3:]
            author = None if private or not record.author else hide_contacts(record.author)
            return replace(record, id=id, author=author, url=None if signed else url)
        if isinstance(record, Graph):
            pairs = zip(record.nodes, original.nodes, strict=True)
            return rename_nodes(record, (a.id for a, b in pairs if a.name != b.name or self._hide(a.id) != a.id))
        if isinstance(record, Report):
            return replace(record, posts={post.id: post for post in record.posts.values()}, audience="responders")
        if isinstance(record, Entry) and record.key:
            # A key may be made from a caller's number, or from a post's id.
            plain = self._hide(record.key, lead=True) == record.key and self._cite(record.sources) == record.sources
            record = record if plain else replace(record, key=stand_in(record.key))
        if getattr(record, "speaker", "") in self.senders:
            record = replace(record, speaker="")
        return replace(record, sources=self._cite(record.sources)) if hasattr(record, "sources") else record


def calls_in(report: Report) -> set[str]:
    leads = (lead for period in report.periods for lead in period.leads)
    return {id for lead in leads for entry in (lead, lead.update) if entry for id in entry.sources}


def hide(report: Report, *, whole: Report | None = None) -> Report:
    """The same report, line for line, without private contact details. Give the `whole` if it is a part of one."""
    whole = whole or report
    return ForResponders(whole.posts.values(), calls_in(whole))(report)


def hide_in(record: R, posts: Collection[Post], calls: Collection[str]) -> R:
    """Any other record, such as an answer or a post, as a report would show it."""
    return ForResponders(posts, calls)(record)


def hide_post(post: Post, *, lead: bool = False) -> Post:
    return hide_in(post, [post], [post.id] * lead)
