"""What is chosen for a running incident."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

import polars as pl

from crisisbrief import corpus
from crisisbrief.errors import CrisisbriefError, check_choice
from crisisbrief.records import HAZARDS
from crisisbrief.records.posts import TIME

LONGEST_TITLE = 120


@dataclass(frozen=True, kw_only=True)
class Settings:
    title: str
    hazard: str | None = None  # inferred if not given
    timezone: str | None = None  # the machine's if not given
    period: str = "day"

    @property
    def zone(self) -> ZoneInfo:
        return corpus.time_zone(self.timezone or None)

    def checked(self) -> "Settings":
        """With the title on one line, and the time zone named."""
        title = " ".join(self.title.split())
        if not 0 < len(title) <= LONGEST_TITLE:
            raise CrisisbriefError(f"Name the incident, in at most {LONGEST_TITLE} characters.")
        corpus.divide(pl.Series([], dtype=TIME), self.period, self.zone)  # refuses what is not a period
        hazard = check_choice("hazard", self.hazard, HAZARDS) if self.hazard else None
        return Settings(title=title, hazard=hazard, timezone=self.zone.key, period=self.period)
