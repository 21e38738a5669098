"""Posts, queries, candidates, and what every line of a report has in common."""

from datetime import datetime
from typing import Literal, NamedTuple

from msgspec import Struct

HAZARDS = ("general", "wildfire", "hurricane", "flood", "tornado", "storm", "earthquake", "accident")


class Post(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    text: str
    time: datetime | None = None
    source_type: str | None = None
    author: str | None = None
    url: str | None = None
    lat: float | None = None
    lon: float | None = None


class Tally(Struct, frozen=True, kw_only=True):
    """What became of the input."""

    read: int = 0
    merged: int = 0  # posts that only repeat another, and count as its corroboration
    skipped: dict[str, int] = {}  # by reason; not counted in `read`


class Span(NamedTuple):
    """A period's bounds and size. Posts without times have no bounds."""

    start: datetime | None
    end: datetime | None
    posts: int
    request: str | None = None


class Query(Struct, frozen=True):
    """An information need: a question, and the words to search for."""

    id: str
    text: str
    terms: str = ""
    label: str = ""
    lifeline: str | None = None


class Candidate(Struct, frozen=True, kw_only=True):
    """A passage or a generated sentence that may become a fact."""

    text: str
    sources: tuple[str, ...]
    time: datetime | None = None
    score: float = 0.0  # saliency
    relevance: dict[str, float] = {}  # by query id
    generated: bool = False
    doubtful: bool = False  # ranked for scoring, but not shown to people


class Node(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    kind: Literal["group", "resource", "place", "entity"]
    labels: tuple[str, ...] = ()
    mentions: int = 1
    community: int | None = None
    sources: tuple[str, ...] = ()


class Edge(Struct, frozen=True):
    source: str
    target: str
    weight: float


class Graph(Struct, frozen=True):
    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()


class Summary(Struct, frozen=True):
    """A method's answer for one period: candidates, most important first."""

    candidates: list[Candidate]
    notices: tuple[str, ...] = ()  # what the reader must know is missing: failed calls, sentences left out
    graph: Graph | None = None
    further: tuple[Candidate, ...] = ()  # worth reading, though not in the ranking; scored on its scale


class Place(Struct, frozen=True, kw_only=True):
    """A place as a post names it. It has coordinates only where they are certain."""

    name: str
    lat: float | None = None
    lon: float | None = None


class Entry(Struct, frozen=True, kw_only=True):
    """One cited line of a report."""

    text: str
    sources: tuple[str, ...]  # ids of input posts, the quoted one first
    time: datetime | None = None  # when it was first said
    places: tuple[Place, ...] = ()
    carried: bool = False  # it stands from an earlier period
    key: str = ""  # what it is about in the ledger: the same in every report on the stream, whatever it quotes
    # A reviewer's decision; or that later word "overrode" a correction, or "reopened" a lead that they had closed.
    mark: Literal["pinned", "corrected", "handled", "overrode", "reopened"] | None = None
    pinned: bool = False  # whatever its mark

    @property
    def is_pinned(self) -> bool:
        return self.pinned or self.mark == "pinned"  # version 0.2 stored only the mark
