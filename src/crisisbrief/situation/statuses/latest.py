"""The latest word on one subject, from all that posts have said of it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from crisisbrief.records import Status
from crisisbrief.situation.evidence import UNDATED, Passage
from crisisbrief.situation.statuses.evacuations import REPORTED
from crisisbrief.situation.statuses.notice import Kind, Notice
from crisisbrief.situation.statuses.spelling import STREETS, Key, plain_words
from crisisbrief.text import quote

# Where nothing says which came last, the earlier in this list is shown: the one that keeps people out of harm.
CAUTION = (
    *("order", REPORTED, "warning", "partly lifted", "lifted", "closed", "partly closed", "moved", "closing", "full"),
    *("partly reopened", "partly open", "reopened", "open", "opening"),
)
ENDED = {"evacuation": ("lifted",), "shelter": ("closed", "moved"), "road": ("reopened", "open")}
WEAK = (REPORTED, "opening")  # any other word on the subject says more


class Word(NamedTuple):
    """One passage's word on a subject."""

    notice: Notice
    passage: Passage
    firm: bool  # it is surely of this incident; other words count only for a subject that a firm one names

    @property
    def first(self) -> datetime:
        return self.passage.first or UNDATED


Spell = list[Word]  # words in a row that give the same status


@dataclass
class Subject:
    kind: Kind
    key: Key
    words: list[Word] = field(default_factory=list)
    last: Status | None = None  # as it stood in the last period

    @property
    def name(self) -> str:
        """The commonest spelling that is whole. Each also counts the shorter ones that it holds."""
        uses = Counter(word.notice.subject for word in self.words)
        spelt = {name: " ".join(plain_words(name)) for name in uses}

        def merit(name: str) -> tuple[bool, int, bool, int]:
            held = sum(count for other, count in uses.items() if spelt[other] in spelt[name])
            return not name.endswith("…"), held, not name.isupper(), len(name)

        return max(uses, key=merit)

    def _spells(self) -> list[Spell]:
        """In order. A repost counts from when it was first posted."""
        words = [word for word in self.words if word.notice.status not in WEAK] or self.words
        in_order = sorted(words, key=lambda word: (word.first, -CAUTION.index(word.notice.status)))
        return [list(spell) for _, spell in groupby(in_order, key=lambda word: word.notice.status)]

    def _status(self, spell: Spell, period: int) -> Status:
        name = self.name
        quoted = min(spell, key=lambda word: (not word.firm, word.passage.cut, word.notice.subject != name))
        sources = (source for word in (quoted, *spell) for source in word.passage.sources)
        return Status(
            text=quote(quoted.passage.text, around=quoted.notice.position),
            sources=tuple(dict.fromkeys(sources)),
            time=spell[0].passage.first,
            carried=min(word.passage.period for word in spell) < period,
            kind=self.kind,
            subject=f"Parts of {name}" if all(word.notice.part for word in spell) else name,
            status=quoted.notice.status,
        )

    def status(self, period: int) -> Status:
        if self.last and self.words[-1].passage.period < period:
            return replace(self.last, carried=True)
        standing, *later = self._spells()
        earlier: list[Spell] = []
        rivals: list[Spell] = []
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
        self.last = replace(status, conflicting=bool(rivals and others), others=tuple(newest_first))
        return self.last


def _is_old_news(spell: Spell, earlier: list[Spell]) -> bool:
    """Whether words that do not replace the standing status only repeat or end one that it replaced."""
    notice = spell[0].notice
    return any(old[0].notice.status in (notice.status, notice.ends) for old in earlier)


def _replaces(spell: Spell, standing: Spell) -> bool:
    """Whether later words end the standing status, or only conflict with it."""
    old, new = standing[0].notice, spell[0].notice
    ends = {word.notice.ends for word in spell}
    if old.status == "order":
        # Only word of the order itself ends it: a warning may be old news, or for the streets next door.
        return "order" in ends or ("any" in ends and new.status != "warning")
    if new.kind == "shelter" and new.status == "open":
        # Lists of shelters go round long after one has closed or filled.
        return "any" in ends
    return True


def _landmarks(word: Word) -> set[str]:
    return set(plain_words(" ".join(re.findall(r"[A-Z]\w+|\d+", word.notice.stretch)))) - STREETS


def _within(spell: Spell, standing: Spell) -> Spell:
    """A road that reopens along another stretch than was closed has only partly reopened."""
    if standing[0].notice.kind != "road" or spell[0].notice.status not in ENDED["road"]:
        return spell
    closed = [_landmarks(word) for word in standing if word.notice.status == "closed" and _landmarks(word)]
    opened = [_landmarks(word) for word in spell]
    if not closed or not all(opened) or any(len(was & now) > len(was) / 2 for was in closed for now in opened):
        return spell
    return [word._replace(notice=word.notice._replace(status="partly reopened")) for word in spell]
