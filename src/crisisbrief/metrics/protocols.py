"""How many of a day's facts each year of the track scored, and on which days."""

from dataclasses import dataclass

from msgspec.structs import replace

from crisisbrief.errors import CrisisbriefError, check_choice
from crisisbrief.metrics.answers import Answers, Event
from crisisbrief.metrics.outputs import Ranking

YEARS = ("2022", "2023")
DEPTH = 32  # facts a day in 2023, and for both years in Crisis2Sum


@dataclass(frozen=True)
class Protocol:
    year: str
    facts: int | None = None  # the user's own limit for a period

    @classmethod
    def choose(cls, year: str | int | None, facts: int | None, answers: Answers) -> "Protocol":
        """The year asked for. Otherwise 2023, unless only 2022's files are given and no number of facts is."""
        if facts is not None and facts < 1:
            raise CrisisbriefError(f"Cannot score {facts} facts a day. Ask for one or more.")
        counted = any(event.depth for event in answers.events.values())
        if year is None:
            return cls("2022" if counted and facts is None and "2023" not in answers.years else "2023", facts)
        if check_choice("protocol", str(year), YEARS) == "2022" and not counted:
            raise CrisisbriefError(
                "The 2022 protocol keeps as many facts as NIST listed for each day. "
                "Add the track's 2022 fact list with --reference, or use --protocol 2023."
            )
        return cls(str(year), facts)

    def depth(self, ranking: Ranking, event: Event) -> int | None:
        """The number of the period's facts that are scored. None is all of them, and zero skips the period."""
        if not event.is_track_day(ranking):
            return self.facts
        if self.year == "2022":
            listed = max(event.depth.get(key, 0) for key in ranking.keys)
            return min(listed, self.facts or listed)
        annotated = {key for key, day in event.judgments.items() if day[0].label}
        return 0 if annotated and annotated.isdisjoint(ranking.keys) else self.facts or DEPTH

    def cut(self, rankings: tuple[Ranking, ...], event: Event) -> list[Ranking]:
        depths = [self.depth(ranking, event) for ranking in rankings]
        return [replace(r, facts=r.facts[:depth]) for r, depth in zip(rankings, depths, strict=True) if depth != 0]

    def __str__(self) -> str:
        if self.year == "2022":
            return "By the track's 2022 protocol, each of its days keeps as many facts as NIST listed for it."
        return f"By the track's 2023 protocol, each of its days keeps at most {self.facts or DEPTH} facts."
