"""Key figures: for each period, the latest credible value of each measure, with its history and rivals."""

from collections import Counter
from typing import Literal, NamedTuple

import polars as pl
from msgspec.structs import asdict, replace

from crisisbrief.records import Claim, Figure
from crisisbrief.situation.evidence import UNDATED
from crisisbrief.situation.figures.credence import (
    DOUBTED,
    WELL_KNOWN,
    contenders,
    is_corrected,
    standing,
    stands_for,
    trusted,
)
from crisisbrief.situation.figures.hearing import Heard, hearings
from crisisbrief.situation.figures.measures import DEAD, DESTROYED, EITHER, Measure, Stated, in_acres
from crisisbrief.situation.figures.trust import trained
from crisisbrief.situation.figures.values import Value
from crisisbrief.situation.figures.whereabouts import place_of
from crisisbrief.situation.scene import Scene
from crisisbrief.text import quote

RIVALS = 4
RIVALRY = 10  # times the headline; a doubted value above that is likely another incident's
HISTORY = 40
ASKED = 5  # voices, for the place that a value counts
LEAST_SHARE = {"evacuated": 0.1, "structures": 0.01}  # of the largest count of a kind; less is one street's, or stale


class Counts(NamedTuple):
    """What is known of the figures at the end of a period."""

    figures: tuple[Figure, ...]
    doubted: set[tuple[Measure, float]]  # values that are claimed, and likely wrong or another incident's


def _number(value: float) -> str:
    return f"{value / 1e6:g} million" if value >= 1e6 and not value % 1e4 else f"{value:,.2f}".rstrip("0").rstrip(".")


def _with_unit(number: str, unit: str) -> str:
    return f"{number}{unit}" if unit in ("%", "") else f"{number} {unit}"


def _in_unit(stated: Stated, unit: str) -> float:
    """The value in the headline's unit of area, so that a figure's history can be plotted."""
    return round(in_acres(stated.amount.value, stated.unit) / in_acres(1, unit), 2)


def _history(values: list[Value], head: Value, measure: Measure, headlines: list[Value]) -> list[Value]:
    """The values that led up to the headline: of a running total, earlier headlines and each new high below it."""
    steps: list[Value] = []
    for value in values:
        if value is head or value.first >= head.first:
            continue
        rises = value.size < head.size and (not steps or value.size > steps[-1].size)
        if value in headlines or (value.whole and (rises or not measure.running)):
            steps = [*(step for step in steps if step.first < value.first), value]
    return [*steps[-HISTORY:], head]


def _what(value: Value) -> tuple[str, str]:
    stated = value.spokesman.stated
    return stated.unit, stated.scope


def _trend(history: list[Value], period: int) -> Literal["rising", "falling", "steady"] | None:
    head = history[-1]
    if head.voices[0].passage.period < period:
        return "steady" if head.voices[-1].passage.period == period else None
    if len(history) < 2 or (not head.whole and _what(head) != _what(history[-2])):
        return None
    return "rising" if head.size > history[-2].size else "falling"


class Series:
    """The figures of one measure, period after period."""

    def __init__(self, scene: Scene, heard: Heard) -> None:
        self.scene, self.heard, self.measure = scene, heard, heard.measure
        self.label = f"{heard.measure.label} ({heard.fire})" if heard.fire else heard.measure.label
        self.headlines: list[Value] = []
        self.claims: dict[tuple[Value, int, str], Claim] = {}

    def _claim(self, value: Value, unit: str) -> Claim:
        key = value, len(value.voices), unit
        if key not in self.claims:
            voice = value.spokesman
            amount = voice.stated.amount
            number = _number(amount.value) + (f" to {_number(amount.upper)}" if amount.upper else "")
            sources = (source for other in (voice, *value.voices) for source in other.passage.sources)
            counted = voice.stated.unit
            plural = counted + "s" * (amount.value > 1 and counted in ("building", "house", "home", "structure"))
            self.claims[key] = Claim(
                text=quote(voice.passage.text, around=amount.start),
                sources=tuple(dict.fromkeys(sources)),
                time=value.voices[0].passage.first,
                value=_in_unit(voice.stated, unit),
                display=f"{amount.qualifier} {_with_unit(number, plural)}".strip(),
            )
        return self.claims[key]

    def _placed(self, value: Value, unit: str) -> Claim:
        """With the place that it counts, if most voices give it one. Only a wide incident has several death tolls."""
        claim, asked = self._claim(value, unit), value.voices[:ASKED]
        if self.measure is DEAD and value.whole and len(asked) > 1 and not self.scene.incident.wide:
            return claim
        places = Counter(filter(None, (place_of(self.scene, voice) for voice in asked)))
        if places.total() > len(asked) / 2:
            return replace(claim, display=f"{claim.display} (in {places.most_common(1)[0][0]})")
        return claim

    def _is_ahead(self, value: Value, head: Value) -> bool:
        """Whether the value would be the headline if it were trusted."""
        if stands_for(value, head) or value.size == head.size:
            return False
        if self.measure.running:
            if self.measure is DEAD and len(head.voices) >= WELL_KNOWN and value.size > RIVALRY * head.size:
                return len(value.voices) > 2
            return value.size > head.size and not is_corrected(value, self.heard.values)
        return value.first > head.first and value.whole and value.size > head.size / 3

    def _figure(
        self, head: Value, history: list[Value], rivals: list[Value], ahead: list[Value], period: int
    ) -> Figure:
        unit = head.spokesman.stated.unit
        furthest = sorted(ahead, key=lambda value: (max(value.size, head.size), value.first))[-1:]
        others = sorted((v for v in rivals if v not in furthest), key=lambda v: (v not in self.headlines, -v.trust))
        return Figure(
            **asdict(replace(self._placed(head, unit), carried=head.voices[0].passage.period < period)),
            kind=self.measure.kind,
            label=self.label,
            unit=unit,
            trend=_trend(history, period) if history else None,
            history=tuple(self._claim(value, unit) for value in history),
            rivals=(
                *(replace(self._placed(value, unit), unconfirmed=True) for value in furthest),
                *((self._claim if value.whole else self._placed)(value, unit) for value in others),
            )[:RIVALS],
        )

    def _range(self, possible: list[Value], sure: list[Value], period: int) -> Figure:
        """Nothing says which claim is the latest, so the figure runs from the lowest to the highest."""
        values = [value for value in possible if value.named or value in sure]
        whole = [value for value in values if value.whole and value.named] or values
        low, high = min(whole, key=lambda value: value.size), max(values, key=lambda value: value.size)
        ahead = [value for value in possible if value.size > high.size]
        figure = self._figure(high, [], [value for value in values if value not in (low, high)], ahead, period)
        if low is high:
            return figure
        lowest = self._claim(low, figure.unit)
        mixed = low.spokesman.stated.unit != figure.unit
        unit = {"structures": "structures", "area": figure.unit}.get(figure.kind, "") if mixed else figure.unit
        top = _with_unit(_number(high.spokesman.stated.amount.upper or figure.value), unit)
        return replace(
            figure,
            display=f"{_number(lowest.value)}{'%' if unit == '%' else ''} to {top}",
            sources=tuple(dict.fromkeys(figure.sources + lowest.sources)),
            rivals=(*figure.rivals[: RIVALS - 1], lowest),
        )

    def figure(self, period: int) -> Figure | None:
        values = sorted(self.heard.values, key=lambda value: (value.first, value.size))
        wide = self.scene.incident.wide
        possible = contenders(values, self.measure, wide, self.headlines)
        sure = trusted(possible, self.measure, wide, self.headlines)
        dated = [value for value in sure if value.first > UNDATED]
        if not dated:
            return self._range(possible, sure, period) if sure else None
        head = standing(dated, self.measure)
        # An earlier headline above this one, which no post corrected, stays in sight: it may count a wider area.
        fallen = [value for value in self.headlines if self.measure.running and value.size > head.size]
        fallen = [value for value in fallen if not (is_corrected(value, dated) or stands_for(value, head))]
        history = _history([value for value in dated if value not in fallen], head, self.measure, self.headlines)
        self.headlines.append(head)
        ahead = [value for value in possible if self._is_ahead(value, head)]
        told = {value.size for value in values if value in history or stands_for(value, head)}
        current = (value for value in values if value.voices[-1].first >= head.first or value.first == UNDATED)
        named = (value for value in values if value.named and value.trust >= DOUBTED)
        near = {value for value in (*possible, *named) if value.size <= RIVALRY * max(head.size, 1)}
        rivals = [*ahead, *fallen, *(value for value in current if value in near)]
        figure = self._figure(head, history, [v for v in dict.fromkeys(rivals) if v.size not in told], ahead, period)
        return replace(figure, trend=None) if fallen else figure


def _coherent(found: list[Figure]) -> tuple[Figure, ...]:
    """Without a count that another of its kind repeats, dwarfs or has overtaken."""
    largest = {figure.kind: figure.value for figure in sorted(found, key=lambda figure: figure.value)}
    destroyed = max((figure.value for figure in found if figure.label == DESTROYED.label), default=0)
    kept: dict[tuple[str, float], Figure] = {}  # one count may be called both evacuated and displaced
    for figure in found:
        dwarfed = figure.value < largest[figure.kind] * LEAST_SHARE.get(figure.kind, 0)
        if not (dwarfed or (figure.label == EITHER.label and figure.value < destroyed)):
            kept.setdefault((figure.kind if figure.kind == "evacuated" else figure.label, figure.value), figure)
    return tuple(kept.values())


def figures(scene: Scene, passages: pl.DataFrame) -> list[Counts]:
    """Each period's figures, from what had been posted by its end. `passages` has a `lower` column."""
    series: dict[Heard, Series] = {}
    result = []
    for period, every in enumerate(hearings(scene, passages, trained())):
        found = (series.setdefault(heard, Series(scene, heard)).figure(period) for heard in every)
        doubted = {(heard.measure, size) for heard in every for size in heard.doubted()}
        result.append(Counts(_coherent([figure for figure in found if figure]), doubted))
    return result
