"""Which of the trusted values of one measure holds now."""

from datetime import timedelta

from crisisbrief.situation.figures.measures import Measure
from crisisbrief.situation.figures.values import Value

SURE = 0.8  # the trust that makes a headline
POSSIBLE = 0.5  # that keeps one, and that puts an unconfirmed value beside it
WELL_KNOWN = 8  # voices
SAME_NEWS = timedelta(hours=12)  # a count that can fall is compared with those first given this recently


def stands_for(rough: Value, exact: Value) -> bool:
    """Whether a round number is only the exact one, loosely told."""
    if not rough.rounded or exact.rounded or not 0.65 * exact.size < rough.size < 1.25 * exact.size:
        return False
    still_given = rough.first - exact.voices[-1].first < SAME_NEWS / 4 and len(exact.voices) >= len(rough.voices)
    return rough.size < exact.size or exact.first >= rough.first or still_given


def is_lone_leap(value: Value, others: list[Value]) -> bool:
    """Whether one voice gives several times the highest count that others do, where many give one."""
    told = [other for other in others if len(other.voices) > 1 and other.trust >= SURE]
    well_known = any(len(other.voices) >= WELL_KNOWN for other in told)
    return len(value.voices) == 1 and well_known and value.size > 3 * max(other.size for other in told) + 2


def is_corrected(value: Value, others: list[Value]) -> bool:
    """Whether a later post revises a running total down from this value."""
    return any(other.revised and other.size < value.size and other.first > value.first for other in others)


def _highest(values: list[Value]) -> Value:
    def gives_way(value: Value) -> bool:
        lower = [other for other in values if other.size < value.size]
        return is_corrected(value, lower) or any(stands_for(value, other) for other in lower)

    return next(value for value in sorted(values, key=lambda value: -value.size) if not gives_way(value))


def _latest(values: list[Value]) -> Value:
    """The newest, unless that is the last one rounded, or one district's share of it."""
    current = values[0]
    for value in values[1:]:
        if value.first - current.first < SAME_NEWS and stands_for(value, current):
            continue
        same_place = value.spokesman.stated.scope == current.spokesman.stated.scope
        if value.size > current.size or (value.first > current.first and (value.whole or same_place)):
            current = value
    return current


def standing(values: list[Value], measure: Measure) -> Value:
    """Of trusted values in order of time, the highest of a running total, or the latest of a count that can fall."""
    return _highest(values) if measure.running else _latest(values)
