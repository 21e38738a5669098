"""Key figures: for each period, the latest credible value of each measure, with its history and rivals."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

import msgspec
import polars as pl

from crisisbrief.records import Claim, Figure
from crisisbrief.situation.evidence import UNDATED, Passage, Tie, survivors
from crisisbrief.situation.figures.claims import (
    ACRES,
    AREA,
    CONTAINED,
    HAS_MEASURE,
    HAS_NUMBER,
    MEASURES,
    Measure,
    Stated,
    claims,
)
from crisisbrief.situation.figures.credence import Value, Voice, credible, standing
from crisisbrief.situation.incident import Incident
from crisisbrief.situation.scene import Scene
from crisisbrief.text import quote

READ_A_PERIOD = 750  # passages
RIVALS = 4
HISTORY = 40
MISHAP = re.compile(r"(?i)[^.;]{0,25} (?:in|after) (?:[\w-]+ ){0,3}(?:accident|crash|collision|shooting|stabbing)")
FIRES = 3  # that get figures of their own under a loose title
OF_ONE_FIRE = (AREA, CONTAINED)
FEWEST = {"hurricane": 500, "flood": 50, "earthquake": 50, "storm": 50}  # evacuees or outages that can be a total


def _voices(scene: Scene, passage: Passage) -> Iterable[Voice]:
    incident = scene.incident
    for stated in scene.recall(claims, passage.text):
        year = passage.first.year if passage.first else incident.year
        if any(named not in (year, incident.year) for named in stated.years):
            continue
        may_burn = incident.hazard == "general" and "fire" in passage.text.lower()
        if stated.measure in OF_ONE_FIRE and not (incident.hazard == "wildfire" or may_burn):
            continue
        if incident.hazard not in ("accident", "general") and MISHAP.match(passage.text, stated.amount.end):
            continue
        is_whole_area = any(word in stated.scope.lower() for word in passage.own)
        part = stated.partial or bool(stated.scope and not is_whole_area)
        yield Voice(stated, passage, passage.tie(stated.amount.start, incident), part)


def _fire(voice: Voice, incident: Incident) -> str:
    """Under a loose title, the one fire that the text names, since areas and containments do not add up."""
    if voice.stated.measure not in OF_ONE_FIRE:
        return ""
    named = [title for title, word in incident.fires if re.search(f"(?i){word} ?(?:wild)?fire", voice.passage.text)]
    return named[0] if len(named) == 1 else ""


def _number(value: float) -> str:
    return f"{value / 1e6:g} million" if value >= 1e6 and not value % 1e4 else f"{value:,.2f}".rstrip("0").rstrip(".")


def _with_unit(number: str, unit: str) -> str:
    return f"{number}{unit}" if unit in ("%", "") else f"{number} {unit}"


def _spokesman(value: Value) -> Voice:
    """The voice to quote: one that gives the whole, names the incident and is not cut off; then the earliest."""
    return min(value.voices, key=lambda voice: (voice.part, -voice.tie, voice.passage.cut))


def _in_unit(stated: Stated, unit: str) -> float:
    """The value in the headline's unit of area, so that a figure's history can be plotted."""
    return round(stated.amount.value * ACRES.get(stated.unit, 1) / ACRES.get(unit, 1), 2)


def _claim(value: Value, unit: str) -> Claim:
    voice = _spokesman(value)
    stated, amount = voice.stated, voice.stated.amount
    number = _number(amount.value) + (f" to {_number(amount.upper)}" if amount.upper else "")
    where = f" (in {stated.scope})" if voice.part and stated.scope[:1].isupper() else ""
    sources = (source for other in (voice, *value.voices) for source in other.passage.sources)
    return Claim(
        text=quote(voice.passage.text, around=amount.start),
        sources=tuple(dict.fromkeys(sources)),
        time=value.voices[0].passage.first,
        value=_in_unit(stated, unit),
        display=f"{amount.qualifier} {_with_unit(number, stated.unit)}{where}".strip(),
    )


def _history(values: list[Value], head: Value, measure: Measure, headlines: list[Value]) -> list[Value]:
    """The values that led up to the headline: of a running total, earlier headlines and each new high below it."""
    steps: list[Value] = []
    for value in values:
        if value is head or value.first >= head.first:
            continue
        rises = value.size < head.size and (not steps or value.size > steps[-1].size or steps[-1].size > head.size)
        if value in headlines or (value.whole and (rises or not measure.running)):
            steps = [*(step for step in steps if step.first < value.first), value]
    return [*steps[-HISTORY:], head]


def _what(value: Value) -> tuple[str, str]:
    stated = _spokesman(value).stated
    return stated.unit, stated.scope


def _trend(history: list[Value], period: int) -> Literal["rising", "falling", "steady"] | None:
    head = history[-1]
    if head.voices[0].passage.period < period:
        return "steady" if head.voices[-1].passage.period == period else None
    if len(history) < 2 or (not head.whole and _what(head) != _what(history[-2])):
        return None
    return "rising" if head.size > history[-2].size else "falling"


def _figure(series: "Series", head: Value, history: list[Value], rivals: list[Value], period: int) -> Figure:
    unit = _spokesman(head).stated.unit
    strongest = sorted(rivals, key=lambda value: (-value.support, -value.size))[:RIVALS]
    return Figure(
        **msgspec.structs.asdict(_claim(head, unit)) | {"carried": head.voices[0].passage.period < period},
        kind=series.measure.kind,
        label=series.label,
        unit=unit,
        trend=_trend(history, period) if history else None,
        history=tuple(_claim(value, unit) for value in history),
        rivals=tuple(_claim(value, unit) for value in strongest),
    )


def _range(series: "Series", values: list[Value], period: int) -> Figure:
    """Nothing says which claim is the latest, so the figure runs from the lowest to the highest."""
    whole = [value for value in values if value.whole] or values
    low, high = min(whole, key=lambda value: value.size), max(whole, key=lambda value: value.size)
    figure = _figure(series, high, [], [value for value in values if value not in (low, high)], period)
    if low is high:
        return figure
    lowest = _claim(low, figure.unit)
    units = {_spokesman(value).stated.unit for value in (low, high)}
    unit = "structures" if figure.kind == "structures" and len(units) > 1 else figure.unit
    top = _with_unit(_number(_spokesman(high).stated.amount.upper or figure.value), unit)
    return msgspec.structs.replace(
        figure,
        display=f"{_number(lowest.value)}{'%' if unit == '%' else ''} to {top}",
        sources=tuple(dict.fromkeys(figure.sources + lowest.sources)),
        rivals=(*figure.rivals[: RIVALS - 1], lowest),
    )


class Series:
    """All that has been claimed for one measure so far."""

    def __init__(self, measure: Measure, fire: str) -> None:
        self.measure = measure
        self.label = f"{measure.label} ({fire})" if fire else measure.label
        self.values: dict[tuple[float, bool], Value] = {}
        self.theirs: set[float] = set()  # values claimed for other incidents
        self.headlines: list[Value] = []

    def add(self, voice: Voice) -> None:
        if voice.tie is Tie.OTHER:
            self.theirs.add(voice.size)
        else:
            self.values.setdefault((voice.size, voice.first == UNDATED), Value(voice.size)).add(voice)

    def strays(self, crowded: bool) -> set[str]:
        """The texts whose value is not this incident's."""
        unnamed = [value for value in self.values.values() if not value.named]
        believed = credible(list(self.values.values()), self.measure, self.theirs, crowded)
        return {voice.passage.text for value in unnamed if value not in believed for voice in value.voices}

    def figure(self, period: int, crowded: bool, strays: set[str]) -> Figure | None:
        ours = [
            value
            for value in self.values.values()
            if value.named or not all(voice.passage.text in strays for voice in value.voices)
        ]
        believed = credible(ours, self.measure, self.theirs, crowded)
        dated = [value for value in believed if value.first > UNDATED]
        if not dated:
            return _range(self, believed, period) if believed else None
        head = standing(dated, self.measure)
        history = _history(dated, head, self.measure, self.headlines)
        self.headlines.append(head)
        told = {value.size for value in history}
        rivals = [
            value
            for value in ours
            if value.size not in told
            and (value.named or value in believed)
            and (value.voices[-1].first >= head.first or value.first == UNDATED)
        ]
        return _figure(self, head, history, rivals, period)


def _in_proportion(found: list[Figure], hazard: str) -> tuple[Figure, ...]:
    """Without the lone counts of one street or one rescue, which would read as totals."""
    moved = max((figure.value for figure in found if figure.kind == "evacuated"), default=0)
    floors = {"evacuated": max(moved / 100, FEWEST.get(hazard, 0)), "outages": FEWEST.get(hazard, 0)}
    kept: dict[tuple[str, float], Figure] = {}  # one count may be called both evacuated and displaced
    for figure in found:
        if figure.value >= floors.get(figure.kind, 0):
            kept.setdefault((figure.kind if figure.kind == "evacuated" else figure.label, figure.value), figure)
    return tuple(kept.values())


def figures(scene: Scene, passages: pl.DataFrame) -> list[tuple[Figure, ...]]:
    """Each period's figures, from what had been posted by its end. `passages` has a `lower` column."""
    lower, incident = pl.col("lower"), scene.incident
    found = passages.filter(lower.str.contains(HAS_MEASURE)).filter(lower.str.contains(HAS_NUMBER))
    by_period = defaultdict(list)
    for passage in survivors(found, incident, f"[0-9][0-9,.]*|{HAS_MEASURE}", READ_A_PERIOD):
        by_period[passage.period] += _voices(scene, passage)
    fires = [name for name, _ in incident.fires[:FIRES]] or [""]
    series = {
        (measure, fire): Series(measure, fire)
        for measure in MEASURES
        for fire in (fires if measure in OF_ONE_FIRE else [""])
    }
    rivalled = incident.named and passages["foreign"].sum() > len(passages) / 200
    result = []
    for period in range(len(scene.spans)):
        for voice in by_period[period]:
            key = voice.stated.measure, _fire(voice, incident)
            if key in series:
                series[key].add(voice)
        crowded = rivalled or any(claimed.theirs for claimed in series.values())
        # A sentence that gives another fire's area gives its containment and its losses too.
        strays = series[AREA, fires[0]].strays(crowded)
        standing_now = [figure for claimed in series.values() if (figure := claimed.figure(period, crowded, strays))]
        result.append(_in_proportion(standing_now, incident.hazard))
    return result
