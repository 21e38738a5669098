"""An incident at one version: its analysis, and the report that the reviewers' strikes and corrections make of it."""

import dataclasses
import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import polars as pl
from msgspec.structs import replace

from crisisbrief import corpus
from crisisbrief.api.analysis import Analysis
from crisisbrief.api.result import SituationReport
from crisisbrief.records import Post
from crisisbrief.records.lines import QUOTING, Line, Ruling
from crisisbrief.records.posts import posts_by_id
from crisisbrief.records.review import Decision
from crisisbrief.review import older
from crisisbrief.situation.review.ledger import Review, in_force
from crisisbrief.situation.review.reach import WordsReach
from crisisbrief.text import words


@dataclass(frozen=True, eq=False)
class Snapshot:
    version: int  # rises when the posts or the settings change
    analysis: Analysis
    posts: pl.DataFrame  # in order of arrival
    skipped: dict[str, int]
    notices: tuple[str, ...]
    writing: threading.Lock  # snapshots of one stream share its memory
    _made: dict[tuple[int, ...], tuple[Review, SituationReport]] = field(default_factory=dict)  # the latest only
    _found: dict[str, Post] = field(default_factory=dict)

    def reviewed(self, rulings: Sequence[Ruling]) -> tuple[Review, SituationReport]:
        """Decisions that leave the ledger alone, such as the work on leads, cost nothing here."""
        key = tuple(each.id for each in in_force(rulings) if each.overrules)
        if made := self._made.get(key):
            return made
        with self.writing:
            if key not in self._made:
                report = self.analysis.report(review=(review := self.analysis.review(rulings)))
                self._found.update(report.posts)
                self._made.clear()
                tally, notices = replace(report.tally, skipped=self.skipped), (*self.notices, *report.notices)
                self._made[key] = review, replace(report, tally=tally, notices=notices)
            return self._made[key]

    def lookup(self, ids: Collection[str]) -> dict[str, Post]:
        if missing := [id for id in ids if id not in self._found]:
            self._found.update(posts_by_id(self.posts, missing))
        return {id: self._found[id] for id in sorted(ids) if id in self._found}

    def said(self, line: Line) -> str:
        """The whole passage that a fact quotes: its post, or one sentence of a long one."""
        if line.kind not in QUOTING:
            return ""
        quoted = set(words(line.entry.text))
        pieces = corpus.split(self.posts.filter(id=line.entry.sources[0]))["text"]
        return min((each for each in pieces if quoted <= set(words(each))), key=len, default=line.entry.text)

    def alike(self, line: Line, said: str) -> frozenset[str]:
        """The fingerprints of the passages that so far say what a fact says."""
        scene, evidence = self.analysis.scene, self.analysis.evidence
        reach = WordsReach(Ruling(0, "", line, said=said), scene, evidence)
        return frozenset(evidence.fingerprint(each) for each in reach.near if reach.is_paraphrase(each))

    def completed(self, decision: Decision) -> Decision:
        """A decision of version 0.2, with its line's key and with what its reviewer had surely seen."""
        line = older.keyed(decision.ruling.line)
        seen = sorted(older.surely_seen(line, self.analysis.evidence))
        return dataclasses.replace(decision, line=line.to_json(), seen=seen, said=self.said(line))
