"""Merge reposts and cut-off copies into one passage that keeps every source."""

import polars as pl

SHORTEST_STUB = 40  # characters of wording; a shorter opening is shared by too many different posts


def families(pieces: pl.DataFrame) -> pl.Series:
    """Each piece's wording as a number, in alphabetical order. A cut-off copy gets the number of the whole one.

    A stub sorts just before its continuations. One that continues in two different ways stays by itself.
    """
    wording = pl.col("wording")
    numbered = pieces.select(wording, "cut", family=wording.rank("dense") - 1)
    distinct = numbered.group_by("family").agg(wording.first(), pl.col("cut").all()).sort("family")
    opening = wording + " "
    stub = pl.col("cut") & (wording.str.len_bytes() >= SHORTEST_STUB) & wording.shift(-1).str.starts_with(opening)
    distinct = distinct.with_columns(whole=pl.when(~stub.fill_null(False)).then("family").backward_fill())
    after_whole = wording.shift(-1).gather("whole")
    family = distinct.select(pl.when(after_whole.str.starts_with(opening)).then("family").otherwise("whole"))
    return family.to_series().gather(numbered["family"])


def merge_copies(pieces: pl.DataFrame) -> pl.DataFrame:
    """A row for each `family` in a `period`. It quotes a whole copy before a cut one, an original before a repost."""
    keys = pieces.select("period", "cut", "repost", "time", "id", "family").with_row_index("row")
    ranked = keys.sort("period", "family", "cut", "repost", "time", "id", "row", nulls_last=True)
    merged = (
        ranked.filter(pl.struct("family", "id").is_first_distinct())
        .group_by("period", "family", maintain_order=True)
        .agg(pl.first("row"), pl.min("time"), sources="id", times="time", reposts="repost")
    )
    quoted = pieces.drop("id", "time", "repost", "wording")[merged["row"]]
    return quoted.hstack(merged.select("time", "sources", "times", "reposts", first=pl.min("time").over("family")))


def by_period(pieces: pl.DataFrame, whole: pl.DataFrame) -> pl.DataFrame:
    """The passages of each period, with all that is known of each `family` in the `whole` stream."""
    own = ("period", "text", "cut", "source_type", "time")
    merged = merge_copies(pieces.select("family", "id", "repost", "wording", *own)).drop("first")
    return merged.join(whole.drop(*own, "sources", "times", "reposts"), on="family", maintain_order="left")
