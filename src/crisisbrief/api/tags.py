"""`tag`: each post's vulnerable groups and urgency."""

import logging
from collections.abc import Mapping
from os import PathLike
from typing import Any

import polars as pl

from crisisbrief import corpus
from crisisbrief.api.reporting import log_tally
from crisisbrief.api.stream import Stream
from crisisbrief.files import write_whole

log = logging.getLogger(__name__)


def as_lines(tags: pl.DataFrame) -> bytes:
    """JSON Lines, with times in ISO 8601."""
    return tags.with_columns(pl.col("time").dt.to_string("%Y-%m-%dT%H:%M:%S%.f%:z")).write_ndjson().encode()


def tag(
    inputs: Any,
    *,
    out: str | PathLike[str] | None = None,
    groups: str | PathLike[str] | None = None,
    timezone: str | None = None,
    columns: Mapping[str, str] | None = None,
    day_first: bool | None = None,
) -> pl.DataFrame:
    """A row for each post read: `id`, `time`, `text`, `groups` and `urgent`. `out` gets them as JSON Lines."""
    stream = Stream(timezone=timezone, groups=groups).add(inputs, columns=columns, day_first=day_first)
    passages = stream.tagger.confirm(corpus.merge_copies(stream.pieces.with_columns(period=0)), stream.embed)
    log_tally(stream.tally(passages))
    for notice in stream.notices:
        log.info("%s", notice)
    marked = passages.filter(pl.col("urgent") | (pl.col("groups").list.len() > 0))
    in_order = pl.element().cast(pl.Enum(stream.tagger.names)).drop_nulls().unique().sort().cast(pl.String)
    by_post = (
        marked.select("groups", "urgent", id="sources")
        .explode("id")
        .group_by("id")
        .agg(pl.col("groups").explode(), pl.any("urgent"))
        .with_columns(pl.col("groups").list.eval(in_order))
    )
    tags = (
        stream.posts.select("id", pl.col("time").dt.convert_time_zone(stream.zone.key), "text")
        .join(by_post, on="id", how="left", maintain_order="left")
        .with_columns(pl.col("groups").fill_null([]), pl.col("urgent").fill_null(False))
    )
    if out is not None:
        write_whole(out, as_lines(tags))
        log.info("Wrote %s", out)
    return tags
