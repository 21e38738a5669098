"""Crisis2Sum's extractor: retrieve for each query, rerank, and fuse the scores with CombSUM."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
import polars as pl
from msgspec import Meta
from msgspec.structs import replace

from crisisbrief.errors import CrisisbriefError
from crisisbrief.models.reranker import Pairs, load_reranker
from crisisbrief.models.splade import SPLADE, splade_scores
from crisisbrief.pipelines.task import Task, candidates
from crisisbrief.records import Candidate, Query
from crisisbrief.retrieve.index import Feedback, Hits, Index, best
from crisisbrief.retrieve.weighting import bm25, dfreeklim
from crisisbrief.select.pool import by_saliency
from crisisbrief.tables import ON_TOPIC

log = logging.getLogger(__name__)
Positive = Annotated[int, Meta(ge=1)]


@dataclass(frozen=True)
class Extractor:
    """The stage that all of the paper's methods start from. Call it through `task.shared`."""

    retriever: Literal["bm25", "dfreeklim", "splade"] = "bm25"
    retrieve_depth: Positive = 250
    bo1_terms: Annotated[int, Meta(ge=0)] = 3  # 0 turns expansion off
    bo1_documents: Positive = 20
    splade_model: str = SPLADE
    reranker: str = "minilm"  # or "monot5", "none", a Hub name or a folder
    rerank_depth: Positive = 50
    source_type: str = "all"

    def __call__(self, task: Task) -> list[Candidate]:
        """Candidates by falling saliency. Each has a `relevance` for the queries that keep it."""
        passages = _from_source(task, self.source_type)
        found = self._retrieve(task.queries, passages["text"], self.retrieve_depth)
        relevance = by_row(task.queries, self._rerank(task, passages["text"], found), self.rerank_depth)
        kept = passages[list(relevance)]
        off_topic = kept["topical"] < ON_TOPIC  # the paper's ranking keeps these, and people are not shown them
        marked = [replace(item, doubtful=doubt) for item, doubt in zip(candidates(kept), off_topic, strict=True)]
        return fuse(marked, relevance.values())

    def rescore(self, task: Task, nuggets: Sequence[Candidate]) -> list[Candidate]:
        """Generated candidates by falling saliency, each scored against every query."""
        texts = pl.Series([nugget.text for nugget in nuggets], dtype=pl.String)
        if self.reranker == "none":
            found = self._retrieve(task.queries, texts, len(texts))
        else:
            found = [Hits(np.arange(len(texts)), np.zeros(len(texts)))] * len(task.queries)
        relevance = by_row(task.queries, self._rerank(task, texts, found), len(texts))
        return fuse(nuggets, [relevance.get(row, {}) for row in range(len(texts))])

    def _retrieve(self, queries: Sequence[Query], texts: pl.Series, depth: int) -> list[Hits]:
        searches = [f"{query.text} {query.terms}" for query in queries]
        if self.retriever == "splade":
            scores = splade_scores(self.splade_model, searches, texts.to_list())
            return [best(np.flatnonzero(row), row[row != 0], depth) for row in scores]
        index, weighting = Index(texts), bm25 if self.retriever == "bm25" else dfreeklim
        feedback = Feedback(self.bo1_terms, self.bo1_documents) if self.bo1_terms else None
        return [index.search(search, depth, weighting, feedback) for search in searches]

    def _rerank(self, task: Task, texts: pl.Series, found: Sequence[Hits]) -> list[Hits]:
        """The same hits with scores between 0 and 1."""
        if self.reranker == "none":
            top = max(hits.scores.max(initial=0.0) for hits in found) or 1.0
            return [Hits(hits.rows, hits.scores.clip(0) / top) for hits in found]
        judged = task.shared(_judgments)[self.reranker]
        asked = [[(q.text, text) for text in texts[hits.rows]] for q, hits in zip(task.queries, found, strict=True)]
        if new := list(dict.fromkeys(pair for pairs in asked for pair in pairs if pair not in judged)):
            log.info("Reranking %s pairs of a question and a text", f"{len(new):,}")
            judged.update(zip(new, self._chances(task, new), strict=True))
        scores = [np.array([judged[pair] for pair in pairs]) for pairs in asked]
        return [Hits(hits.rows, score) for hits, score in zip(found, scores, strict=True)]

    def _chances(self, task: Task, pairs: Pairs) -> list[float]:
        own = task.reranker if self.reranker == Extractor.reranker else None
        chances = np.asarray((load_reranker(self.reranker) if own is None else own)(pairs), dtype=np.float64)
        if chances.shape != (len(pairs),) or not ((chances >= 0) & (chances <= 1)).all():
            raise CrisisbriefError("A reranker must give one probability for each pair. Pass logits through a sigmoid.")
        return chances.tolist()


def _judgments(_: Task) -> defaultdict[str, dict[tuple[str, str], float]]:
    """A period's scores by reranker, so that extractors which differ in other ways score no pair twice."""
    return defaultdict(dict)


def _from_source(task: Task, source_type: str) -> pl.DataFrame:
    """The passages that posts of this type hold, citing those posts alone."""
    if source_type == "all":
        return task.passages
    ids = task.posts.filter(pl.col("source_type").str.to_lowercase() == source_type.lower())["id"]
    if ids.is_empty():
        known = ", ".join(task.posts["source_type"].drop_nulls().unique().sort()) or "none"
        log.warning("No post of this period has the source type %r. Its types are: %s.", source_type, known)
    cited = pl.col("sources").list.filter(pl.element().is_in(ids.implode()))
    return task.passages.with_columns(cited).filter(pl.col("sources").list.len() > 0)


def by_row(queries: Sequence[Query], found: Sequence[Hits], depth: int) -> dict[int, dict[str, float]]:
    """Each text's score for the queries that have it among their best."""
    relevance: dict[int, dict[str, float]] = {}
    for query, hits in zip(queries, found, strict=True):
        rows, scores = best(*hits, depth)
        for row, score in zip(rows.tolist(), scores.tolist(), strict=True):
            relevance.setdefault(row, {})[query.id] = score
    return relevance


def fuse(items: Sequence[Candidate], relevance: Iterable[Mapping[str, float]]) -> list[Candidate]:
    """CombSUM (Fox and Shaw 1994)."""
    scored = [
        replace(item, relevance=dict(scores), score=sum(scores.values(), 0.0))
        for item, scores in zip(items, relevance, strict=True)
    ]
    return by_saliency(scored)
