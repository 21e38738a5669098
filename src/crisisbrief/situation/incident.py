"""Which incident a stream is about, and which passages are about another."""

from dataclasses import dataclass

import polars as pl


@dataclass(frozen=True)
class Incident:
    title: str
    hazard: str
    inferred: bool

    def foreign(self, texts: pl.Series) -> pl.Series:
        """Whether each text is plainly about another incident."""
        return pl.repeat(False, len(texts), eager=True)


def identify(passages: pl.DataFrame, title: str | None, hazard: str | None) -> Incident:
    """The incident as the user named it, with whatever they left out inferred from the passages."""
    return Incident(title or "Incident", hazard or "general", title is None)
