"""The default method: a word model reads every post, the encoder reads a shortlist, and coverage picks the facts."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from crisisbrief.pipelines.task import Task
from crisisbrief.records import Candidate, Summary
from crisisbrief.retrieve.index import Index
from crisisbrief.select.diverse import Pick, pick
from crisisbrief.select.phrases import Coverage, most_covering
from crisisbrief.signals import reread
from crisisbrief.signals.noise import is_noise
from crisisbrief.signals.weights import sigmoid, stock_phrases
from crisisbrief.tables import ON_TOPIC, Array
from crisisbrief.text import quote, stemmed_pairs

SEARCHED = 6000  # passages in which each query looks for its best matches
COVERED = 1500  # passages that compete for the shortlist on coverage
FOR_A_QUERY = 2
FOR_A_GROUP = 4
FEW = 6  # passages for each fact
WELL_ATTESTED = 8  # sources, beyond which more add nothing to a fact's importance
ANSWERS = 0.45  # the cosine from which a passage counts as answering a query

# The chance that a passage states something useful about this incident.
WORTH = pl.col("useful") * pl.col("topical") * pl.when("foreign").then(0.02).otherwise(1)
PROMISE = WORTH * pl.col("sources").list.len() ** 0.25
EVIDENCE = (pl.col("topical") >= ON_TOPIC) & ~pl.col("foreign")
OF_SOME_WORTH = pl.col("worth") > 0.02  # neither another incident's nor a stray remark
GRADE = pl.col("usable") + pl.col("important")  # expected, from 0 for junk to 2 for a concrete development
# People are not shown a fact of little merit, or one that a duty officer may well find empty.
# A plain notice ("do not drink the tap water") need not mention the hazard, so a good grade makes up for little merit.
NOTICE = (GRADE >= 1.1) & (pl.col("topical") >= 0.35) & OF_SOME_WORTH & ~is_noise(pl.col("text"))
DOUBTFUL = ((pl.col("worth") * pl.col("valued") ** 0.3 < 0.27) & ~NOTICE) | (GRADE < 0.85)
IMPORTANCE = pl.col("worth") * GRADE


@dataclass(frozen=True)
class Cascade:
    shortlist: int = 6  # passages that the encoder reads for each fact, besides those for queries and groups
    cover_groups: bool = True


def brief(task: Task, cascade: Cascade) -> Summary:
    passages = _shortlist(task, cascade.shortlist * task.count)
    if passages.is_empty():
        return Summary([])
    vectors = task.embed(passages["text"].to_list())
    passages = reread(passages, vectors, task.embed([task.title])[0])
    relevance = vectors @ task.embed([query.text for query in task.queries]).T
    worth, valued = (
        passages.select(WORTH * pl.when(is_noise(pl.col("text"))).then(0.1).otherwise(1), "valued").to_numpy().T
    )
    # Both gates are near 1 for most passages: they stop those that answer no query or stray from the incident.
    worth = (
        worth * sigmoid((relevance.max(axis=1) - 0.22) / 0.04) * sigmoid((passages["central"].to_numpy() - 0.3) / 0.05)
    )
    # Word-pair counts say little when a period has few posts, so each passage's own value then weighs more.
    few = min(1, FEW * task.count / len(task.passages)) ** 2
    quotations = [quote(text) for text in passages["text"]]
    passages = passages.with_columns(worth=worth)
    groups = passages.select(pl.when(EVIDENCE & OF_SOME_WORTH & cascade.cover_groups).then("groups").otherwise([]))
    picks = pick(
        quotations,
        vectors,
        _coverage(quotations, worth**2 * valued**0.5),
        quality=worth * valued ** (0.15 + 0.7 * few),
        groups=groups.to_series().to_list(),
        topics=relevance.argmax(axis=1),
        count=task.count,
    )
    found = _candidates(task, passages, picks, relevance)
    return Summary(sorted(found, key=lambda candidate: -candidate.score))


def _coverage(texts: list[str], weights: Array) -> Coverage:
    return Coverage([list(dict.fromkeys(pairs)) for pairs in stemmed_pairs(texts)], weights, stock_phrases())


def _shortlist(task: Task, size: int) -> pl.DataFrame:
    """The passages worth encoding: those that best cover the period, and a few for each query and each group."""
    ranked = task.passages.with_columns(promise=PROMISE).sort("promise", descending=True, maintain_order=True)
    if len(ranked) <= size:
        return ranked
    promise = ranked["promise"].to_numpy().astype(np.float64) + 1e-9
    best = ranked["text"].head(max(COVERED, size)).str.head(200).to_list()
    rows = most_covering(_coverage(best, promise[: len(best)] ** 2), promise[: len(best)], size)
    index = Index(ranked["text"].head(SEARCHED))
    for query in task.queries:
        hits = index.search(query.terms or query.text, depth=50)
        rows += hits.rows[np.argsort(-hits.scores * promise[hits.rows], kind="stable")[:FOR_A_QUERY]].tolist()
    by_group = ranked.with_row_index().filter(EVIDENCE).select("index", "groups").explode("groups").drop_nulls()
    rows += by_group.group_by("groups").head(FOR_A_GROUP)["index"].to_list()
    return ranked[sorted(set(rows))]


def _candidates(task: Task, passages: pl.DataFrame, picks: list[Pick], relevance: Array) -> Iterator[Candidate]:
    """Each pick with the sources of its near copies, dated by the first of them and scored by importance."""
    passages = passages.with_columns(doubtful=DOUBTFUL, importance=IMPORTANCE)
    for chosen in picks:
        copies = passages[[chosen.row, *chosen.copies]]
        scores = zip(task.queries, relevance[chosen.row].tolist(), strict=True)
        sources = tuple(copies["sources"].explode().unique(maintain_order=True))
        doubtful = chosen.repeats or copies["doubtful"][0]
        yield Candidate(
            text=copies["text"][0],
            sources=sources,
            time=copies.select(pl.min("first")).item(),
            score=copies["importance"][0] * min(len(sources), WELL_ATTESTED) ** 0.15 * (0.5 if doubtful else 1),
            relevance={query.id: score for query, score in scores if score >= ANSWERS},
            doubtful=doubtful,
        )
