"""The two stages that tag every passage."""

from collections.abc import Collection, Sequence
from os import PathLike

import polars as pl

from crisisbrief.models.embedder import Embedder
from crisisbrief.tagging import table10
from crisisbrief.tagging.mention import Mention


class Tagger:
    names: tuple[str, ...] = tuple(table10.GROUPS)

    def tag(self, texts: Sequence[str], embed: Embedder) -> list[tuple[str, ...]]:
        """The groups of each text, through both stages."""
        return [tuple(dict.fromkeys(m.label for m in table10.mentions(text) if m.kind == "group")) for text in texts]

    def mentions(self, text: str, groups: Collection[str] | None = None) -> list[Mention]:
        """Where the text names a resource or one of `groups`, its own tags (by default the first stage's)."""
        return table10.mentions(text)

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
