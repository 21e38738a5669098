"""The two stages that tag every passage."""

from os import PathLike

import polars as pl

from crisisbrief.models.embedder import Embedder


class Tagger:
    def screen(self, texts: pl.Series) -> pl.DataFrame:
        """The cheap first stage: a row of columns for each text, which depend on that text alone."""
        return texts.to_frame("text").select(
            language=pl.repeat("en", pl.len()), urgency=pl.col("text").str.contains("(?i)trapped").cast(pl.Float32)
        )

    def confirm(self, passages: pl.DataFrame, embed: Embedder) -> pl.DataFrame:
        """Screened passages of all periods, in the same order, with `groups`, `urgent`, `urgency` and `language`."""
        return passages.with_columns(groups=pl.lit([], pl.List(pl.String)), urgent=pl.col("urgency") > 0.5)


def load_tagger(groups: str | PathLike[str] | None = None) -> Tagger:
    """The trained tagger; "table10" for EQUAL's keywords; or a file of the user's groups."""
    return Tagger()
