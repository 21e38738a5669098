"""How useful and how topical each passage is."""

from collections.abc import Sequence

import polars as pl

from crisisbrief.models.embedder import Embedder
from crisisbrief.records import Query


def skim(pieces: pl.DataFrame) -> pl.DataFrame:
    text = pl.col("text")
    cues = text.str.count_matches(r"(?i)\d+|evacu|shelter|closed|dead|killed|injur|damag|power|rescue|flood|fire|quake")
    return pieces.select(
        useful=(0.1 + 0.2 * cues).clip(0, 1).cast(pl.Float32), topical=(0.3 + 0.4 * cues).clip(0, 1).cast(pl.Float32)
    )


def weigh(passages: pl.DataFrame, title: str, queries: Sequence[Query], count: int, embed: Embedder) -> pl.DataFrame:
    return passages
