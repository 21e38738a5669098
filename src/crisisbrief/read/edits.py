"""Which posts of a new version of a file or feed are edits of stored ones.

A post that is merely gone is no edit: logs are emptied, and feeds move on. Nor is a row's number enough, since it
starts again each day. Where the signs are weak both posts stay, as a call for help must not be lost to a guess.
"""

from zoneinfo import ZoneInfo

import polars as pl

from crisisbrief.read.ids import ROW_NUMBER, is_made_up, is_position
from crisisbrief.records.posts import GIVEN

MOST_COMPARED = 250_000  # pairs of posts whose words are compared
ALIKE = 0.5  # the share of two posts' words that both have
PAIRS = pl.DataFrame(schema={"id": pl.String, "row": pl.UInt32})
LABEL, TIME, WORDS, LATER_WORDS = pl.col("label"), pl.col("time"), pl.col("words"), pl.col("words_right")
SIMILARITY = WORDS.list.set_intersection(LATER_WORDS).list.len() / WORDS.list.set_union(LATER_WORDS).list.len()


def _labelled(posts: pl.DataFrame) -> pl.DataFrame:
    """`label` is the id that came with a post. It is the post's `own` unless it only counts rows or paragraphs."""
    numbered = GIVEN.str.contains(ROW_NUMBER)
    return posts.with_columns(
        label=pl.when(~is_made_up()).then(GIVEN), numbered=numbered, own=~(is_made_up() | numbered | is_position())
    )


def _worded(posts: pl.DataFrame) -> pl.DataFrame:
    return posts.with_columns(words=pl.col("text").str.to_lowercase().str.extract_all(r"[\p{Han}\p{Thai}]|\w+"))


def _one_to_one(old: pl.DataFrame, new: pl.DataFrame, *keys: str) -> pl.DataFrame:
    old, new = (posts.unique(keys, keep="none") for posts in (old, new))
    return old.join(new, on=keys, nulls_equal=True)


def _alike(old: pl.DataFrame, new: pl.DataFrame, key: str, allowed: pl.Expr) -> pl.DataFrame:
    """Posts that agree in `key` and are each other's closest in words."""
    old, new = (a.join(b, on=key, how="semi", nulls_equal=True) for a, b in ((old, new), (new, old)))
    sizes = old.group_by(key).len().join(new.group_by(key).len(), on=key, nulls_equal=True)
    if sizes.select((pl.col("len").cast(pl.Int64) * pl.col("len_right")).sum()).item() > MOST_COMPARED:
        return PAIRS
    pairs = _worded(old).join(_worded(new), on=key, nulls_equal=True, coalesce=False).filter(allowed)
    best = pairs.with_columns(similarity=SIMILARITY.fill_nan(0)).sort("similarity", "row", descending=True)
    return best.filter(
        pl.col("similarity") >= ALIKE, pl.col("id").is_first_distinct(), pl.col("row").is_first_distinct()
    )


def edits(
    earlier: pl.DataFrame, posts: pl.DataFrame, twins: pl.DataFrame, *, followed: bool, feed: bool
) -> pl.DataFrame:
    """Pairs of an `earlier` post's `id` and the `row` of the `posts` that replaces it.

    `twins` pairs those that have not changed. What is `followed` is surely the same file or feed as before; an upload
    may only have its name. All ids of a `feed` are its items' own.
    """
    twins = twins.join(earlier, on="id", how="semi")
    if len(twins) == len(earlier) or twins["row"].n_unique() == len(posts):
        return PAIRS
    unchanged = max(len(twins), len(earlier.join(posts, on=["text", "time"], how="semi", nulls_equal=True)))
    continues = 2 * unchanged >= min(len(earlier), len(posts))
    lone = pl.struct("time", "author").is_unique() & TIME.is_not_null()
    own = pl.col("own") | (feed & LABEL.is_not_null())
    old, new = (_labelled(each).with_columns(lone=lone, own=own) for each in (earlier, posts))
    old, new = old.join(twins, on="id", how="anti"), new.drop("id").join(twins, on="row", how="anti")
    found = [PAIRS]

    def take(pairs: pl.DataFrame) -> None:
        nonlocal old, new
        found.append(pairs.select(PAIRS.columns))
        old, new = old.join(pairs, on="id", how="anti"), new.join(pairs, on="row", how="anti")

    sure = followed or continues
    namesakes = _one_to_one(old.filter("own"), new.filter("own"), "label", *(() if sure else ("time",)))
    if feed:  # its older pages may hold an item's older text
        namesakes = namesakes.filter((pl.col("time_right") >= TIME).fill_null(True))
    take(namesakes)
    take(_alike(old.filter("own"), new.filter("own"), "label", pl.lit(not sure)))
    old, new = old.filter(~pl.col("own")), new.filter(~pl.col("own"))
    same_label, unnumbered = LABEL.eq(pl.col("label_right")).fill_null(False), ~pl.col("numbered")
    timed = pl.lit(continues) | (sure & TIME.is_not_null())
    take(_one_to_one(old.filter(timed), new, "text", "time", "author"))  # it has only moved
    take(
        _alike(
            old, new, "time", same_label | (timed & unnumbered & pl.col("author").eq_missing(pl.col("author_right")))
        )
    )
    take(_one_to_one(old.filter(timed, LABEL.is_not_null()), new, "label", "time"))
    take(_one_to_one(old.filter(timed, "lone", LABEL.is_null()), new.filter("lone"), "label", "time", "author"))
    if continues:  # its time has changed
        take(_one_to_one(old.filter(LABEL.is_null()), new, "label", "text", "author"))
        take(_alike(old.filter("numbered"), new, "label", pl.lit(True)))
    return pl.concat(found)


def retimed(earlier: pl.DataFrame, posts: pl.DataFrame) -> pl.DataFrame:
    """Pairs of posts that have their own id and their words in common, and not their time."""
    old, new = (_labelled(each).filter("own") for each in (earlier, posts.drop_nulls("time")))
    pairs = _one_to_one(old, new, "label", "text")
    return pairs.filter(TIME.ne_missing(pl.col("time_right"))).select(PAIRS.columns)


def swapped(stored: pl.DataFrame, posts: pl.DataFrame, zone: ZoneInfo) -> pl.DataFrame:
    """Pairs of posts that differ only in the order of day and month."""
    local = TIME.dt.convert_time_zone(zone.key)
    old, new = (
        _labelled(a.join(b, on="text", how="semi").filter(local.dt.day() <= 12, local.dt.day() != local.dt.month()))
        for a, b in ((stored, posts), (posts, stored))
    )
    old, new = old.with_columns(local.dt.to_string("%Y %m %d %T")), new.with_columns(local.dt.to_string("%Y %d %m %T"))
    return _one_to_one(old, new, "label", "text", "author", "time").select(PAIRS.columns)
