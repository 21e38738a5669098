"""Which tagged passages count as evidence, and how a few different ones are chosen from many."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

import polars as pl

from crisisbrief.tables import ON_TOPIC
from crisisbrief.text import words

# One person's plea seldom names the disaster, so a confident tag needs less topical support than a doubtful one.
CONFIDENT, SOMEWHAT_ON_TOPIC, BEYOND_DOUBT = 1.5, 0.2, 3.5
ALIKE = 0.5  # share of the shorter text's longer words


class Voice(NamedTuple):
    text: str
    sources: list[str]
    first: datetime | None
    groups: list[str]


def counts(confidence: pl.Expr) -> pl.Expr:
    """Whether a passage with these log-odds for a label is evidence about this incident."""
    topical = pl.col("topical")
    trusted = (topical >= ON_TOPIC) | ((confidence >= CONFIDENT) & (topical >= SOMEWHAT_ON_TOPIC))
    return (confidence > 0) & ~pl.col("foreign") & (trusted | (confidence >= BEYOND_DOUBT))


def worth() -> pl.Expr:
    """How well a passage serves as a line of the report."""
    repeated = pl.col("sources").list.len().clip(upper_bound=8).log() / 8
    return 2 * pl.col("useful") + pl.col("topical") + repeated - 0.3 * pl.col("cut")


def best_voices(passages: pl.DataFrame, score: pl.Expr, count: int) -> list[Voice]:
    ranked = passages.with_columns(score=score).top_k(count, by=["score", "text"])
    return [Voice(*row) for row in ranked.sort("score", "text", descending=True).select(Voice._fields).iter_rows()]


def different(voices: Iterable[Voice]) -> Iterator[Voice]:
    """The voices that do not mostly repeat an earlier one."""
    heard: list[set[str]] = []
    for voice in voices:
        said = {word[:6] for word in words(voice.text) if len(word) > 3}
        if not any(len(said & other) > ALIKE * min(len(said), len(other)) for other in heard):
            heard.append(said)
            yield voice
