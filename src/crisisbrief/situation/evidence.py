"""The few passages that are read word by word, and how firmly each is tied to the incident."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from enum import IntEnum
from math import log2
from typing import NamedTuple

import polars as pl

from crisisbrief.situation.hazards import ANY_DISASTER, EDGE, hazard_words
from crisisbrief.situation.incident import Incident

UNDATED = datetime.min.replace(tzinfo=UTC)  # sorts before every time
ATTACHED = re.compile(r"[^.;,]{0,30}\b(?:in|by|from|for|during|after|near|en|por) (?:[^\s.;,]+ ){0,3}#?$")
PROPER = re.compile(r"(?<=[a-z,] )#?([A-Z][A-Za-z]{2,})")
LONGEST = 1500  # characters; a longer passage is a table or a list that no sentence rule can read
SIDE_BY_SIDE = 12  # characters between two incidents' names within which a figure could be either's


class Tie(IntEnum):
    """What links a statement to the incident."""

    OTHER = 0  # it is said of another
    STRANGE = 1  # it names places or people that the incident's posts do not
    PLAIN = 2  # nothing either way, as in most sentences of a news story
    LOCAL = 3  # it names places or people that they do
    NAMED = 4


class Passage(NamedTuple):
    period: int
    text: str
    time: datetime | None
    first: datetime | None
    sources: list[str]
    topical: float
    cut: bool
    on_hazard: bool  # it has a word for this kind of disaster
    off_hazard: bool  # it has a word for another kind, and none for this
    own: list[str]  # its words for this incident, in lower case
    others: list[str]  # and for others

    @property
    def weight(self) -> float:
        """How many voices it counts for: reposts corroborate, but less than different wordings do."""
        return 1 + log2(len(self.sources)) / 2

    @property
    def names(self) -> set[str]:
        return {name.lower() for name in PROPER.findall(self.text)}

    def tie(self, position: int, incident: Incident) -> Tie:
        """Of the words at a position. Where two incidents are named, they belong to the one named last before them."""
        if not self.others:
            if self.own and (incident.named or self.on_hazard):
                return Tie.NAMED
            names = self.names
            known, unknown = len(names & incident.local), len(names - incident.local - incident.common)
            if unknown > known or (self.off_hazard and not known and not self.own):
                return Tie.STRANGE
            if any(re.search(rf"#\w*{re.escape(word)}", self.text.lower()) for word in self.own):
                return Tie.NAMED
            return Tie.LOCAL if known else Tie.PLAIN
        lower = self.text.lower()
        own, others = list(_spans(lower, self.own)), list(_spans(lower, self.others))
        if any(start > position and ATTACHED.match(lower, position, start) for start, _ in others):
            return Tie.OTHER
        before = [span for span in own + others if span[0] < position]
        start, end = max(before) if before else min(own + others)
        crowded = any(max(start - other[1], other[0] - end) < SIDE_BY_SIDE for other in others)
        return Tie.NAMED if (start, end) in own and not crowded else Tie.OTHER


def _spans(text: str, words: list[str]) -> Iterator[tuple[int, int]]:
    for word in set(words):
        start = -1
        while (start := text.find(word, start + 1)) >= 0:
            yield start, start + len(word)


def _most_telling(found: pl.DataFrame, gist: str, limit: int) -> pl.DataFrame:
    """At most `limit` passages a period: the newest things said, and the most topical, each from a few voices."""
    if len(found) <= limit:
        return found
    said = found.with_columns(gist=pl.col("lower").str.extract_all(gist).list.join(" ")).sort(
        "topical", "first", "text", descending=[True, False, False]
    )
    alike = ("period", "gist")
    place = pl.int_range(pl.len())
    said = said.with_columns(
        since=pl.min("first").over("gist"),
        voices=pl.len().over(alike),
        turn=pl.min_horizontal(place.over(alike), pl.col("first").rank("ordinal").over(alike) - 1),
    )
    newest = said.filter(pl.col("turn") < 2).sort("since", descending=True, nulls_last=True, maintain_order=True)
    widest = said.filter(pl.col("turn") < 4, pl.col("voices") > 1).sort("voices", descending=True, maintain_order=True)
    best = said.sort("turn", maintain_order=True)
    thirds = [rows.filter(place.over("period") < limit // 3) for rows in (newest, widest, best)]
    small = said.filter(pl.len().over("period") <= limit)
    return pl.concat([*thirds, small]).unique(["period", "text"]).sort("period", "text")


def survivors(found: pl.DataFrame, incident: Incident, gist: str, limit: int) -> list[Passage]:
    """Passages (with a `lower` column) as records, oldest first. Those with the same matches of `gist` are alike."""
    lower = pl.col("lower")
    on_hazard = lower.str.contains(hazard_words(incident.hazard, incident.title))
    others = [lower.str.extract_all(pattern) for pattern in (*incident.others, incident.wider)]
    rows = _most_telling(found.filter(lower.str.len_chars() <= LONGEST), gist, limit).with_columns(
        on_hazard=on_hazard,
        off_hazard=lower.str.contains(f"{EDGE}(?:{ANY_DISASTER})") & ~on_hazard,
        own=lower.str.extract_all(incident.own),
        others=pl.concat_list(others),
    )
    return [Passage(*row) for row in rows.sort("period", "first", "text").select(Passage._fields).iter_rows()]
