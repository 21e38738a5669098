"""Give every post an id of its own, whatever file it came in and wherever it stood."""

from hashlib import blake2b

import polars as pl

from crisisbrief.records.posts import GIVEN

ID = pl.col("id")
ROUNDED = r"^\d(?:[.,]\d+)?[Ee]\+?\d\d$"  # what a spreadsheet makes of a long number
ROW_NUMBER = r"^\D{0,6}\d{1,6}$"  # as a log gives its rows, starting again each day


def is_made_up() -> pl.Expr:
    """Whether the post came without an id, and is named by its content."""
    return GIVEN.str.contains(r"^post-[0-9a-f]{16}(?:-\d+)?$")


def is_position() -> pl.Expr:
    """Whether the id is a place in a document."""
    return GIVEN.str.contains(r" ¶\d+$")


def _digest(*parts: pl.Expr) -> pl.Expr:
    """The desk stores these, so they cannot be Polars's hashes, which change between its versions."""

    def digests(values: pl.Series) -> pl.Series:
        return pl.Series([blake2b(value, digest_size=8).hexdigest() for value in values.to_list()], dtype=pl.String)

    content = pl.concat_str((part.cast(pl.String).fill_null("") for part in parts), separator="\0")
    return content.cast(pl.Binary).map_batches(digests, pl.String)


def _rename(posts: pl.DataFrame, chosen: pl.Series, new_id: pl.Expr) -> pl.DataFrame:
    if not chosen.any():
        return posts
    names = posts.filter(chosen).select(new_id).to_series()
    return posts.with_columns(posts["id"].clone().scatter(chosen.arg_true(), names))


def moment() -> pl.Expr:
    """The time of a post whose id is only a row number: the same words at another time are then another post."""
    return pl.when(GIVEN.str.contains(ROW_NUMBER)).then(pl.col("time").dt.epoch()).alias("moment")


def _suffixed() -> pl.Expr:
    content = pl.concat_str("text", moment(), separator="\0", ignore_nulls=True)
    return pl.format("{}~{}", GIVEN, _digest(content))


def fill(posts: pl.DataFrame) -> pl.DataFrame:
    """Name a post without an id by its content. Like posts in one file are reposts, and are numbered."""
    missing = posts["id"].is_null()
    named = _rename(posts, missing, "post-" + _digest(pl.col("time").dt.epoch(), pl.col("author"), pl.col("text")))
    if not missing.any():
        return named
    copy = pl.int_range(1, pl.len() + 1).over("id")
    return named.with_columns(id=pl.when(missing & (copy > 1)).then(pl.format("{}-{}", ID, copy)).otherwise(ID))


def distinct(posts: pl.DataFrame) -> pl.DataFrame:
    """Keep a post that came twice once. Where different posts share an id, the earliest keeps it unchanged."""
    if posts["id"].n_unique() == len(posts):
        return posts
    shared = ID.is_duplicated()
    rivals = posts.filter(shared).sort("time", pl.exclude("time"), nulls_last=True)
    rivals = rivals.filter(pl.struct("id", "text", moment()).is_first_distinct())
    renamed = _rename(rivals, ~rivals["id"].is_first_distinct(), _suffixed())
    return pl.concat([posts.filter(~shared), renamed]).filter(ID.is_first_distinct())


def unseen(posts: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """The posts that `known` (ids, texts and times) lacks, renamed where another post already has their id."""
    if known.is_empty():
        return posts
    original = GIVEN.alias("original")
    namesakes = known.with_columns(original).join(posts.select(original), on="original", how="semi")
    same = ["original", "text", *["moment"] * ("time" in known.columns)]
    if "moment" in same:
        namesakes = namesakes.with_columns(moment())
    marked = posts.with_columns(original, moment())
    new = marked.join(namesakes.select(same), on=same, how="anti", nulls_equal=True, maintain_order="left")
    return _rename(new.select(posts.columns), new["id"].is_in(known["id"].implode()), _suffixed())
