"""What a reading adds to an incident's stored posts, what it repeats, and what it replaces or withdraws.

A table of stored posts also has the id that each was `given`.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

import polars as pl

from crisisbrief.read import edits, unseen
from crisisbrief.read.alerts import unqualified
from crisisbrief.read.ids import ID, is_made_up, moment
from crisisbrief.records.posts import GIVEN, POSTS, Reading

NOTHING = pl.DataFrame(schema={**POSTS, "given": pl.String()})
CONTENT = [GIVEN.alias("given"), *POSTS.names()[1:]]  # all of a post, whatever it was renamed to


class Arrival(NamedTuple):
    way: Literal["upload", "folder", "feed", "request"]
    earlier: pl.DataFrame = NOTHING  # the stored posts of its earlier versions, which it may edit
    outdated: pl.DataFrame = NOTHING  # those that go in any case, as they were read with other columns


class Merge(NamedTuple):
    new: pl.DataFrame
    repeats: pl.Series  # the ids of stored posts that came again
    successors: pl.DataFrame  # the id of each post that is replaced, and of what replaces it


def lacking(posts: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """The posts of which the others have no exact copy."""
    content = others.select(CONTENT)
    return posts.with_columns(given=GIVEN).join(content, on=content.columns, how="anti", nulls_equal=True)


def _twins(known: pl.DataFrame, posts: pl.DataFrame) -> pl.DataFrame:
    """Pairs of a stored post's `id` and the `row` of the `posts` that brings it again."""
    rows = posts.select("row", "text", moment(), given=GIVEN)
    namesakes = known.join(rows, on="given", how="semi").with_columns(moment())
    return namesakes.join(rows, on=["given", "text", "moment"], nulls_equal=True).select("id", "row")


def _edited(
    known: pl.DataFrame, posts: pl.DataFrame, twins: pl.DataFrame, arrival: Arrival, zone: ZoneInfo
) -> pl.DataFrame:
    """Pairs of a stored post's `id` and the `row` that replaces it, if that is known."""
    way, earlier, outdated = arrival
    if feed := way == "feed":  # only for speed: nothing else of its long past can be edited
        earlier = earlier.filter(pl.col("given").is_in(posts.select(GIVEN).to_series().implode()) | is_made_up())
    found = [edits.edits(earlier, posts, twins, followed=way in ("folder", "feed"), feed=feed)]
    if len(earlier) and not feed:  # a feed may stamp all its items anew at each visit
        found.append(edits.retimed(earlier, posts))
    if way == "upload" and len(known):
        right = twins.join(known, on="id").join(posts, on=["row", "time"], how="semi")
        found.append(edits.swapped(known.join(right, on="id", how="anti"), posts, zone))
    return pl.concat([*found, outdated.select("id", row=pl.lit(None, pl.UInt32))])


def merge(
    known: pl.DataFrame, replaced: Mapping[str, str], posts: pl.DataFrame, arrival: Arrival, zone: ZoneInfo, turn: int
) -> Merge:
    """`turn` is a number that no earlier merge of stored posts has had."""
    posts, standing = posts.with_row_index("row"), ~ID.is_in(list(replaced))
    twins = _twins(known, posts)
    pairs = _edited(known, posts, twins, arrival._replace(earlier=arrival.earlier.filter(standing)), zone)
    pairs = pairs.filter(standing, ID.is_first_distinct(), not posts.is_empty())
    lasting = twins.filter(standing).join(pairs, on="id", how="anti")
    # A post that is changed back, or only in its time, is stored again, since its twin is out of the report.
    back = twins.filter(ID.replace(replaced).is_in(arrival.earlier["id"].implode()) | ID.is_in(pairs["id"].implode()))
    wanted = pl.concat([pairs, back]).join(lasting, on="row", how="anti").join(twins, on="row", how="semi")
    again = posts.join(wanted, on="row", how="semi", maintain_order="left")
    suffixes = pl.Series([f"~{turn:08x}{row:08x}" for row in again["row"]], dtype=pl.String)
    new = pl.concat([unseen(posts, known), again.with_columns(id=GIVEN + suffixes)])
    stored = pl.concat([new.select("id", "row"), lasting, twins]).rename({"id": "successor"})
    linked = pairs.join(stored.unique("row", keep="first") if len(pairs) else stored.clear(), on="row", how="left")
    successors = linked.select("id", pl.col("successor").fill_null(stored["successor"].first() or ""))
    return Merge(new, twins["id"], successors)


def withdrawn(known: pl.DataFrame, reading: Reading) -> set[str]:
    """The ids of the alerts that the reading ends, as they came and as they are stored."""
    if not reading.withdrawn:
        return set()
    return {*reading.withdrawn, *known.filter(GIVEN.is_in(reading.withdrawn) | unqualified(reading.withdrawn))["id"]}
