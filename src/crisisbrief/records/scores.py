"""The table that `evaluate` and `compare` return."""

from msgspec import Struct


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


class Estimate(Struct, frozen=True, kw_only=True):
    value: float | None  # the mean over the units where it is defined; for counts, their total
    units: int
    interval: tuple[float, float] | None = None  # 95%, of the mean difference from the first method


class Scores(Struct, frozen=True, kw_only=True):
    by: str  # "event" or "day"
    columns: tuple[Column, ...]
    methods: dict[str, dict[str, Estimate]]
    units: tuple[Unit, ...]
    length_correlation: dict[str, float | None]  # Spearman's, between a column and the summaries' words
    failures: dict[str, str]  # why a method has no scores for some event
    notes: tuple[str, ...]
    listed: bool = False  # whether tables show every unit above the means
