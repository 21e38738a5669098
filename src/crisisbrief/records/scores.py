"""The table that `evaluate` and `compare` return."""

from typing import Literal

from msgspec import Struct

Seen = Literal["references", "posts"]  # what a method may have seen of an event before it was scored on it
MARKS: dict[Seen, str] = {"references": "†", "posts": "‡"}
SIGNIFICANT = 0.05


class Column(Struct, frozen=True, kw_only=True):
    name: str  # the measure, and after a colon its reference: "rouge2:nist-2023"
    label: str
    heading: str  # what it shares with its neighbours
    digits: int


class Unit(Struct, frozen=True, kw_only=True):
    """One method's scores for one event, or for one day of it. None means undefined."""

    method: str
    event: str
    day: str | None = None
    scores: dict[str, float | None]
    seen: tuple[Seen, ...] = ()


class Estimate(Struct, frozen=True, kw_only=True):
    value: float | None  # the mean over the units where it is defined; for counts, their total
    units: int
    interval: tuple[float, float] | None = None  # 95%, of the mean difference from the first method
    p: float | None = None  # of that difference, by a paired randomisation test
    p_holm: float | None = None  # the same, corrected for all the comparisons in its column


class Scores(Struct, frozen=True, kw_only=True):
    by: str  # "event" or "day"
    columns: tuple[Column, ...]
    methods: dict[str, dict[str, Estimate]]
    units: tuple[Unit, ...]
    length_correlation: dict[str, float | None]  # Spearman's, between a column and the summaries' words
    failures: dict[str, str]  # why a method has no scores for some event
    seen: dict[str, dict[Seen, list[str]]] = {}  # the events that a method had seen something of
    notes: tuple[str, ...]
    listed: bool = False  # whether tables show every unit above the means
