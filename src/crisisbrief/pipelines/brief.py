"""The default method."""

import polars as pl

from crisisbrief.pipelines.task import Task, candidates
from crisisbrief.records import Summary


def brief(task: Task) -> Summary:
    score = pl.col("useful") * pl.col("topical") * (pl.col("sources").list.len() + 1).log()
    return Summary(candidates(task.passages.sort(score, descending=True, maintain_order=True).head(task.count)))
