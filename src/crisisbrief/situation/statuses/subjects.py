"""Evacuation areas, shelters and roads, each with the latest word on it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

import msgspec
import polars as pl

from crisisbrief.records import Status
from crisisbrief.situation.evidence import UNDATED, Passage, Tie, survivors
from crisisbrief.situation.scene import Scene
from crisisbrief.situation.statuses.evacuations import EVERYWHERE, OF_EVACUATION, evacuations
from crisisbrief.situation.statuses.notice import Kind, Notice
from crisisbrief.situation.statuses.roads import OF_ROAD, ROAD_STATE, roads
from crisisbrief.situation.statuses.shelters import OF_SHELTER, shelters
from crisisbrief.situation.wording import LONG_AGO, statements
from crisisbrief.text import quote

READ_A_PERIOD = 450  # passages
LISTED = 15  # subjects of each kind
PLURALS: dict[Kind, str] = {"evacuation": "evacuation areas", "shelter": "shelters", "road": "roads"}
# Where nothing says which came last, the earlier in this list is shown: the one that keeps people out of harm.
CAUTION = (
    *("order", "warning", "partly lifted", "lifted", "closed", "partly closed", "moved", "closing", "full"),
    *("partly reopened", "partly open", "reopened", "open"),
)
ENDED = {"evacuation": ("lifted",), "shelter": ("closed", "moved"), "road": ("reopened", "open")}
# Signs that a road is closed, or a shelter open, as on any other day.
EVERYDAY = {
    "road": re.compile(
        r"(?i)#\w*traffic|\b(?:accident|collision|crash|stall\w*|construction|roadwork|parade|shooting)\b"
    ),
    "shelter": re.compile(r"(?i)\badopt|\bhomeless shelter|\bhumane shelter"),
}
EXCEPTION = re.compile(r"(?i)\b(?:except|apart from|other than)\b")  # the status is not that of what follows
WIDESPREAD = ("hurricane", "flood", "storm", "tornado", "earthquake")  # these strike places that few posts name
SINCE_ENDED = re.compile(r"(?i)\b(?:is|are|was|were|has|have)(?: been| now| since)* (?:lifted|rescinded|re-?opened)")
OTHER_SUBJECT = re.compile(r"(?i)\b(?:those|others?|some|elsewhere|schools?|airport)\b")
SPELLINGS = {"hs": "high", "centre": "center", "mt": "mount", "ft": "fort", "n": "north", "s": "south", "e": "east"}
SPELLINGS |= {"w": "west", "rd": "road", "st": "street", "ave": "avenue", "blvd": "boulevard", "dr": "drive"}
SPELLINGS |= {"ln": "lane", "pkwy": "parkway", "hwy": "highway", "fairground": "fairgrounds", "co": "county"}
UNSAID = frozenset("the of and school community area".split())
STREETS = frozenset("road street avenue boulevard drive lane parkway highway".split())


def notices(text: str) -> list[Notice]:
    """What the text asserts, with positions in the whole text."""
    told = ((at, EXCEPTION.split(sentence)[0]) for at, sentence in statements(text))
    found = [
        notice._replace(position=notice.position + at)
        for at, sentence in told
        if not LONG_AGO.search(sentence.lower())
        for notice in (*evacuations(sentence), *shelters(sentence, text), *roads(sentence))
    ]
    return [notice for notice in found if not _may_have_ended(notice, found, text)]


def _may_have_ended(notice: Notice, found: list[Notice], text: str) -> bool:
    """Whether a later "is lifted" or "has reopened" belongs to no other subject, and so perhaps to this one."""
    if notice.status not in ("order", "warning", "closed"):
        return False
    stop = min((other.position for other in found if other.position > notice.position), default=len(text))
    ended = SINCE_ENDED.search(text, notice.position, stop)
    return bool(ended and not OTHER_SUBJECT.search(text, notice.position + 12, ended.start()))


def subject_key(kind: Kind, subject: str) -> frozenset[str]:
    """What spellings of a subject share: "Hwy 76" and "SR-76", "Fallbrook HS" and "Fallbrook High School"."""
    spelt = subject.lower().replace("'s", "").removeprefix("parts of ")
    words = [SPELLINGS.get(word, word) for word in re.findall(r"[^\W\d]+|\d+", spelt)]
    if kind == "road" and words[-1].isdigit():
        return frozenset([words[-1], words[0] if words[0] == "old" else "i" if words[0] in ("i", "interstate") else ""])
    if len(limits := re.split(r"\b(north|south|east|west) of\b", " ".join(words))) > 1:
        sides = zip(limits[1::2], limits[2::2], strict=True)
        return frozenset(f"{side} {word}" for side, road in sides for word in set(road.split()) - STREETS - UNSAID)
    name = "".join(word for word in words if word not in UNSAID)
    # The name of a venue is often written as it was heard.
    return frozenset([re.sub(r"\B[aeiou]\B", "_", name) if kind == "shelter" and len(name) > 10 else name])


def same_subject(key: frozenset[str], other: frozenset[str]) -> bool:
    """Boundaries match though one list is cut short or a little longer."""
    return key == other or (len(key & other) >= max(4, 0.8 * min(len(key), len(other))))


class Word(NamedTuple):
    """One passage's word on a subject."""

    notice: Notice
    passage: Passage
    firm: bool  # it is surely of this incident; other words count only for a subject that a firm one names

    @property
    def first(self) -> datetime:
        return self.passage.first or UNDATED


@dataclass
class Subject:
    kind: Kind
    key: frozenset[str]
    words: list[Word] = field(default_factory=list)
    last: Status | None = None  # as it stood in the last period

    def _spells(self) -> list[list[Word]]:
        """Runs of words that give the same status, in order. A repost counts from when it was first posted."""
        spells: list[list[Word]] = []
        in_order = sorted(self.words, key=lambda word: (word.first, -CAUTION.index(word.notice.status)))
        for word in in_order:
            if spells and spells[-1][0].notice.status == word.notice.status:
                spells[-1].append(word)
            else:
                spells.append([word])
        return spells

    def _status(self, spell: list[Word], period: int) -> Status:
        quoted = min(spell, key=lambda word: word.passage.cut)
        names = Counter(word.notice.subject for word in self.words)
        name = max(names, key=lambda name: (names[name], len(name)))
        sources = (source for word in (quoted, *spell) for source in word.passage.sources)
        return Status(
            text=quote(quoted.passage.text, around=quoted.notice.position),
            sources=tuple(dict.fromkeys(sources)),
            time=spell[0].passage.first,
            carried=min(word.passage.period for word in spell) < period,
            kind=self.kind,
            subject=f"Parts of {name}" if all(word.notice.detail == "part" for word in spell) else name,
            status=quoted.notice.status,
        )

    def status(self, period: int) -> Status:
        if self.last and self.words[-1].passage.period < period:
            return msgspec.structs.replace(self.last, carried=True)
        standing, *later = self._spells()
        earlier: list[list[Word]] = []
        rivals: list[list[Word]] = []
        for spell in later:
            if spell[0].notice.status == standing[0].notice.status:
                standing, rivals = standing + spell, []
            elif _replaces(spell, standing):
                rivals = [*rivals, standing] if spell[0].first == standing[-1].first else []
                earlier.append(standing)
                standing = _within(spell, standing)
            elif not _is_old_news(spell, earlier):
                rivals.append(spell)
        status = self._status(standing, period)
        others = {spell[0].notice.status: self._status(spell, period) for spell in rivals or earlier}
        others.pop(status.status, None)
        newest_first = sorted(others.values(), key=lambda other: other.time or UNDATED, reverse=True)
        self.last = msgspec.structs.replace(status, conflicting=bool(rivals and others), others=tuple(newest_first))
        return self.last


def _is_old_news(spell: list[Word], earlier: list[list[Word]]) -> bool:
    """Whether words that do not replace the standing status only repeat or end one that it replaced."""
    notice = spell[0].notice
    return any(old[0].notice.status in (notice.status, notice.detail) for old in earlier)


def _replaces(spell: list[Word], standing: list[Word]) -> bool:
    """Whether later words end the standing status, or only conflict with it."""
    old, new = standing[0].notice, spell[0].notice
    details = {word.notice.detail for word in spell}
    if old.status == "order" and new.status != "order":
        # Only word of the order itself ends it: a warning may be old news, or for the streets next door.
        return bool(details & ({"order"} if new.status == "warning" else {"order", "any"}))
    if new.kind == "shelter" and new.status == "open":
        # Lists of shelters go round long after one has closed or filled.
        return "again" in details
    return True


def _landmarks(word: Word) -> set[str]:
    names = (SPELLINGS.get(name.lower(), name.lower()) for name in re.findall(r"[A-Z]\w+|\d+", word.notice.detail))
    return set(names) - STREETS


def _within(spell: list[Word], standing: list[Word]) -> list[Word]:
    """A road that reopens along another stretch than was closed has only partly reopened."""
    if standing[0].notice.kind != "road" or spell[0].notice.status not in ENDED["road"]:
        return spell
    closed = [_landmarks(word) for word in standing if word.notice.status == "closed" and _landmarks(word)]
    opened = [_landmarks(word) for word in spell]
    if not closed or not all(opened) or any(len(was & now) > len(was) / 2 for was in closed for now in opened):
        return spell
    return [word._replace(notice=word.notice._replace(status="partly reopened")) for word in spell]


def _words(scene: Scene, passage: Passage) -> Iterable[Word]:
    """The passage's notices that are this incident's: roads close and shelters open for other reasons too."""
    hazard = scene.incident.hazard
    for notice in scene.recall(notices, passage.text):
        tie = passage.tie(notice.position, scene.incident)
        routine = hazard != "accident" and notice.kind in EVERYDAY and EVERYDAY[notice.kind].search(passage.text)
        if tie is Tie.NAMED or (tie is not Tie.OTHER and passage.topical >= 0.5 and not routine):
            # A list of shelters or areas is full of new names, so one familiar name is enough for it.
            nearby = hazard in WIDESPREAD or (notice.kind != "road" and bool(passage.names & scene.incident.local))
            yield Word(notice, passage, firm=nearby or tie is not Tie.STRANGE)


def _lift_all(word: Word, areas: list[Subject]) -> None:
    """Only a post that names the incident speaks for all of its areas."""
    for area in areas if word.passage.own and not word.passage.others else ():
        area.words.append(word._replace(notice=word.notice._replace(subject=area.words[0].notice.subject)))


def _without_doubles(found: list[Status]) -> list[Status]:
    """Without "Parts of Ashby" where "Parts of Ashby County" says the same."""
    told = {(status.subject, status.status) for status in found}
    return [s for s in found if not (s.subject.startswith("Parts of ") and (f"{s.subject} County", s.status) in told)]


def _order(status: Status) -> tuple[bool, bool, float, int]:
    """What still holds before what has ended, and the newest first."""
    over = status.status in ENDED[status.kind] and status.carried
    return over, status.status == "warning", -(status.time or UNDATED).timestamp(), -len(status.sources)


def statuses(scene: Scene, passages: pl.DataFrame) -> list[tuple[tuple[Status, ...], tuple[str, ...]]]:
    """Each period's statuses, and a notice of any that were left off. `passages` has a `lower` column."""
    lower = pl.col("lower")
    cues = f"{OF_EVACUATION}|{OF_SHELTER}"
    found = passages.filter(lower.str.contains(f"{cues}|{ROAD_STATE}"), ~pl.col("foreign"))
    found = found.filter(lower.str.contains(cues) | lower.str.contains(OF_ROAD))
    by_period: dict[int, list[Word]] = defaultdict(list)
    for passage in survivors(found, scene.incident, f"[a-z0-9]+ (?:{cues}|{OF_ROAD}|{ROAD_STATE})", READ_A_PERIOD):
        by_period[passage.period] += _words(scene, passage)
    subjects: dict[Kind, list[Subject]] = {kind: [] for kind in PLURALS}
    result = []
    for period in range(len(scene.spans)):
        for word in by_period[period]:
            kind = word.notice.kind
            if word.notice.subject == EVERYWHERE:
                _lift_all(word, subjects[kind])
                continue
            key = subject_key(kind, word.notice.subject)
            subject = next((subject for subject in subjects[kind] if same_subject(subject.key, key)), None)
            if subject is None:
                subjects[kind].append(subject := Subject(kind, key))
            subject.words.append(word)
        listed, left_off = [], []
        for kind, known in subjects.items():
            ours = [subject.status(period) for subject in known if any(word.firm for word in subject.words)]
            ranked = sorted(_without_doubles(ours), key=_order)
            listed += ranked[:LISTED]
            if more := sum(status.status not in ENDED[kind] for status in ranked[LISTED:]):
                left_off.append(
                    f"Posts name more {PLURALS[kind]} than the {LISTED} listed: {more:,} older ones are left off."
                )
        result.append((tuple(listed), tuple(left_off)))
    return result
