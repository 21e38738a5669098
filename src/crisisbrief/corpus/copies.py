"""Merge reposts and cut-off copies into one passage that keeps every source."""

import polars as pl

SHORTEST_STUB = 40  # characters of wording; a shorter opening is shared by too many different posts


def _families(pieces: pl.DataFrame) -> pl.DataFrame:
    """Number the wordings in alphabetical order, giving a cut-off copy the number of the whole one.

    A stub sorts just before its continuations. One that continues in two different ways stays by itself.
    """
    wording = pl.col("wording")
    distinct = pieces.group_by("wording").agg(pl.col("cut").all()).sort("wording")
    opening = wording + " "
    stub = pl.col("cut") & (wording.str.len_bytes() >= SHORTEST_STUB) & wording.shift(-1).str.starts_with(opening)
    numbered = distinct.with_row_index("family").with_columns(stub=stub.fill_null(False))
    whole = pl.when(~pl.col("stub")).then(pl.col("family")).backward_fill()
    after_whole = wording.gather((whole + 1).clip(upper_bound=len(numbered) - 1))
    forks = after_whole.str.starts_with(opening) & (whole + 1 < len(numbered))
    return numbered.select("wording", family=pl.when(forks).then(pl.col("family")).otherwise(whole))


def merge_copies(pieces: pl.DataFrame) -> pl.DataFrame:
    """One row for each wording in a period, quoting a whole copy before a cut one and an original before a repost."""
    ranked = (
        pieces.join(_families(pieces), on="wording")
        .sort("period", "family", "cut", "repost", "time", "id", "text", nulls_last=True)
        .filter(pl.struct("family", "id").is_first_distinct())
    )
    return (
        ranked.group_by("period", "family", maintain_order=True)
        .agg(pl.exclude("id", "time", "repost", "wording").first(), pl.min("time"), sources="id")
        .with_columns(first=pl.min("time").over("family"))
        .drop("family")
    )
