"""The default method: a word model reads every post, the encoder reads a shortlist, and coverage picks the facts."""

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
from crisisbrief.signals import reread
from crisisbrief.signals.noise import is_noise
from crisisbrief.signals.weights import stock_phrases
from crisisbrief.tables import ON_TOPIC, Array
from crisisbrief.text import quote, stemmed_pairs

SEARCHED = 6000  # passages in which each query looks for its best matches
COVERED = 1500  # passages that compete for the shortlist on coverage
FOR_A_QUERY = 2
FOR_A_GROUP = 4
FEW = 6  # passages for each fact
WELL_ATTESTED = 12  # sources, beyond which more add nothing to a fact's merit
ECHOED = 0.8  # the cosine from which two passages tell the same news
RECENCY = 0.35  # the share of its merit that a period's oldest passage loses
LEAST_MERIT = 0.6  # of a fact that people are shown
SPARE = 10  # facts offered beyond the number asked for, since other sections will tell some
ANSWERS = 0.45  # the cosine from which a passage counts as answering a query

# The chance that a passage states something useful about this incident.
WORTH = pl.col("useful") * pl.col("topical") * pl.when("foreign").then(0.02).otherwise(1)
PROMISE = WORTH * pl.col("sources").list.len() ** 0.25
EVIDENCE = (pl.col("topical") >= ON_TOPIC) & ~pl.col("foreign")
OF_SOME_WORTH = pl.col("worth") > 0.02  # neither another incident's nor a stray remark
GRADE = pl.col("usable") + pl.col("important")  # expected, from 0 for junk to 2 for a concrete development
# People are not shown a fact of little merit, or one that a duty officer may well find empty.
# A plain notice on a service ("do not drink the tap water") need not mention the hazard, if its grade is good.
SERVICE = pl.col("text").str.contains(
    r"(?i)\b(?:water|boil|sewer|power|electric|gas|fuel|phones?|911|shelter|hospital|clinic|pharmac|schools?|classes|"
    r"bus(?:es)?|trains?|flights?|evacuat|curfew|indoors|masks?|meals|closed (?:to|until|at|between|from|due))"
)
NOTICE = SERVICE & (GRADE >= 1.1) & (pl.col("topical") >= 0.35) & OF_SOME_WORTH & ~is_noise(pl.col("text"))
DOUBTFUL = ((pl.col("worth") * pl.col("valued") ** 0.3 < 0.27) & ~NOTICE) | (GRADE < 0.85)
# The figures section tells the toll, so the facts should tell something else.
TOLL = r"(?i)(?:\d|one|two|three|four|five) (?:\w+ ){0,2}(?:dead|die|killed|injured|acres)|toll|kill\w* (?:\w+ ){0,2}\d"
MERIT = pl.col("worth").clip(0.3).sqrt() * GRADE**2 * pl.when(pl.col("text").str.contains(TOLL)).then(0.4).otherwise(1)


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
        _coverage(quotations, worth * valued**0.5 * passages["sources"].list.len().to_numpy() ** 0.3),
        quality=worth * valued ** (0.15 + 0.7 * few) * np.array(list(map(len, quotations))) ** (0.25 * (1 - few)),
        groups=groups.to_series().to_list(),
        topics=relevance.argmax(axis=1),
        count=task.count,
    )
    return _summary(task, passages, vectors, picks, relevance)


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


def _merit(passages: pl.DataFrame, vectors: Array) -> Array:
    """What each passage is worth to a reader: more if many posts say the like, and if it is recent."""
    echo = (vectors @ vectors.T >= ECHOED) @ passages["sources"].list.len().to_numpy()
    recent = (pl.col("first").rank() / pl.len()).fill_null(1)
    merit = passages.select(MERIT * (1 - RECENCY + RECENCY * recent)).to_series().to_numpy()
    return merit * np.minimum(echo, WELL_ATTESTED) ** 0.2


def _summary(task: Task, passages: pl.DataFrame, vectors: Array, picks: list[Pick], relevance: Array) -> Summary:
    """The picks by their merit to a reader, and beside them what else a reader should see."""
    texts, sources, first = (passages[name].to_list() for name in ("text", "sources", "first"))
    merit = _merit(passages, vectors)
    order = reading_order(texts, vectors, merit * ~passages.select(DOUBTFUL).to_series().to_numpy(), LEAST_MERIT)
    read = {chosen.row: (chosen, left) for chosen, left in islice(order, task.count + SPARE)}

    def candidate(chosen: Pick) -> Candidate:
        """With the sources of its near copies, and dated by the first of them."""
        rows = [chosen.row, *chosen.copies]
        scores = zip(task.queries, relevance[chosen.row].tolist(), strict=True)
        unread = LEAST_MERIT * merit[chosen.row] / (1 + merit[chosen.row])  # below every one that is read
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
