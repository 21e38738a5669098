"""Link what the reader found: whether it is this incident's, which place it counts, and how much its word weighs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from difflib import get_close_matches
from functools import cached_property
from math import log2
from typing import NamedTuple

from crisisbrief.claims import labels
from crisisbrief.claims.hazards import AT_ONE_SPOT, DISASTERS, EDGE
from crisisbrief.claims.incident import Incident
from crisisbrief.claims.reader import Claim, Reading
from crisisbrief.claims.subjects import GENERIC, is_name, plain_words
from crisisbrief.tagging.places import Atlas
from crisisbrief.tagging.places.area import IN_REGION
from crisisbrief.tagging.places.gazetteer import is_well_known, sites
from crisisbrief.tagging.places.names import dictionary, key

UNDATED = datetime.min.replace(tzinfo=UTC)  # sorts before every time
AUTHORITY, NEWS, PRIVATE = 1.5, 1.0, 0.5  # the weight of one post's word
REPORTING = (0, 0.6, 1, 1)  # and what is left of it at each grade
LEAST_CONFIDENCE = 0.3
NAMED = 0.95  # the tie from which a passage names the incident
FEW = 3  # copies
MAIN_PLACE = 0.25  # the share of placed counts from which a place stands for the whole incident


@dataclass(frozen=True, eq=False)
class Passage:
    """One wording that the reader has read, with all its copies."""

    text: str
    sources: tuple[str, ...]  # the quoted post first
    times: tuple[datetime | None, ...]  # of each source
    reading: Reading
    groups: tuple[str, ...]
    language: str
    cut: bool
    unrelated: bool  # it is plainly about another incident
    reposted: bool = False
    earlier: bool = False  # it comes before a long silence: a call stays a lead, but its claims are another incident's
    urgency: float = 0.0  # the chance that it is a call for help, as the tagger gives it

    @cached_property
    def time(self) -> datetime | None:
        """When it was first said: a repost makes nothing newer."""
        return min(filter(None, self.times), default=None)

    @property
    def order(self) -> datetime:
        return self.time or UNDATED

    @property
    def private(self) -> bool:
        return self.reading.flags["me"] > 0.5

    def said_again(self) -> Iterator["Passage"]:
        """Its later copies, if they are few and no reposts: a log says the same thing in the same words."""
        if len(self.sources) <= FEW and not self.reposted:
            for source, time in zip(self.sources, self.times, strict=True):
                if time and time > self.order:
                    yield replace(self, sources=(source,), times=(time,))

    def until(self, end: datetime) -> "Passage":
        """With the copies that were posted before `end`."""
        kept = [pair for pair in zip(self.sources, self.times, strict=True) if (pair[1] or UNDATED) < end]
        if len(kept) == len(self.sources):
            return self
        return replace(self, sources=tuple(source for source, _ in kept), times=tuple(time for _, time in kept))


class Statement(NamedTuple):
    """A claim in its passage."""

    claim: Claim
    passage: Passage
    tie: float  # from 0, if it is said of another incident, to 1, if the passage names this one
    within: str = ""  # the key of the place that it counts, if that is less than the whole incident

    @property
    def official(self) -> bool:
        return bool(self.claim.speaker)

    @property
    def credibility(self) -> float:
        """The weight of its word, whatever it is about. Reposts add to it, but less than other wordings do."""
        source = AUTHORITY if self.official else PRIVATE if self.passage.private else NEWS
        certainty = min(1, self.claim.confidence + 0.1) ** 2 * float(self.passage.reading.grades @ REPORTING)
        return source * certainty * (1 if source == PRIVATE else 1 + log2(len(self.passage.sources)) / 4)

    @property
    def weight(self) -> float:
        return self.credibility * self.tie


def _is_aside(claim: Claim, claims: Sequence[Claim]) -> bool:
    """Whether it is said of another event. A doubtful count shares that with the one beside it: "6 dead, 19 hurt"."""
    others = (each for each in claims if each.stance == "other")
    return claim.stance == "other" or (claim.confidence < 0.9 and any(abs(o.start - claim.start) < 40 for o in others))


def _main_place(posts: Sequence[Sequence[Claim]]) -> set[str]:
    """The place that stands for the whole incident, if any does. Not one that posts give as a share."""
    placed, shares = Counter[str](), Counter[str]()
    for claims in posts:
        for claim in (claim for claim in claims if claim.place):
            totals = (each for each in claims if (each.kind, each.scope) == (claim.kind, "whole"))
            placed[name := key(claim.place) or claim.place] += 1
            shares[name] += claim.scope == "part" and any(each.place != claim.place for each in totals)
    often = max(3, MAIN_PLACE * placed.total())
    return {place for place, uses in placed.most_common(1) if uses >= often and shares[place] < uses / 5}


class Linker:
    def __init__(self, incident: Incident, atlas: Atlas, passages: Sequence[Passage]) -> None:
        self._incident, self._atlas = incident, atlas
        self._is_own, self._abroad = incident.is_named_in, re.compile(incident.abroad.replace(EDGE, r"\b"))
        self._main = _main_place([passage.reading.claims for passage in passages if not passage.unrelated])
        self._speakers = {key(name) for passage in passages for name in passage.reading.named("by")} - {""}
        events = Counter(key(name) for passage in passages for name in passage.reading.named("event"))
        self._events = {name for name, uses in events.items() if uses > 1 and name} | atlas.area.storms
        self._strange = [at for at, name in enumerate(labels.HAZARDS) if at and name not in incident.hazards]

    def tie(self, passage: Passage) -> float:
        """Most news sentences never name the incident, so one that names no other, and no other hazard, is its own."""
        if passage.unrelated or passage.earlier:
            return 0
        strange = float(passage.reading.hazards[self._strange].sum()) if self._incident.hazards else 0
        if self._is_own(passage.text):
            return 1 - 0.7 * strange**2
        return 0.9 * (1 - strange**2) * (0.4 if self._abroad.search(passage.text.lower()) else 1)

    def statements(self, passage: Passage) -> Iterator[Statement]:
        tie = self.tie(passage) if passage.reading.claims else 0
        for claim in map(self._without_tag, passage.reading.claims):
            is_count = claim.kind in labels.COUNTS
            if claim.confidence >= LEAST_CONFIDENCE and (
                is_count or claim.scope == "all" or self._is_subject(claim, passage.text)
            ):
                place = claim.place if is_count else claim.span if claim.kind.startswith("evac") else ""
                other = _is_aside(claim, passage.reading.claims) or self._is_other(claim.event)
                other = other or self._is_abroad(place) or (is_count and tie < NAMED and self._is_far(place))
                yield Statement(claim, passage, 0 if other else tie, self._within(place) if is_count else "")

    def _without_tag(self, claim: Claim) -> Claim:
        """The incident's hashtag is no part of the name that it follows, and neither it nor a country speaks."""
        name, _, tag = claim.span.partition(" #")
        is_place = is_well_known(key(claim.speaker)) or self._incident.is_called(f"#{claim.speaker}")
        claim = claim._replace(speaker="") if is_place or not any(map(str.isalpha, claim.speaker)) else claim
        return claim._replace(span=name) if self._is_own(tag) else claim

    def _is_subject(self, claim: Claim, text: str) -> bool:
        """Neither a country or state, nor a storm or fire, nor ordinary words in a post that has capitals for names."""
        words = plain_words(claim.span)
        name = "".join(word for word in words if word not in GENERIC)
        is_wide = any(site.well_known for spelt in (name, name.removesuffix("s")) for site in sites(spelt))
        is_event = name in self._events or text[claim.start + len(claim.span) :].lower().startswith(" fire")
        is_ordinary = claim.span.islower() and not text[1:].islower() and all(map(dictionary().get, words))
        if (claim.kind.startswith("evac") and (is_wide or is_event)) or is_well_known(key(claim.span)):
            return False
        is_scrap = len(words) == 1 and bool(dictionary().get(words[0])) and claim.confidence < 0.95
        return is_name(claim.span) and not (is_ordinary or is_scrap or text[: claim.start].endswith("@"))

    def _is_other(self, event: str) -> bool:
        """Whether a storm or fire of this name is not the one that the title names."""
        is_name = bool(event) and event.lower() not in DISASTERS
        return is_name and self._incident.named and not self._is_own(f"{event} fire")

    def _is_abroad(self, place: str) -> bool:
        """Whether every place of this name lies in another country. A cyclone crosses borders."""
        if not place or self._is_own(place) or self._incident.hazard == "hurricane":
            return False
        namesakes, countries = sites(key(place)), self._atlas.area.countries
        known = any(site.well_known or site.population > 200_000 for site in namesakes)
        return known and bool(countries) and all(site.country not in countries for site in namesakes)

    def _is_far(self, place: str) -> bool:
        """Whether every place of this name lies outside the region of an incident that strikes one spot."""
        area, namesakes = self._atlas.area, sites(key(place))
        if self._incident.kind not in AT_ONE_SPOT or not (namesakes and area.foci) or key(place) in area.names:
            return False
        is_around = any(site.contains(area.foci[0]) for site in namesakes)
        return not is_around and area.closeness(namesakes).max() < IN_REGION

    def _within(self, place: str) -> str:
        name = key(place) or place
        if (
            not is_name(place)
            or name in self._speakers
            or get_close_matches(name, self._main, 1, 0.85)
            or self._is_own(place)
        ):
            return ""
        is_country = any(site.kind == "country" for site in sites(name))
        return "" if is_country and self._incident.hazard != "hurricane" else name
