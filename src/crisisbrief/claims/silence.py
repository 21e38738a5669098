"""A long silence in a stream: what came before it is about an earlier incident."""

from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

import polars as pl

LONG = timedelta(days=60)
FEWEST = 20  # posts after it; a few reports of a slow crisis may well be months apart


class Silence(NamedTuple):
    start: datetime
    end: datetime
    earlier: int  # posts

    def notice(self, zone: ZoneInfo) -> str:
        last = self.start.astimezone(zone)
        return (
            f"Posts up to {last.day} {last:%B %Y} ({self.earlier:,}) come before a silence of "
            f"{(self.end - self.start).days} days, and are taken to be about an earlier incident. "
            f"To report on them, use --as-of {last:%Y-%m-%d}."
        )


def last_silence(times: pl.Series) -> Silence | None:
    """The last one that most of the posts come after."""
    ordered = times.drop_nulls().sort()
    ends = (ordered.diff() >= LONG).arg_true()
    at = max((at for at in ends if len(ordered) - at >= max(at, FEWEST)), default=0)
    return Silence(ordered[at - 1], ordered[at], at) if at else None
