"""Whether a notice is this incident's: roads close and shelters open for other reasons too."""

import re
from collections.abc import Iterator
from functools import cached_property

import polars as pl

from crisisbrief.situation.evidence import Passage, Tie
from crisisbrief.situation.hazards import WIDE
from crisisbrief.situation.scene import Scene
from crisisbrief.situation.statuses.areas import is_region
from crisisbrief.situation.statuses.latest import Word
from crisisbrief.situation.statuses.notice import EVERY, Notice
from crisisbrief.situation.statuses.reading import departure_notices, notices
from crisisbrief.tables import ON_TOPIC
from crisisbrief.tagging.places.features import GENERIC
from crisisbrief.tagging.places.names import dictionary

# Signs that a road is closed, or a shelter open, as on any other day.
EVERYDAY = {
    "road": re.compile(
        r"(?i)#\w*traffic|\b(?:accident|collision|crash|stall\w*|construction|road ?work|maintenance|parade|shooting"
        r"|marathon|protest\w*|wreck|pandemic|covid)\b"
    ),
    "shelter": re.compile(r"(?i)\badopt|\bhomeless shelter|\bhumane shelter"),
}
BLAMED = re.compile(
    r"(?i)(?:^|\b(?:due to|for|by|because of) (?:\w+ )?)(?:flood|high water|(?:wild)?fire|storm|\w+slide)"
)
ANOTHER = re.compile(r"(?i)\b(?:another|second|separate|unrelated) (?:\w+ )?(?:(?:wild)?fire|blaze|explosion|incident)")
STRIKE_WIDELY = (*WIDE, "earthquake")  # these reach places that few posts name
MIXED = 0.03  # the share of passages about other incidents from which one that names none may well be theirs
SAMPLE = 4000  # passages that are read for the other incidents' names
NAME = r"[A-Z][A-Za-z]{2,}"


def _names(text: str) -> set[str]:
    return {name.lower() for name in re.findall(NAME, text)} - GENERIC


class Belonging:
    def __init__(self, scene: Scene, passages: pl.DataFrame) -> None:
        """`passages` has a `lower` column."""
        self.scene, self.incident = scene, scene.incident
        self.sample = passages.gather_every(len(passages) // SAMPLE + 1)
        self.mixed = self.sample["foreign"].sum() > MIXED * len(self.sample)

    @cached_property
    def ours(self) -> str:
        """In lower case, all that is said by passages that name this incident."""
        return "\n".join(self.sample.filter(pl.col("lower").str.contains(self.incident.own))["lower"])

    @cached_property
    def theirs(self) -> set[str]:
        """The names that posts use beside other incidents far more than beside this one."""
        name, ours = pl.col("text").str.extract_all(NAME).list.unique(), pl.col("lower").str.contains(self.incident.own)
        uses = self.sample.select("foreign", ours=ours, name=name).explode("name").drop_nulls().group_by("name").sum()
        names = uses.filter(pl.col("foreign") > 2 * pl.col("ours") + 1)["name"].str.to_lowercase()
        return {name for name in names if not dictionary().get(name)}

    def words(self, passage: Passage) -> Iterator[Word]:
        """The passage's notices, without those that are plainly about something else."""
        for notice in (*self.scene.recall(notices, passage.text), *self._departures(passage)):
            tie = passage.tie(notice.position, self.incident)
            if notice.subject == EVERY:
                # Only a post that names the incident speaks for all of it, and none does where it has many parts.
                one = self.incident.hazard not in STRIKE_WIDELY and not self.incident.fires
                if one and tie is Tie.NAMED and not passage.others:
                    yield Word(notice, passage, firm=False)
            elif tie is Tie.NAMED or (tie is not Tie.OTHER and not self._is_stray(notice, passage)):
                yield Word(notice, passage, self._is_firm(notice, passage, tie))

    def _departures(self, passage: Passage) -> list[Notice]:
        """With no order to vouch for it, the subject must be a known place, and the post must speak of the disaster."""
        found = self.scene.recall(departure_notices, passage.text) if passage.own or passage.on_hazard else []
        places = {place.name for place in self.scene.atlas.places(passage.text)} if found else set()
        return [notice for notice in found if notice.subject in places and not is_region(notice.subject)]

    def _is_stray(self, notice: Notice, passage: Passage) -> bool:
        if passage.on_hazard and BLAMED.search(passage.text):
            return False
        routine = self.incident.hazard != "accident" and notice.kind in EVERYDAY
        everyday = routine and EVERYDAY[notice.kind].search(passage.text)
        return passage.topical < ON_TOPIC or bool(everyday or ANOTHER.search(passage.text))

    def _is_anchored(self, notice: Notice, passage: Passage) -> bool:
        """Whether the passage has a name, a hashtag or a place that ties it to the incident."""
        marks = (notice.subject.lower(), *re.findall(r"#\w+", passage.text.lower()))
        known = passage.own or self.incident.local & _names(passage.text) or any(mark in self.ours for mark in marks)
        return bool(known) or self.scene.atlas.is_local(passage.text)

    def _is_firm(self, notice: Notice, passage: Passage, tie: Tie) -> bool:
        if self.mixed and not self.theirs.isdisjoint(_names(notice.subject)):
            return False
        if tie is Tie.NAMED or self.incident.hazard == "hurricane":  # its posts are gathered by its name
            return True
        if self.incident.hazard in STRIKE_WIDELY:  # these are gathered by a word, and it is always flooding somewhere
            return self._is_anchored(notice, passage)
        if self.incident.named and notice.subject.lower() in self.ours:
            return True
        # Roads close every day, but a list of shelters or areas is rightly full of new names.
        if tie is Tie.STRANGE and (notice.kind == "road" or passage.off_hazard):
            return False
        return not self.mixed or not self.incident.local.isdisjoint(_names(passage.text))
