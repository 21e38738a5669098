"""Crisis2Sum's extractive methods, and the track's two baselines."""

import numpy as np
import polars as pl

from crisisbrief import text
from crisisbrief.errors import CrisisbriefError
from crisisbrief.pipelines.extractor import Extractor, by_row, fuse
from crisisbrief.pipelines.task import Task
from crisisbrief.records import Candidate, Summary
from crisisbrief.retrieve.index import Hits, Index
from crisisbrief.retrieve.weighting import dfreeklim
from crisisbrief.select.heuristics import Draw, most_salient, query_leaders
from crisisbrief.select.lexrank import LexRank
from crisisbrief.select.oracle import closest_to
from crisisbrief.select.qilp import Qilp
from crisisbrief.select.scc import Scc
from crisisbrief.select.submod import Submod

TRACK_DEPTH = 1000
NOTHING_FOUND = "The method selected no facts from this period's posts. That does not mean that nothing happened."


def qilp(task: Task, extractor: Extractor, select: Qilp) -> Summary:
    return _summary(select(task.shared(extractor), task.count))


def random(task: Task, extractor: Extractor, select: Draw) -> Summary:
    return _summary(select(task.shared(extractor), task.count))


def lead(task: Task, extractor: Extractor) -> Summary:
    return _summary(query_leaders(task.shared(extractor), task.count))


def greedy(task: Task, extractor: Extractor) -> Summary:
    return _summary(most_salient(task.shared(extractor), task.count))


def lexrank(task: Task, extractor: Extractor, select: LexRank) -> Summary:
    return _summary(select(task.shared(extractor), task.count))


def submod(task: Task, extractor: Extractor, select: Submod) -> Summary:
    return _summary(select(task.shared(extractor), task.count))


def scc(task: Task, extractor: Extractor, select: Scc) -> Summary:
    return _summary(select(task.shared(extractor), task.count))


def oracle(task: Task, extractor: Extractor) -> Summary:
    if task.reference is None:
        raise CrisisbriefError(
            "The oracle reads a reference summary. Run it with `crisisbrief compare --reference FILE`."
        )
    return _summary(closest_to(task.reference, task.shared(extractor), task.count))


def baseline_v1(task: Task) -> Summary:
    posts, found = task.shared(_track_search)
    return _top_posts(task, posts, [Hits(hits.rows, np.ones(len(hits.rows))) for hits in found])


def baseline_v2(task: Task) -> Summary:
    return _top_posts(task, *task.shared(_track_search))


def _summary(chosen: list[Candidate]) -> Summary:
    return Summary(chosen, () if chosen else (NOTHING_FOUND,))


def _track_search(task: Task) -> tuple[pl.DataFrame, list[Hits]]:
    """The posts as written, copies included, and DFReeKLIM's hits for each query's indicative terms."""
    posts = task.posts.sort("id")
    index = Index(posts["text"])
    return posts, [index.search(query.terms or query.text, TRACK_DEPTH, dfreeklim) for query in task.queries]


def _top_posts(task: Task, posts: pl.DataFrame, found: list[Hits]) -> Summary:
    relevance = dict(sorted(by_row(task.queries, found, TRACK_DEPTH).items()))
    raw = pl.col("text")
    cleaned = pl.when(text.is_cut(raw)).then(text.mark_cut(text.clean(raw))).otherwise(text.clean(raw))
    rows = posts[list(relevance)].select(cleaned, "id", "time").iter_rows()
    items = [Candidate(text=words, sources=(post,), time=time) for words, post, time in rows]
    return _summary([item for item in fuse(items, relevance.values()) if text.words(item.text)][: task.count])
