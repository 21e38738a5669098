"""Cut posts into the pieces that can be quoted: a short post whole, a long one by sentence."""

import polars as pl

from crisisbrief import text


def split(posts: pl.DataFrame) -> pl.DataFrame:
    """Cleaned pieces, each with its post's id. A post without a word gives none."""
    raw, cleaned = pl.col("text"), pl.col("cleaned")
    table = posts.lazy().select(
        "id",
        "time",
        "source_type",
        cleaned=text.clean(raw),
        cut=text.is_cut(raw),
        repost=raw.str.contains(r"^\W*(?:RT|MT)\b"),
    )
    whole = table.collect(engine="streaming")
    is_long = cleaned.str.len_chars() > text.LONG
    long = whole.filter(is_long)
    parts = pl.Series("cleaned", [text.sentences(body) for body in long["cleaned"]], dtype=pl.List(pl.String))
    by_sentence = (
        long.with_columns(parts).explode("cleaned").with_columns(pl.col("cut") & pl.col("id").is_last_distinct())
    )
    pieces = pl.concat([whole.filter(~is_long), by_sentence]).rename({"cleaned": "text"})
    marked = pl.concat([pieces.filter(~pl.col("cut")), pieces.filter("cut").with_columns(text.mark_cut(raw))])
    worded = marked.lazy().with_columns(wording=text.wording(raw)).filter(pl.col("wording").str.contains(r"\w"))
    return worded.collect(engine="streaming")
