"""What a method is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import polars as pl

from crisisbrief.claims.tagger import Tagger
from crisisbrief.errors import CrisisbriefError
from crisisbrief.models.embedder import Embedder
from crisisbrief.models.llm import LanguageModel
from crisisbrief.models.reranker import Reranker
from crisisbrief.records import Candidate, Query
from crisisbrief.select.value import Ranker, load_ranker

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Task:
    """One period to summarise in at most `count` facts."""

    passages: pl.DataFrame  # `tables.PASSAGES`
    posts: pl.DataFrame  # `records.posts.POSTS`, in the order they were read
    queries: Sequence[Query]
    count: int
    title: str
    hazard: str
    timezone: str
    embed: Embedder
    tagger: Tagger
    ranker: Ranker = field(default_factory=load_ranker)  # `compare` gives one that never saw the event
    reranker: Reranker | None = None  # the caller's, in place of the default one
    llm: LanguageModel | None = None
    reference: str | None = None  # only the oracle reads it
    _results: dict[Any, Any] = field(default_factory=dict, repr=False)

    def shared(self, stage: Callable[["Task"], T]) -> T:
        """The stage's result for this period, computed once however many methods ask for it."""
        if stage not in self._results:
            self._results[stage] = stage(self)
        return self._results[stage]

    @property
    def model(self) -> LanguageModel:
        if self.llm is None:
            raise CrisisbriefError(
                "This method writes with a language model. Name a server and a model with --llm-url and --llm-model, "
                "or choose a method that `crisisbrief methods` lists as needing none."
            )
        return self.llm


def candidates(passages: pl.DataFrame) -> list[Candidate]:
    """Rows of a passage table as candidates, without scores."""
    rows = passages.select("text", "sources", "first").iter_rows()
    return [Candidate(text=text, sources=tuple(sources), time=first) for text, sources, first in rows]
