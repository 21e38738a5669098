"""The table of passages, which carries the bulk work. Objects are made only for the few rows that survive."""

from typing import Any

import polars as pl
from numpy.typing import NDArray

from crisisbrief.records.posts import TIME

Array = NDArray[Any]
ON_TOPIC = 0.5  # the `topical` signal from which a passage counts as about the disaster
EVIDENCE = (pl.col("topical") >= ON_TOPIC) & ~pl.col("unrelated")  # the passages that can speak for a group
SAME_MEANING = 0.85  # the cosine from which two of the reader's vectors say the same


# One row for each distinct wording in a period: a short post or one sentence of a long one, with its copies merged.
# Rows are ordered by period and wording, whatever the order of the input.
PASSAGES = pl.Schema(
    {
        "period": pl.Int32(),  # position in the report's periods
        "text": pl.String(),  # cleaned; ends in "…" where the post was cut off
        "time": TIME,  # first appearance in this period
        "first": TIME,  # first appearance in the whole stream
        "sources": pl.List(pl.String),  # post ids, the quoted one first
        "times": pl.List(TIME),  # of each source
        "reposts": pl.List(pl.Boolean),  # whether each is marked as one
        "family": pl.UInt32(),  # the same for a wording in every period
        "source_type": pl.String(),
        "cut": pl.Boolean(),
        # Signals. Every row has each: the reader's estimate where it read the row, else the sieve's.
        "useful": pl.Float32(),  # chance that it states something a responder can use
        "topical": pl.Float32(),  # chance that it is about a disaster
        "unrelated": pl.Boolean(),  # it is plainly about another incident
        "language": pl.String(),  # ISO 639-1
        "groups": pl.List(pl.String),
        "urgent": pl.Boolean(),
        "urgency": pl.Float32(),
    }
)
