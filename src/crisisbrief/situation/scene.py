"""What every section is built from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import polars as pl

from crisisbrief.models.embedder import Embedder
from crisisbrief.records import Query, Span
from crisisbrief.situation.incident import Incident
from crisisbrief.tagging import Tagger
from crisisbrief.tagging.places import Atlas

T = TypeVar("T")


def standing(memory: dict[Any, Any], key: Any, state: Any, work: Callable[[], T]) -> T:
    """The result kept under `key`, worked out again only when `state` has changed."""
    if key not in memory or memory[key][0] != state:
        memory[key] = state, work()
    return memory[key][1]


@dataclass(frozen=True, kw_only=True)
class Scene:
    passages: pl.DataFrame  # `tables.PASSAGES`, of all periods
    posts: pl.DataFrame  # `tables.POSTS`, with each post's `period`
    spans: Sequence[Span]
    incident: Incident
    queries: Sequence[Query]
    atlas: Atlas
    tagger: Tagger
    embed: Embedder
    memory: dict[Any, Any]  # lasts as long as the stream

    def recall(self, read: Callable[[str], T], text: str) -> T:
        """`read(text)`, worked out once for the stream however often its report is refreshed."""
        if (read, text) not in self.memory:
            self.memory[read, text] = read(text)
        return self.memory[read, text]
