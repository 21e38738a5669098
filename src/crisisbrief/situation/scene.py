"""What every section is built from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar

import polars as pl

from crisisbrief import text
from crisisbrief.claims.incident import Incident
from crisisbrief.claims.linking import Passage
from crisisbrief.claims.tagger import CALL, Tagger
from crisisbrief.records import Query, Span
from crisisbrief.tagging.places import Atlas

T = TypeVar("T")
BUSY = 250  # passages read


def standing(memory: dict[Any, Any], key: Any, state: Any, work: Callable[[], T]) -> T:
    """The result kept under `key`, worked out again only when `state` has changed."""
    if key not in memory or memory[key][0] != state:
        memory[key] = state, work()
    return memory[key][1]


def is_carried(time: datetime | None, span: Span) -> bool:
    """Whether word of this time stands from before the period."""
    return span.start is not None and (time is None or time < span.start)


@dataclass(frozen=True, kw_only=True)
class Scene:
    passages: pl.DataFrame  # `tables.PASSAGES`, of all periods
    posts: pl.DataFrame  # `POSTS`, with each post's `period`
    read: Sequence[Passage]  # the passages that the reader has seen, each once for the whole stream
    spans: Sequence[Span]
    incident: Incident
    queries: Sequence[Query]
    atlas: Atlas
    tagger: Tagger
    as_of: datetime | None  # the moment that the report is of

    def now(self, span: Span) -> datetime | None:
        """The moment that a period's lines are of."""
        return min(span.end, self.as_of) if span.end and self.as_of else None

    @property
    def is_busy(self) -> bool:
        """Whether so much is said that some of it is sure to be misread, and what is true is likely said twice."""
        return len(self.read) > BUSY

    def doubts_place(self, name: str, said: str) -> bool:
        """Whether the place finder, which reads Latin letters, sees no place in what the reader took for one."""
        name = name.lower()
        found = (place.name.lower() for place in self.atlas.places(said))
        return name.isascii() and not any(each in name or name in each for each in found)

    def whole_post(self, passage: Passage) -> str:
        """The cleaned text of the post that a call for help is a sentence of."""
        return self._long_calls.get(passage.sources[0], passage.text)

    @cached_property
    def _long_calls(self) -> dict[str, str]:
        ids = [passage.sources[0] for passage in self.read if passage.urgency >= CALL]
        posts = self.posts.filter(pl.col("id").is_in(ids)).select("id", text.clean(pl.col("text")))
        return dict(posts.filter(pl.col("text").str.len_chars() > text.LONG).iter_rows())
