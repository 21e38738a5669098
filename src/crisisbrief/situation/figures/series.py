"""Key figures: for each period, the latest credible value of each measure, with its history and rivals."""

from collections import defaultdict
from typing import Literal

import polars as pl
from msgspec.structs import asdict, replace

from crisisbrief.records import Claim, Figure
from crisisbrief.situation.evidence import UNDATED, Tie, survivors
from crisisbrief.situation.figures.claims import HAS_MEASURE, HAS_NUMBER
from crisisbrief.situation.figures.credence import Value, credible, standing
from crisisbrief.situation.figures.measures import ACRES, AREA, DEAD, MEASURES, OF_ONE_FIRE, Measure, Stated
from crisisbrief.situation.figures.voices import Voice, place_of, voices
from crisisbrief.situation.scene import Scene
from crisisbrief.text import quote

READ_A_PERIOD = 750  # passages
RIVALS = 4
HISTORY = 40
MIXED = 300  # passages; a stream this large holds other people's numbers, whether or not it names their incidents
FIRES = 3  # that get figures of their own under a loose title
FEWEST = {"hurricane": 500, "flood": 50, "earthquake": 50, "storm": 50}  # evacuees or outages that can be a total


def _number(value: float) -> str:
    return f"{value / 1e6:g} million" if value >= 1e6 and not value % 1e4 else f"{value:,.2f}".rstrip("0").rstrip(".")


def _with_unit(number: str, unit: str) -> str:
    return f"{number}{unit}" if unit in ("%", "") else f"{number} {unit}"


def _spokesman(value: Value) -> Voice:
    """The voice to quote: the earliest that gives the whole, is surely of this incident and is not cut off."""
    return min(
        value.voices,
        key=lambda voice: (voice.part, voice.tie < Tie.PLAIN, voice.passage.cut, voice.first, -voice.tie),
    )


def _in_unit(stated: Stated, unit: str) -> float:
    """The value in the headline's unit of area, so that a figure's history can be plotted."""
    return round(stated.amount.value * ACRES.get(stated.unit, 1) / ACRES.get(unit, 1), 2)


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
    stated = _spokesman(value).stated
    return stated.unit, stated.scope


def _trend(history: list[Value], period: int) -> Literal["rising", "falling", "steady"] | None:
    head = history[-1]
    if head.voices[0].passage.period < period:
        return "steady" if head.voices[-1].passage.period == period else None
    if len(history) < 2 or (not head.whole and _what(head) != _what(history[-2])):
        return None
    return "rising" if head.size > history[-2].size else "falling"


class Series:
    """All that has been claimed for one measure so far."""

    def __init__(self, scene: Scene, measure: Measure, fire: str) -> None:
        self.scene = scene
        self.measure = measure
        self.label = f"{measure.label} ({fire})" if fire else measure.label
        self.values: dict[tuple[float, bool], Value] = {}
        self.theirs: set[float] = set()  # values claimed for other incidents
        self.headlines: list[Value] = []
        self.claims: dict[tuple[Value, int, str], Claim] = {}

    def add(self, voice: Voice) -> None:
        if voice.tie is Tie.OTHER:
            self.theirs.add(voice.size)
        elif voice.tie is not Tie.STRANGE or voice.size >= 10:  # small counts from other places agree by chance
            self.values.setdefault((voice.size, voice.first == UNDATED), Value(voice.size)).add(voice)

    def _claim(self, value: Value, unit: str) -> Claim:
        key = value, len(value.voices), unit
        if key not in self.claims:
            voice = _spokesman(value)
            amount = voice.stated.amount
            number = _number(amount.value) + (f" to {_number(amount.upper)}" if amount.upper else "")
            sources = (source for other in (voice, *value.voices) for source in other.passage.sources)
            self.claims[key] = Claim(
                text=quote(voice.passage.text, around=amount.start),
                sources=tuple(dict.fromkeys(sources)),
                time=value.voices[0].passage.first,
                value=_in_unit(voice.stated, unit),
                display=f"{amount.qualifier} {_with_unit(number, voice.stated.unit)}".strip(),
            )
        return self.claims[key]

    def _placed(self, value: Value, unit: str) -> Claim:
        """With the place that it counts, if no voice gives it as the whole incident's."""
        claim = self._claim(value, unit)
        if self.measure is DEAD and value.whole and value.corroborated:
            return claim
        place = place_of(self.scene, _spokesman(value))
        if place and all(place_of(self.scene, voice) for voice in value.voices[:3]):
            return replace(claim, display=f"{claim.display} (in {place})")
        return claim

    def _unexplained(self, head: Value, values: list[Value]) -> list[Value]:
        """Earlier headlines above this one that no post says were revised. They may count a wider area."""
        revisions = [value.first for value in values if any(voice.stated.revised for voice in value.voices)]
        higher = (value for value in dict.fromkeys(self.headlines) if self.measure.running and value.size > head.size)
        return [value for value in higher if not any(revised > value.first for revised in revisions)]

    def _figure(self, head: Value, history: list[Value], rivals: list[Value], period: int) -> Figure:
        unit = _spokesman(head).stated.unit
        strongest = sorted(rivals, key=lambda value: (value not in self.headlines, -value.support, -value.size))[
            :RIVALS
        ]
        return Figure(
            **asdict(replace(self._placed(head, unit), carried=head.voices[0].passage.period < period)),
            kind=self.measure.kind,
            label=self.label,
            unit=unit,
            trend=_trend(history, period) if history else None,
            history=tuple(self._claim(value, unit) for value in history),
            rivals=tuple((self._claim if value.whole else self._placed)(value, unit) for value in strongest),
        )

    def _range(self, values: list[Value], period: int) -> Figure:
        """Nothing says which claim is the latest, so the figure runs from the lowest to the highest."""
        whole = [value for value in values if value.whole] or values
        low, high = min(whole, key=lambda value: value.size), max(values, key=lambda value: value.size)
        figure = self._figure(high, [], [value for value in values if value not in (low, high)], period)
        if low is high:
            return figure
        lowest = self._claim(low, figure.unit)
        mixed = _spokesman(low).stated.unit != figure.unit
        unit = {"structures": "structures", "area": figure.unit}.get(figure.kind, "") if mixed else figure.unit
        top = _with_unit(_number(_spokesman(high).stated.amount.upper or figure.value), unit)
        return replace(
            figure,
            display=f"{_number(lowest.value)}{'%' if unit == '%' else ''} to {top}",
            sources=tuple(dict.fromkeys(figure.sources + lowest.sources)),
            rivals=(*figure.rivals[: RIVALS - 1], lowest),
        )

    def strays(self, crowded: bool) -> set[str]:
        """The texts whose value is not this incident's."""
        unnamed = [value for value in self.values.values() if not value.named]
        believed = credible(list(self.values.values()), self.measure, self.theirs, crowded)
        return {voice.passage.text for value in unnamed if value not in believed for voice in value.voices}

    def is_behind(self, voice: Voice) -> bool:
        """Whether the voice gives a total that the headline had passed before it was posted."""
        head = self.headlines[-1] if self.headlines else None
        return bool(head and not voice.part and voice.size < head.size * 0.97 and voice.first > head.first)

    def figure(self, period: int, crowded: bool, strays: set[str]) -> Figure | None:
        ours = [
            value
            for value in self.values.values()
            if value.named or not all(voice.passage.text in strays for voice in value.voices)
        ]
        believed = credible(ours, self.measure, self.theirs, crowded)
        dated = [value for value in believed if value.first > UNDATED]
        if not dated:
            return self._range(believed, period) if believed else None
        head = standing(dated, self.measure)
        higher = self._unexplained(head, dated)
        history = _history([value for value in dated if value not in higher], head, self.measure, self.headlines)
        self.headlines.append(head)
        told = {value.size for value in (*history, *higher)}
        rivals = [
            value
            for value in ours
            if value.size not in told
            and (value.named or value in believed)
            and (value.voices[-1].first >= head.first or value.first == UNDATED)
        ]
        figure = self._figure(head, history, higher + rivals, period)
        return replace(figure, trend=None) if higher else figure


def _in_proportion(found: list[Figure], hazard: str) -> tuple[Figure, ...]:
    """Without the lone counts of one street or one rescue, which would read as totals."""
    floors = dict.fromkeys(("evacuated", "outages"), float(FEWEST.get(hazard, 0)))
    for figure in found:
        if figure.kind in ("evacuated", "structures"):
            floors[figure.kind] = max(floors.get(figure.kind, 0), figure.value / 100)
    kept: dict[tuple[str, float], Figure] = {}  # one count may be called both evacuated and displaced
    for figure in found:
        if figure.value >= floors.get(figure.kind, 0):
            kept.setdefault((figure.kind if figure.kind == "evacuated" else figure.label, figure.value), figure)
    return tuple(kept.values())


def figures(scene: Scene, passages: pl.DataFrame) -> list[tuple[Figure, ...]]:
    """Each period's figures, from what had been posted by its end. `passages` has a `lower` column."""
    lower, incident = pl.col("lower"), scene.incident
    found = passages.filter(lower.str.contains(HAS_MEASURE)).filter(lower.str.contains(HAS_NUMBER))
    by_period: dict[int, list[Voice]] = defaultdict(list)
    for passage in survivors(found, incident, f"[0-9][0-9,.]*|{HAS_MEASURE}", READ_A_PERIOD):
        by_period[passage.period] += voices(scene, passage)
    fires = [name for name, _ in incident.fires[:FIRES]] or [""]
    series = {
        (measure, fire): Series(scene, measure, fire)
        for measure in MEASURES
        for fire in (fires if measure in OF_ONE_FIRE else [""])
    }
    mixed = len(passages) > MIXED or (incident.named and passages["foreign"].any())
    result = []
    for period in range(len(scene.spans)):
        # A post with yesterday's death toll has yesterday's count of the missing too, though we never saw it then.
        heard, toll = by_period[period], series[DEAD, ""]
        stale = {voice.passage.text for voice in heard if voice.stated.measure is DEAD and toll.is_behind(voice)}
        for voice in heard:
            key = voice.stated.measure, voice.fire
            if key in series and (voice.stated.measure is DEAD or voice.passage.text not in stale):
                series[key].add(voice)
        crowded = mixed or any(claimed.theirs for claimed in series.values())
        # A sentence that gives another fire's area gives its containment and its losses too.
        strays = series[AREA, fires[0]].strays(crowded)
        standing_now = [figure for claimed in series.values() if (figure := claimed.figure(period, crowded, strays))]
        result.append(_in_proportion(standing_now, incident.hazard))
    return result
