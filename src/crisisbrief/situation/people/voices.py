"""Which tagged passages count as evidence, and how a few different ones are chosen from many."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

import polars as pl

from crisisbrief.situation.scene import Scene
from crisisbrief.tables import ON_TOPIC
from crisisbrief.tagging.needs import needs
from crisisbrief.text import words

# One person's plea seldom names the disaster, so a confident tag needs less topical support than a doubtful one.
CONFIDENT, SOMEWHAT_ON_TOPIC, BEYOND_DOUBT = 1.5, 0.2, 3.5
ALIKE, RESEMBLING = 0.5, 0.3  # shares of the shorter text's longer words
STEM = 6  # letters


class Voice(NamedTuple):
    text: str
    sources: list[str]
    first: datetime | None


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


def _stems(text: str) -> set[str]:
    return {word[:STEM] for word in words(text) if len(word) > 3}


def different(scene: Scene, voices: Iterable[Voice]) -> Iterator[Voice]:
    """The voices that do not repeat an earlier one. One that only resembles it must bring a place or a need."""
    heard: list[set[str]] = []
    known: set[str] = set()
    title = _stems(scene.incident.title)
    for voice in voices:
        said = _stems(voice.text) - title
        likeness = max((len(said & other) / max(1, min(len(said), len(other))) for other in heard), default=0)
        if likeness > ALIKE:
            continue
        details = {*scene.recall(needs, voice.text), *(place.name.lower() for place in scene.atlas.places(voice.text))}
        if likeness <= RESEMBLING or not details <= known:
            heard.append(said)
            known |= details
            yield voice
