"""Which of the trusted values of one measure holds now."""

from datetime import timedelta
from functools import reduce
from math import inf

from crisisbrief.situation.figures.measures import DEAD, INJURED, OF_ONE_FIRE, Measure
from crisisbrief.situation.figures.values import Value

SURE = 0.85  # the trust that makes a headline
LIKELY = 0.75  # that does so where nothing is sure, if a post names the incident
POSSIBLE = 0.5  # that keeps one, and that puts an unconfirmed value beside it
DOUBTED = 0.3  # under which a fact that gives the value is not shown
UNNAMED = 5  # times the highest value given by name, above which one that is not sure is another incident's
WELL_KNOWN = 8  # voices
SAME_NEWS = timedelta(hours=12)  # a count that can fall is compared with those first given this recently
STILL_GIVEN = timedelta(hours=3)  # since a value was last given
LATER = timedelta(hours=1)  # two updates closer than this may have reached the stream out of order


def stands_for(rough: Value, exact: Value) -> bool:
    """Whether a round number is only the exact one, loosely told."""
    if not rough.rounded or exact.rounded or not 0.65 * exact.size < rough.size < 1.25 * exact.size:
        return False
    still_given = rough.first - exact.voices[-1].first < STILL_GIVEN and len(exact.voices) >= len(rough.voices)
    return rough.size < exact.size or exact.first >= rough.first or still_given


def _is_lone_leap(value: Value, others: list[Value], wide: bool) -> bool:
    """Whether a voice or two give nearly twice the highest count that more do, where many give one.

    A passing remark, which names no authority, does not raise such a count at all.
    In a `wide` area the many may speak of one region, so there it takes a far greater leap.
    """
    told = [other for other in others if len(other.voices) > 2]
    if all(len(other.voices) < WELL_KNOWN for other in told):
        return False
    highest, voice = max(other.size for other in told), value.voices[0]
    if wide:
        return value.size > 10 * highest
    passing = len(value.voices) == 1 and not (voice.cues.attributed or "toll" in voice.passage.text.lower())
    return value.size > (1.05 * highest if passing else 1.8 * highest + 2)


def _is_guess(value: Value, others: list[Value]) -> bool:
    """Whether a round number is above a count that more voices give, or above exact ones that came after it."""
    if not value.rounded:
        return False
    near = [other for other in others if other.whole and value.size / 2 < other.size < value.size]
    cues = value.voices[0].cues
    if len(value.voices) == 1 and cues.rough and not cues.attributed:
        return any(len(other.voices) > 1 and value.first - other.voices[-1].first < 2 * SAME_NEWS for other in near)
    later = (other for other in near if not other.rounded and other.first - value.first > LATER)
    return sum(len(other.voices) for other in later) >= max(2, len(value.voices))


def _is_abandoned(value: Value, others: list[Value]) -> bool:
    """Whether posts have gone over to a later count that is far lower, as when a first guess meets a real count."""
    return any(
        len(other.voices) >= max(WELL_KNOWN / 2, sum(voice.first > other.first for voice in value.voices))
        for other in others
        if other.whole and other.size < 0.6 * value.size and other.first - value.first > LATER
    )


def is_corrected(value: Value, others: list[Value]) -> bool:
    """Whether a later post revises a running total down from this value."""
    return any(other.revised and other.size < value.size and other.first > value.first for other in others)


def _highest(values: list[Value]) -> Value:
    def gives_way(value: Value) -> bool:
        lower = [other for other in values if other.size < value.size]
        return is_corrected(value, lower) or any(stands_for(value, other) for other in lower)

    return next(value for value in sorted(values, key=lambda value: -value.size) if not gives_way(value))


def _replaces(value: Value, current: Value) -> bool:
    """Whether a later count is news: not the last one loosely told, nor one district's share of it."""
    recent = value.first - current.first < SAME_NEWS
    if recent and stands_for(value, current):
        return False
    if value.size > current.size:
        return True
    offhand = recent and value.rounded and value.voices[0].stated.amount.qualifier and len(value.voices) == 1
    same_place = value.spokesman.stated.scope == current.spokesman.stated.scope
    return value.first > current.first and (value.whole or same_place) and not offhand


def _latest(values: list[Value]) -> Value:
    return reduce(lambda current, value: value if _replaces(value, current) else current, values)


def contenders(values: list[Value], measure: Measure, wide: bool, headlines: list[Value]) -> list[Value]:
    """The values that may be true. In a `wide` area, a lower count is one district's and refutes nothing."""
    possible = [value for value in values if value.trust >= (DOUBTED if wide and value in headlines else POSSIBLE)]
    ceiling = UNNAMED * max((value.size for value in possible if value.named), default=inf)
    possible = [value for value in possible if value.trust >= SURE or value.size <= ceiling]
    if wide or measure not in (DEAD, INJURED):
        return possible
    return [value for value in possible if not _is_abandoned(value, possible)]


def trusted(possible: list[Value], measure: Measure, wide: bool, headlines: list[Value]) -> list[Value]:
    """The contenders that are fit for a headline. One that has been a headline stays fit."""
    sure = [value for value in possible if value.trust >= SURE or value in headlines]
    sure = sure or [value for value in possible if value.trust >= LIKELY and value.named]
    if measure.running and measure not in OF_ONE_FIRE:
        sure = [value for value in sure if not _is_guess(value, possible)] or sure
    return [value for value in sure if not (measure is DEAD and _is_lone_leap(value, sure, wide))]


def standing(values: list[Value], measure: Measure) -> Value:
    """Of trusted values in order of time, the highest of a running total, or the latest of a count that can fall."""
    return _highest(values) if measure.running else _latest(values)
