"""Reporting periods from the CrisisFACTS track's day lists."""

from collections.abc import Sequence

import polars as pl

from crisisbrief.errors import CrisisbriefError
from crisisbrief.records import Span
from crisisbrief.records.track import Day


def divide_by_days(times: pl.Series, days: Sequence[Day]) -> tuple[pl.Series, list[Span]]:
    """Each time's period, null outside the listed days, and the days that have posts, oldest first."""
    position = pl.repeat(None, len(times), dtype=pl.Int32, eager=True)
    spans: list[Span] = []
    for day in sorted(days, key=lambda day: day.start):
        inside = (times.is_between(day.start, day.end, closed="left") & position.is_null()).arg_true()
        if len(inside):
            position.scatter(inside, len(spans))
            spans.append(Span(day.start, day.end, len(inside), day.request or None))
    if not spans:
        raise CrisisbriefError(
            f"No post has a time within the {len(days)} listed days. Check that the day list is this event's."
        )
    return position, spans
