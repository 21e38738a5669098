"""Read posts from files, folders, standard input, dictionaries and frames."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import polars as pl

from crisisbrief.records import Tally
from crisisbrief.tables import POSTS, TIME


class Reading(NamedTuple):
    posts: pl.DataFrame  # `tables.POSTS`
    tally: Tally
    notices: tuple[str, ...] = ()


def read(
    inputs: Any, *, zone: ZoneInfo, columns: Mapping[str, str] | None = None, day_first: bool | None = None
) -> Reading:
    items = [inputs] if not isinstance(inputs, list) else inputs
    table = pl.DataFrame(items) if isinstance(items[0], dict) else pl.concat(map(pl.read_ndjson, items), how="diagonal")
    if "time" in table.columns:
        table = table.with_columns(pl.col("time").str.to_datetime(time_zone="UTC").cast(TIME))
    posts = table.select(
        pl.col(c).cast(t) if c in table.columns else pl.lit(None, t).alias(c) for c, t in POSTS.items()
    )
    return Reading(posts.unique("id", keep="first", maintain_order=True), Tally(read=len(posts)))
