"""The default method: shortlist -> read -> pick the ranking by coverage -> order what people read by merit."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl

from crisisbrief.models.logistic import sigmoid
from crisisbrief.pipelines.task import Task
from crisisbrief.records import Candidate, Summary
from crisisbrief.retrieve.index import Index
from crisisbrief.select.diverse import Pick, pick
from crisisbrief.select.phrases import Coverage, most_covering
from crisisbrief.select.reading import reading_order
from crisisbrief.tables import ON_TOPIC, Array
from crisisbrief.text import quote, stemmed_pairs, words

SEARCHED = 6000  # passages in which each query looks for its best match
COVERED = 1500  # passages that compete for the shortlist on coverage
FOR_A_GROUP = 3
FEW = 6  # passages for each fact, under which a period is small
SHOWN = 0.4  # the merit from which people are shown a fact
EVERYDAY = ("transport", "warning", "cause")  # topics
SPARE = 10  # facts offered beyond the number asked for, since other sections will tell some
ANSWERS = 0.45  # the cosine from which a passage counts as answering a query

OURS = pl.when("unrelated").then(0.02).otherwise(1)
PROMISE = pl.col("useful") * OURS * pl.col("sources").list.len() ** 0.25
EVIDENCE = (pl.col("topical") >= ON_TOPIC) & ~pl.col("unrelated")


@dataclass(frozen=True)
class Cascade:
    shortlist: int = 6  # passages that the reader sees for each fact, besides those for queries and groups
    cover_groups: bool = True


def brief(task: Task, cascade: Cascade) -> Summary:
    passages = _shortlist(task, cascade.shortlist * task.count)
    if passages.is_empty():
        return Summary([])
    reader = task.tagger.reader
    readings, vectors = reader(passages["text"].to_list()), reader.embed(passages["text"].to_list())
    relevance = vectors @ reader.embed([query.text for query in task.queries]).T
    grades = np.array([reading.grades for reading in readings])
    ours = passages.select(OURS).to_series().to_numpy() * _central(vectors, grades[:, 2:].sum(axis=1))
    if not any(query.label for query in task.queries):  # the user's own questions say what matters
        ours = ours * _asked(relevance)
    value = task.ranker.value(passages, readings, reader.embed([task.title])[0])
    picks = _ranking(task, cascade, passages, vectors, ours * (grades @ [0, 0.05, 0.8, 1]), value, relevance)
    # A minor report on traffic or weather that has no word of the title is often an everyday one.
    named = (
        passages["text"]
        .str.contains_any([w for w in words(task.title) if len(w) > 3], ascii_case_insensitive=True)
        .to_numpy()
    )
    merit = (grades @ [0, 0, 0.5, 1]) * np.where(
        named | [each.topic not in EVERYDAY for each in readings], 1, 0.55 + 0.4 * grades[:, 3] ** 2
    )
    merit *= np.where(passages["cut"], 0.6, 1)
    return _summary(task, passages, vectors, picks, ours * merit, relevance)


def _coverage(task: Task, texts: list[str], weights: Array) -> Coverage:
    return Coverage([list(dict.fromkeys(pairs)) for pairs in stemmed_pairs(texts)], weights, task.ranker.phrases)


def _shortlist(task: Task, size: int) -> pl.DataFrame:
    """The passages worth reading: those that best cover the period, one for each query and a few for each group."""
    ranked = task.passages.with_columns(promise=PROMISE).sort("promise", descending=True, maintain_order=True)
    ranked = ranked.filter(
        (pl.col("useful") >= 0.1) | (pl.int_range(pl.len()) < task.count) | (pl.col("groups").list.len() > 0)
    )
    if len(ranked) <= size:
        return ranked
    promise = ranked["promise"].to_numpy().astype(np.float64) + 1e-9
    best = ranked["text"].head(max(COVERED, size)).str.head(200).to_list()
    rows = most_covering(_coverage(task, best, promise[: len(best)] ** 2), promise[: len(best)], size)
    index = Index(ranked["text"].head(SEARCHED))
    for query in task.queries:
        hits = index.search(query.terms or query.text, depth=50)
        rows += hits.rows[np.argsort(-hits.scores * promise[hits.rows], kind="stable")[:1]].tolist()
    by_group = ranked.with_row_index().filter(EVIDENCE).select("index", "groups").explode("groups").drop_nulls()
    rows += by_group.group_by("groups").head(FOR_A_GROUP)["index"].to_list()
    return ranked[sorted(set(rows))]


def _central(vectors: Array, useful: Array) -> Array:
    """Near 1, but for a stray passage that is far from the centre of the useful ones."""
    centre = useful @ vectors
    return sigmoid((vectors @ centre / np.linalg.norm(centre) - 0.38) / 0.05)


def _asked(relevance: Array) -> Array:
    """Near 1 for a passage that comes about as close to some question as the closest one does."""
    return 0.02 + sigmoid(((relevance - relevance.max(axis=0)).max(axis=1) + 0.2) / 0.04)


def _ranking(
    task: Task, cascade: Cascade, passages: pl.DataFrame, vectors: Array, worth: Array, value: Array, relevance: Array
) -> list[Pick]:
    # Word-pair counts say little when a period has few posts, so each passage's own value then weighs more.
    few = min(1, FEW * task.count / len(task.passages)) ** 2
    quotations = [quote(text) for text in passages["text"]]
    covering = EVIDENCE & pl.Series(worth > 0.1) & cascade.cover_groups
    return pick(
        quotations,
        vectors,
        _coverage(task, quotations, worth * value**0.5 * passages["sources"].list.len().to_numpy() ** 0.3),
        quality=worth * value ** (0.15 + 0.7 * few) * np.array(list(map(len, quotations))) ** (0.6 * (1 - few)),
        groups=passages.select(pl.when(covering).then("groups").otherwise([])).to_series().to_list(),
        topics=relevance.argmax(axis=1),
        count=task.count,
    )


def _summary(
    task: Task, passages: pl.DataFrame, vectors: Array, picks: list[Pick], merit: Array, relevance: Array
) -> Summary:
    """The picks by their merit to a reader, and beside them what else a reader should see."""
    texts, sources, first = (passages[name].to_list() for name in ("text", "sources", "first"))
    recent = passages.select((pl.col("first").rank() / pl.len()).fill_null(1)).to_series().to_numpy()
    merit = merit * (0.75 + 0.25 * recent) * np.minimum(list(map(len, sources)), 12) ** 0.1
    order = reading_order(texts, vectors, merit, SHOWN)
    read = {chosen.row: (chosen, left) for chosen, left in islice(order, task.count + SPARE)}

    def candidate(chosen: Pick) -> Candidate:
        """With the sources of its near copies, and dated by the first of them."""
        rows = [chosen.row, *chosen.copies]
        scores = zip(task.queries, relevance[chosen.row].tolist(), strict=True)
        unread = SHOWN * merit[chosen.row] / (1 + merit[chosen.row])  # below every one that is read
        return Candidate(
            text=texts[chosen.row],
            sources=tuple(dict.fromkeys(source for row in rows for source in sources[row])),
            time=min(filter(None, (first[row] for row in rows)), default=None),
            score=read[chosen.row][1] if chosen.row in read else float(unread),
            relevance={query.id: score for query, score in scores if score >= ANSWERS},
            doubtful=chosen.row not in read,
        )

    ranking = sorted(map(candidate, picks), key=lambda found: -found.score)
    picked = {chosen.row for chosen in picks}
    return Summary(ranking, further=tuple(candidate(chosen) for chosen, _ in read.values() if chosen.row not in picked))
