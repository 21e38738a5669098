"""Crisis2Sum's event nuggets (its Figure 1): extract facts, cluster and fuse them, rescore, and select."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import polars as pl
from msgspec import Meta

from crisisbrief import corpus
from crisisbrief.abstract.neighbours import article, item_number, surroundings, widened
from crisisbrief.abstract.nuggets import cluster, concatenate, distinct, extract_facts, fuse
from crisisbrief.abstract.writer import Writer
from crisisbrief.errors import require
from crisisbrief.pipelines.extractor import Extractor
from crisisbrief.pipelines.task import Task
from crisisbrief.pipelines.writing import Writing
from crisisbrief.records import Candidate, Summary
from crisisbrief.select.qilp import Qilp


@dataclass(frozen=True)
class Context:
    neighbours: Annotated[int, Meta(ge=0)] = 500  # characters of a passage with the text around it


class Facts(NamedTuple):
    groups: list[list[Candidate]]  # by query, or after fusion by topic
    posts: list[Candidate]  # what they may rest on
    notices: tuple[str, ...]


def _articles(task: Task, writer: Writer, passages: Sequence[Candidate]) -> dict[str, list[Candidate]]:
    """For each quoted post's id, the pieces of its article, in order."""
    post_id = pl.col("id")
    quoted = post_id.is_in([passage.sources[0] for passage in passages])
    pieces = corpus.split(task.posts.filter(quoted.any().over(article(post_id))))
    ordered = pieces.sort(item_number(post_id), maintain_order=True)
    article_of = dict(ordered.select("id", article=article(post_id)).rows())
    articles = defaultdict(list)
    rows = ordered.select("id", "text", "time").rows()
    for piece in writer.screen(Candidate(text=text, sources=(source,), time=time) for source, text, time in rows):
        articles[article_of[piece.sources[0]]].append(piece)
    return {source: articles[name] for source, name in article_of.items()}


@dataclass(frozen=True)
class Extraction:
    """Stage 3: the facts that each query's posts give. Call it through `task.shared`."""

    extractor: Extractor
    context: Context
    writing: Writing

    def __call__(self, task: Task) -> Facts:
        writer = self.writing.writer(task)
        passages = writer.screen(task.shared(self.extractor))
        articles = _articles(task, writer, passages)
        around = [surroundings(p, articles.get(p.sources[0], []), self.context.neighbours) for p in passages]
        posts = list(map(widened, passages, around))
        pieces = [piece for run in around if len(run) > 1 for piece in run]
        clusters = [
            (query, sorted((p for p in posts if query.id in p.relevance), key=lambda p: -p.relevance[query.id]))
            for query in task.queries
        ]
        return Facts(extract_facts(writer, clusters, pieces), posts + pieces, writer.notices)


@dataclass(frozen=True)
class Fusion:
    """Stages 4 and 5: the same facts, clustered by meaning and fused. Call it through `task.shared`."""

    extraction: Extraction

    def __call__(self, task: Task) -> Facts:
        writer = self.extraction.writing.writer(task)
        require("sklearn", "research")  # before any call is paid for
        groups, posts, notices = task.shared(self.extraction)
        topics = cluster([fact for group in distinct(groups) for fact in group], task.embed)
        fused = fuse(writer, topics, posts)
        return Facts(fused, posts, notices + tuple(f"In fusion: {n}" for n in writer.notices if n not in notices))


@dataclass(frozen=True)
class Rescoring:
    """Each group's facts as nuggets, scored against every query. Call it through `task.shared`."""

    extractor: Extractor
    facts: Extraction | Fusion

    def __call__(self, task: Task) -> list[Candidate]:
        return self.extractor.rescore(task, concatenate(task.shared(self.facts).groups))


def _nuggets(task: Task, extractor: Extractor, stage: Extraction | Fusion, qilp: Qilp | None = None) -> Summary:
    nuggets = task.shared(Rescoring(extractor, stage))
    return Summary(qilp(nuggets, task.count) if qilp else nuggets, task.shared(stage).notices)


def nuggets_concat(task: Task, extractor: Extractor, context: Context, writing: Writing) -> Summary:
    return _nuggets(task, extractor, Extraction(extractor, context, writing))


def nuggets_concat_qilp(task: Task, extractor: Extractor, context: Context, writing: Writing, qilp: Qilp) -> Summary:
    return _nuggets(task, extractor, Extraction(extractor, context, writing), qilp)


def nuggets_fuse(task: Task, extractor: Extractor, context: Context, writing: Writing) -> Summary:
    return _nuggets(task, extractor, Fusion(Extraction(extractor, context, writing)))


def nuggets_fuse_qilp(task: Task, extractor: Extractor, context: Context, writing: Writing, qilp: Qilp) -> Summary:
    return _nuggets(task, extractor, Fusion(Extraction(extractor, context, writing)), qilp)
