"""The passages worth reading, by the sieve's chances."""

import numpy as np
import polars as pl

from crisisbrief.pipelines.task import Task
from crisisbrief.retrieve.index import Index
from crisisbrief.select.phrases import Coverage, most_covering
from crisisbrief.tables import EVIDENCE

SEARCHED = 6000  # passages in which each query looks for its best match
COVERED = 1500  # passages that compete on coverage
FOR_A_GROUP = 3
USEFUL = 0.1  # the chance under which a passage only fills a short ranking
REPOSTS = 0.25  # the power of its number of copies, in a passage's promise

OURS = pl.when("unrelated").then(0.02).otherwise(1)


def shortlist(task: Task, size: int) -> pl.DataFrame:
    """Those that best cover the period, one for each query (more for the user's own) and a few for each group."""
    promising = task.passages.with_columns(promise=pl.col("useful") * OURS * pl.col("sources").list.len() ** REPOSTS)
    ranked = promising.sort("promise", descending=True, maintain_order=True).filter(
        (pl.col("useful") >= USEFUL) | (pl.int_range(pl.len()) < task.count) | (pl.col("groups").list.len() > 0)
    )
    if len(ranked) <= size:
        return ranked
    promise = ranked["promise"].to_numpy().astype(np.float64) + 1e-9
    best = ranked["text"].head(max(COVERED, size)).str.head(200).to_list()
    coverage = Coverage.of(best, promise[: len(best)] ** 2, task.ranker.phrases)
    rows = most_covering(coverage, promise[: len(best)], size)
    index = Index(ranked["text"].head(SEARCHED))
    each = 1 if any(query.label for query in task.queries) else max(1, size // 2 // len(task.queries))
    for query in task.queries:
        hits = index.search(query.terms or query.text, depth=50)
        rows += hits.rows[np.argsort(-hits.scores * promise[hits.rows], kind="stable")[:each]].tolist()
    by_group = ranked.with_row_index().filter(EVIDENCE).select("index", "groups").explode("groups").drop_nulls()
    rows += by_group.group_by("groups").head(FOR_A_GROUP)["index"].to_list()
    return ranked[sorted(set(rows))]
