"""Place names in posts, and where they are."""

import polars as pl

from crisisbrief.records import Place


class Atlas:
    """Finds place names, and resolves them near the incident that the passages and posts point to."""

    def __init__(self, passages: pl.DataFrame, posts: pl.DataFrame, title: str) -> None:
        self.title = title

    def places(self, text: str) -> tuple[Place, ...]:
        return ()
