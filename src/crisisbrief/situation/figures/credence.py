"""Which of the values claimed for one measure to believe."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import accumulate
from math import inf

from crisisbrief.situation.evidence import UNDATED, Tie
from crisisbrief.situation.figures.measures import AREA, CASUALTIES, CONTAINED, DEAD, MISSING, Measure
from crisisbrief.situation.figures.voices import Voice

CORROBORATED = 2  # voices
WELL_KNOWN = 8  # voices; a passing remark does not raise a death toll that so many give
CATCHING_UP = timedelta(hours=12)  # how long posts go on giving the old value after a new one is out
SAME_NEWS = timedelta(hours=12)  # a count that can fall is compared with those first given this recently


@dataclass(eq=False)
class Value:
    """A value, and all who have claimed it so far, in order of time."""

    size: float
    voices: list[Voice] = field(default_factory=list)
    support: float = 0
    believable: bool = False  # some voice is surely speaking of this incident
    named: bool = False
    whole: bool = False

    def add(self, voice: Voice) -> None:
        self.voices.append(voice)
        self.support += voice.passage.weight
        self.named |= voice.tie is Tie.NAMED
        self.whole |= not voice.part
        ours = voice.tie is Tie.NAMED or (voice.tie >= Tie.PLAIN and voice.passage.topical >= 0.5)
        self.believable |= ours and not (voice.one_site and voice.stated.measure is not DEAD)

    @property
    def first(self) -> datetime:
        return self.voices[0].first

    @property
    def heyday(self) -> datetime:
        """When half of its voices had been heard."""
        return sorted(voice.first for voice in self.voices)[len(self.voices) // 2]

    @property
    def corroborated(self) -> bool:
        return self.support >= CORROBORATED

    @property
    def rounded(self) -> bool:
        """Whether it is a round number that stands for a more exact one: "over 200", "nearly 350"."""
        amount = self.voices[0].stated.amount
        if amount.qualifier in ("", "at least"):
            return amount.value >= 10_000 and not amount.value % 1000
        return amount.value >= 20 and not amount.value % 10

    @property
    def announced(self) -> bool:
        return any(voice.announced for voice in self.voices[:3])

    def heard_since(self, time: datetime) -> int:
        """How many new wordings have given it as the whole since then. Reposts are not new."""
        return len({voice.passage.text for voice in self.voices if voice.first >= time and not voice.part})


def _size(value: Value) -> float:
    return value.size


def _is_leap(value: Value, lower: list[Value], support: float, measure: Measure) -> bool:
    """Whether a value with little support lies further above the others than news would.

    `lower` are the credible values below it; `support` counts the voices for it and for values close to it.
    """
    firm = next((other for other in reversed(lower) if other.corroborated), None)
    if support >= CORROBORATED and (firm is None or support > min(firm.support / 4, 4)):
        return False
    if measure is CONTAINED:
        return not value.named and firm is not None and value.size > firm.size + 30
    casualties = measure.kind in CASUALTIES
    if firm is None:
        below = lower[-1].size if lower else 100 if value.named else 20
        return casualties and value.size > (below + 1) * (5 if not value.named else 20 if value.announced else 10)
    days = min(max((value.first - firm.first) / timedelta(days=1), 0), 3) if firm.first > UNDATED else 1
    if measure is DEAD and firm.support >= WELL_KNOWN and not value.announced:
        return True
    step = ((2 if value.announced else 1.6) if measure is DEAD else 6 if casualties else 10) + days / 2
    step *= (1 if value.named else 0.8) * (1 if firm.support > 3 else 3)
    return value.size > firm.size * step + (2 if casualties else 200)


def _is_guess(value: Value, lower: list[Value], measure: Measure) -> bool:
    """Whether one voice gives a number well above the one that others are still giving, and likely a rough one."""
    if value.corroborated or measure is CONTAINED or not measure.running or value.first == UNDATED:
        return False
    if not lower or lower[-1].size > value.size / (1.05 if measure is DEAD else 1.1):
        return False
    settled = [
        other for other in lower if other.first < value.first - 3 * CATCHING_UP and other.size < value.size / 1.5
    ]
    if any(other.heard_since(value.first) >= 5 for other in settled):
        return True
    amount = value.voices[0].stated.amount
    digits = f"{amount.value:.0f}"
    if len(digits) < 2 or len(digits.rstrip("0")) > (1 if len(digits) < 5 else 2):
        return False
    rough = amount.qualifier in ("nearly", "about") or (measure is DEAD and not value.announced)
    if rough and measure is not AREA:
        return any(other.voices[-1].first > value.first - SAME_NEWS for other in lower if other.size > value.size / 3)
    return any(other.corroborated and other.first >= value.first for other in lower)


def _without_leaps(values: list[Value], measure: Measure) -> list[Value]:
    ranked = sorted(values, key=_size)
    voices = [0.0, *accumulate(value.support for value in ranked)]
    kept: list[Value] = []
    for value in ranked:
        low, high = (
            bisect_left(ranked, value.size / 1.25, key=_size),
            bisect_right(ranked, value.size * 1.25, key=_size),
        )
        if not _is_leap(value, kept, voices[high] - voices[low], measure) and not _is_guess(value, kept, measure):
            kept.append(value)
    return kept


def _stands_for(rough: Value, exact: Value) -> bool:
    close = 0.65 < rough.size / exact.size < 1.1 if exact.size else False
    above = rough.voices[0].stated.amount.qualifier == "more than" and rough.size > exact.size
    return rough.rounded and not exact.rounded and close and not above


def _overturns(lower: Value, value: Value, measure: Measure) -> bool:
    """Whether posts have gone over to a lower total, or never left it."""
    if not lower.whole or value.first == UNDATED or lower.voices[-1].first <= value.first:
        return False
    if lower.first <= value.first:
        guess = not value.size % 50 and measure is DEAD
        since = value.first + (CATCHING_UP / 6 if guess else CATCHING_UP if measure is DEAD else 2 * CATCHING_UP)
        ratio = 1.1 if guess else 2 if value.corroborated else 1.3
        far = value.size > lower.size * ratio and not _stands_for(lower, value)
        return far and lower.heard_since(since) >= max(3, 2 * value.support)
    if any(voice.stated.revised and voice.tie >= Tie.PLAIN for voice in lower.voices):
        return True
    if _stands_for(lower, value):
        return False
    needed = max(3, min(value.support / 4, 10)) if value.corroborated else 2
    if lower.size > value.size / 1.4 and lower.first < value.first + CATCHING_UP / 2:
        return False  # two updates that reached the stream out of order
    since = lower.first
    return lower.heyday > value.heyday and lower.heard_since(since) >= max(needed, value.heard_since(since) + 1)


def _is_ours(value: Value, named: list[Value], theirs: set[float], measure: Measure) -> bool:
    """Whether a value that no post ties to the incident by name is its own, in a stream that speaks of others too."""
    tie = max(voice.tie for voice in value.voices)
    if tie is Tie.STRANGE or value.size in theirs:
        return False
    outnumbers = (
        tie is Tie.LOCAL and value.voices[0].stated.partial and value.size > max(map(_size, named), default=inf)
    )
    if measure.kind in CASUALTIES and not (value.whole or value.corroborated or outnumbers):
        return False
    if not named:
        if measure.kind in CASUALTIES:  # one household's "4 dead" is no toll, however often it is passed on
            on_hazard = any(voice.passage.on_hazard for voice in value.voices)
            return sum((tie is Tie.LOCAL or value.corroborated, value.announced, on_hazard)) >= 2
        return tie is Tie.LOCAL or not (theirs or (measure is CONTAINED and not value.corroborated))
    top = max(named, key=_size)
    if value.size <= top.size:
        return True
    newer = any(other.first >= value.first for other in named) or top.heard_since(value.first) >= 3
    if value.first > UNDATED and newer:
        return value.size <= top.size * 1.25  # newer posts that name the incident give less
    if measure is CONTAINED:
        return tie is Tie.LOCAL or (value.size <= top.size + 20 and value.first > top.first)
    growth = value.size / max(top.size, 1)
    nearer = all(max(size, value.size) / max(min(size, value.size), 1) > growth for size in theirs)
    return growth <= (10 if measure is AREA else 3) and (nearer or tie is Tie.LOCAL)


def _continues(value: Value, top: float) -> bool:
    """Whether a count of this kind of disaster is just above a large total of ours, which is no coincidence."""
    return top >= 20 and top < value.size <= top * 1.1 and value.voices[0].passage.on_hazard and value.announced


def credible(values: list[Value], measure: Measure, theirs: set[float], crowded: bool) -> list[Value]:
    """The values that are this incident's and no lone leap, in order of time.

    `theirs` were claimed for other incidents; a `crowded` stream speaks of others too.
    """
    kept = [
        value for value in values if value.believable and (value.size < 10 or value.size not in theirs or value.named)
    ]
    named = [value for value in kept if value.named]
    if crowded:
        kept = [value for value in kept if value.named or _is_ours(value, named, theirs, measure)]
    elif named and measure.kind in CASUALTIES:
        ceiling = 3 * max(map(_size, named)) + 3
        kept = [value for value in kept if value.named or value.corroborated or value.size <= ceiling]
    kept = _without_leaps(kept, measure)
    top = max(map(_size, kept), default=0)
    kept += [
        value
        for value in values
        if value not in kept and value.size not in theirs and measure is DEAD and _continues(value, top)
    ]
    of_everyone = [value for value in kept if not all(voice.stated.partial or voice.one_site for voice in value.voices)]
    total = max(map(_size, of_everyone), default=-1)
    # One kind of people counts only where there is no total, or it outnumbers the total.
    kept = [value for value in kept if value in of_everyone or value.size > total]
    return sorted(kept, key=lambda value: (value.first, value.size))


def _bypassed(value: Value, lower: list[Value]) -> bool:
    """Whether the total has gone on rising beneath a lone claim, which was then a guess."""
    before = max((other.size for other in lower if other.first <= value.first), default=0)
    later = [other for other in lower if other.first > value.first and other.size > before and other.whole]
    exact = sum(other.support for other in later if not other.rounded and other.size < value.size / 1.1)
    return not value.corroborated and before > 0 and exact >= (1 if value.rounded else 2)


def _highest_standing(values: list[Value], measure: Measure) -> Value:
    ranked = sorted(values, key=_size, reverse=True)
    for rank, value in enumerate(ranked):
        lower = ranked[rank + 1 :]
        gives_way = any(_overturns(other, value, measure) or _stands_for(value, other) for other in lower)
        if not (gives_way or _bypassed(value, lower)):
            return value
    return ranked[-1]


def _latest_standing(values: list[Value], measure: Measure) -> Value:
    """A count that can fall: the newest, unless that is one voice's or one district's and far from the last."""
    current = values[0]
    for value in values[1:]:
        recent = value.first - current.first < SAME_NEWS
        if value.size > current.size:
            follows = not _stands_for(value, current) or not recent
        elif value.first == current.first or (recent and _stands_for(value, current)):
            follows = False
        else:
            near = value.size > current.size / (2 if recent else 5) and not (value.rounded and measure is MISSING)
            same_place = value.voices[0].stated.scope == current.voices[0].stated.scope
            follows = (value.whole or same_place) and (near or value.corroborated or value.voices[0].stated.revised)
        current = value if follows else current
    return current


def standing(values: list[Value], measure: Measure) -> Value:
    """Of credible values in order of time, the one that holds now."""
    return _highest_standing(values, measure) if measure.running else _latest_standing(values, measure)
