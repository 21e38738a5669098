"""Gather the claims of each measure, period by period, and weigh them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import timedelta

import polars as pl

from crisisbrief.situation.evidence import UNDATED, Tie, survivors
from crisisbrief.situation.figures.credence import DOUBTED, SAME_NEWS, SURE
from crisisbrief.situation.figures.measures import AREA, DEAD, MEASURES, OF_ONE_FIRE, Measure
from crisisbrief.situation.figures.phrases import HAS_MEASURE, HAS_NUMBER
from crisisbrief.situation.figures.trust import Setting, Signs, signs_of, trust
from crisisbrief.situation.figures.values import Value
from crisisbrief.situation.figures.voices import Voice, voices
from crisisbrief.situation.scene import Scene

READ_A_PERIOD = 750  # passages
FIRES = 3  # that get figures of their own under a loose title
TELLING = (AREA, DEAD)  # weighed first: a post that has these wrong, or out of date, has its other figures so too


@dataclass(eq=False)
class Heard:
    """All that has been claimed for one measure so far."""

    measure: Measure
    fire: str
    by_size: dict[tuple[float, bool], Value] = field(default_factory=dict)
    theirs: set[float] = field(default_factory=set)  # values claimed for other incidents
    signs: Signs = field(default_factory=dict)  # of `values`, when they were last weighed

    @property
    def values(self) -> list[Value]:
        return list(self.by_size.values())

    def value_of(self, voice: Voice) -> Value:
        return self.by_size.setdefault((voice.size, voice.first == UNDATED), Value(voice.size))

    def add(self, voice: Voice) -> None:
        if voice.tie is Tie.OTHER:
            self.theirs.add(voice.size)
        else:
            self.value_of(voice).voices.append(voice)

    def weigh(self, setting: Setting, weights: Mapping[str, float]) -> None:
        self.signs = signs_of(self.values, self.theirs, setting)
        for value, chance in zip(self.values, trust(self.signs, weights), strict=True):
            value.trust = float(chance) * value.believable

    def doubted(self) -> set[float]:
        """The values that are not to be shown. One site's count is no total, but it may well be true."""
        of_part = {v.size for v in self.values if any(voice.part or voice.cues.one_site for voice in v.voices)}
        likely = {value.size for value in self.values if value.trust >= DOUBTED}
        return (self.theirs | {value.size for value in self.values}) - likely - of_part

    def behind(self, voices: list[Voice], wide: bool) -> Iterator[timedelta]:
        """How long before each voice was posted a trusted total had passed the one that it gives."""
        known = [(value.size, value.first) for value in self.values if value.trust >= SURE and not value.rounded]
        highest = max((size for size, _ in known), default=0)
        for voice in voices:
            size, regional = voice.size, voice.part or (wide and highest > 2 * voice.size)  # so it may be the latest
            passed = (first for higher, first in known if higher * 0.95 > size)
            yield timedelta() if regional else voice.first - min(passed, default=voice.first)


def _voices_by_period(scene: Scene, passages: pl.DataFrame) -> list[list[Voice]]:
    lower = pl.col("lower")
    found = passages.filter(lower.str.contains(HAS_MEASURE)).filter(lower.str.contains(HAS_NUMBER))
    by_period: list[list[Voice]] = [[] for _ in scene.spans]
    for passage in survivors(found, scene.incident, f"[0-9][0-9,.]*|{HAS_MEASURE}", READ_A_PERIOD):
        by_period[passage.period] += voices(scene, passage)
    return by_period


def _hear(every: list[Heard], spoken: list[Voice], setting: Setting, weights: Mapping[str, float]) -> None:
    """Add one period's voices, and weigh each measure that they speak of."""
    behind: dict[str, timedelta] = defaultdict(timedelta)
    for heard in sorted(every, key=lambda heard: (heard.measure is not AREA, heard.measure is not DEAD)):
        fresh = [voice for voice in spoken if (voice.stated.measure, voice.fire) == (heard.measure, heard.fire)]
        tolerated = SAME_NEWS if heard.measure.running else timedelta()
        for voice in fresh:
            if heard.measure in TELLING or behind[voice.passage.text] <= tolerated:
                heard.add(voice)
        if not (fresh and heard.by_size):
            continue
        heard.weigh(setting, weights)
        if heard.measure in TELLING:
            for voice, lag in zip(fresh, heard.behind(fresh, setting.wide), strict=True):
                text = voice.passage.text
                behind[text] = lag
                if voice.tie is not Tie.OTHER:
                    setting.company[text] = min(heard.value_of(voice).trust, setting.company.get(text, 1))


def hearings(scene: Scene, passages: pl.DataFrame, weights: Mapping[str, float]) -> Iterator[list[Heard]]:
    """At the end of each period, what has been heard of each measure. `passages` has a `lower` column."""
    fires = [name for name, _ in scene.incident.fires[:FIRES]] or [""]
    every = [Heard(measure, fire) for measure in MEASURES for fire in (fires if measure in OF_ONE_FIRE else [""])]
    company: dict[str, float] = {}
    posts = claimed = strange = 0
    for span, spoken in zip(scene.spans, _voices_by_period(scene, passages), strict=True):
        posts, claimed = posts + span.posts, claimed + len(spoken)
        strange += sum(voice.tie <= Tie.STRANGE for voice in spoken)
        _hear(every, spoken, Setting(scene.incident.wide, posts, strange / max(claimed, 1), company), weights)
        yield every
