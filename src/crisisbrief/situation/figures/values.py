"""A value of one measure, with all who have claimed it."""

from dataclasses import dataclass, field
from datetime import datetime

from crisisbrief.records import CASUALTIES
from crisisbrief.situation.evidence import Tie
from crisisbrief.situation.figures.measures import Measure
from crisisbrief.situation.figures.voices import Voice


@dataclass(eq=False)
class Value:
    size: float
    voices: list[Voice] = field(default_factory=list)  # in order of time
    trust: float = 0  # the chance that it is a true count of this incident

    @property
    def first(self) -> datetime:
        return self.voices[0].first

    @property
    def measure(self) -> Measure:
        return self.voices[0].stated.measure

    @property
    def named(self) -> bool:
        return any(voice.tie is Tie.NAMED for voice in self.voices)

    @property
    def believable(self) -> bool:
        """Whether any voice may be of this incident, and speaks of a toll: one household's "4 dead" is none."""
        near = [voice for voice in self.voices if voice.tie > Tie.STRANGE]
        of_toll = (
            v.tie is Tie.NAMED
            or any((v.cues.on_hazard, v.cues.update, v.cues.attributed, v.cues.bulletin and self.size >= 10))
            for v in near
        )
        return any(of_toll) if self.measure.kind in CASUALTIES else bool(near)

    @property
    def whole(self) -> bool:
        return not all(voice.part for voice in self.voices)

    @property
    def revised(self) -> bool:
        """Whether a post gives it as the correction of an earlier figure."""
        return any(voice.stated.revised for voice in self.voices)

    @property
    def rounded(self) -> bool:
        """Whether it is a round number that stands for a more exact one: "over 200", "nearly 350"."""
        amount = self.voices[0].stated.amount
        if amount.qualifier in ("", "at least"):
            return amount.value >= 100 and not amount.value % (50 if amount.value < 10_000 else 1000)
        return amount.qualifier == "nearly" or (amount.value >= 20 and not amount.value % 10)

    @property
    def spokesman(self) -> Voice:
        """The voice to quote: the earliest that gives the whole, is surely of this incident, and reads as a report."""

        def faults(voice: Voice) -> tuple[bool, ...]:
            reports = voice.cues.attributed or voice.cues.update or voice.cues.on_hazard
            return voice.part, voice.tie < Tie.LOCAL, not reports, voice.passage.cut

        return min(self.voices, key=lambda voice: (faults(voice), voice.first, -voice.tie))
