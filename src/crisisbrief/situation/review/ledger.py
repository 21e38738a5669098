"""The ledger under the reviewers' strikes and corrections. Every section is then built from it as usual."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain
from typing import TypeVar

from msgspec.structs import replace

from crisisbrief.claims.labels import STATES
from crisisbrief.claims.linking import Linker, Passage, Statement
from crisisbrief.records import Candidate, Entry, Figure, Period, Span, Status, Summary
from crisisbrief.records.lines import QUOTING, Ruling
from crisisbrief.situation.ledger import Ledger
from crisisbrief.situation.review.corrections import REVIEWER, Correction
from crisisbrief.situation.review.evidence import Evidence
from crisisbrief.situation.review.reach import CountReach, Reach, StateReach, WordsReach
from crisisbrief.situation.scene import Scene
from crisisbrief.situation.statuses import statuses

E = TypeVar("E", bound=Entry)


def in_force(rulings: Iterable[Ruling]) -> list[Ruling]:
    """The strikes and corrections. Of several on one line, the last."""
    return list({each.line: each for each in rulings if each.action in ("strike", "correct")}.values())


def _spliced(entries: Sequence[E], key: str, entry: E | None) -> tuple[E, ...]:
    """With `entry` in the place of the one under a key."""
    at = next((at for at, each in enumerate(entries) if each.key.partition("=")[0] == key), len(entries))
    return *entries[:at], *filter(None, [entry]), *entries[at + 1 :]


class Review:
    def __init__(self, scene: Scene, linker: Linker, evidence: Evidence, rulings: Sequence[Ruling] = ()) -> None:
        self.scene, self.evidence, self._linker = scene, evidence, linker
        overruling = [each for each in in_force(rulings) if each.overrules]
        self.words = [WordsReach(each, scene, evidence) for each in overruling if each.line.kind in QUOTING]
        self._claims: list[Reach] = [
            (CountReach if each.line.kind == "figure" else StateReach)(each, evidence)
            for each in overruling
            if each.line.value
        ]
        self._corrections = [
            Correction(scene, each) for each in self._claims if each.ruling.action == "correct" and not each.line.role
        ]
        # A corrected part or fear keeps its statements and its place, and only reads differently.
        self._removing = [each for each in self._claims if each.ruling.action == "strike" or not each.line.role]
        struck = {seen for each in overruling if each.line.kind == "lead" for seen in each.seen}
        self._cases = {
            key: statements
            for key, statements in evidence.ledger.under("call").items()
            if struck and evidence.seen([each for each in statements if each.claim.kind == "call"]) <= struck
        }
        self._calls = {each.passage.text for statements in self._cases.values() for each in statements}
        named = chain(*self._cases.values(), *(filter(each.hits, each.statements) for each in self._claims))
        self._near = {each.passage for each in named}.union(*(each.near for each in self.words))
        self.unquotable = set(filter(self._is_out, self._near))
        self.ledger = self._ledger() if overruling else evidence.ledger

    def _is_false(self, passage: Passage) -> bool:
        """Whether all that it says is overruled. A corrected passage stays, to be shown in the reviewer's words."""
        copied = [each for each in self.words if each.is_copy(passage.text, passage.sources)]
        if copied or passage.text in self._calls:
            return passage.text in self._calls or any(each.ruling.action == "strike" for each in copied)
        return any(each.is_paraphrase(passage) for each in self.words)

    def _is_out(self, passage: Passage) -> bool:
        """Whether quoting it would repeat anything that is overruled."""
        statements = self._linker.statements(passage) if self._claims and passage.reading.claims else ()
        return self._is_false(passage) or any(reach.hits(each) for each in statements for reach in self._claims)

    def _stands(self, statement: Statement) -> bool:
        """A state that a new post gives stands, even in words like a struck fact's: a road can close again."""
        passage, out = statement.passage, statement.passage in self.unquotable
        if passage not in self._near:
            return True
        if out and (passage.text in self._calls or any(reach.hits(statement) for reach in self._removing)):
            return False
        is_state = statement.claim.kind in STATES
        return all(
            each.keeps(statement.claim) or (is_state and each.is_new(passage))
            for each in self.words
            if each.is_copy(passage.text, passage.sources) or (out and each.is_paraphrase(passage))
        )

    def _ledger(self) -> Ledger:
        """Only a strike of the lead itself removes a call for help."""
        whole = self.evidence.ledger
        entries = {
            key: list(statements if key.startswith("call:") else filter(self._stands, statements))
            for key, statements in whole.entries.items()
            if key not in self._cases
        }
        for each in self._corrections:
            entries[each.key] = sorted([*each.statements, *entries.get(each.key, ())], key=lambda s: s.passage.order)
        return Ledger(
            {key: statements for key, statements in entries.items() if statements},
            {passage: tie for passage, tie in whole.passages.items() if passage not in self.unquotable},
        )

    def allows(self, text: str, sources: tuple[str, ...], time: datetime | None) -> bool:
        """Whether a passage may be quoted, though the ledger may not hold it."""
        if self.ledger is self.evidence.ledger:
            return True
        (reading,) = self.scene.tagger.reader([text])
        return not self._is_out(Passage(text, sources, (time,) * len(sources), reading, (), "en", False, False))

    def summary(self, summary: Summary) -> Summary:
        def allowed(candidates: Iterable[Candidate]) -> list[Candidate]:
            return [each for each in candidates if self.allows(each.text, each.sources, each.time)]

        return replace(summary, candidates=allowed(summary.candidates), further=tuple(allowed(summary.further)))

    def settled(self, period: Period, known: Ledger, span: Span) -> Period:
        """The period with the lines that corrections give, and without word on all subjects that was struck for one."""
        counts: Sequence[Figure] = period.figures
        states: Sequence[Status] = period.statuses
        for key in dict.fromkeys(each.keys[0] for each in self._removing if isinstance(each, StateReach)):
            states = _spliced(states, key, self._status(key, known, span))
        present = (each for each in self._corrections if each.is_in(known))
        latest = {each.key: each for each in sorted(present, key=lambda each: each.statements[-1].passage.order)}
        for key, correction in latest.items():
            if correction.ruling.line.kind == "status":
                states = _spliced(states, key, correction.status(known, span))
            elif figure := correction.figure(known, span):
                counts = _spliced(counts, key, figure)
        return replace(period, figures=tuple(counts), statuses=tuple(states))

    def _status(self, key: str, known: Ledger, span: Span) -> Status | None:
        reaches = [each for each in self._removing if isinstance(each, StateReach) and each.keys[0] == key]
        wide = reaches[0].keys[1]
        on_all = [each for each in known.entries.get(wide, ()) if not any(r.is_in_spell(each) for r in reaches)]
        own = [each for each in known.entries.get(key, ()) if each.claim.speaker != REVIEWER]
        return next(iter(statuses(self.scene, Ledger({key: own, wide: on_all}, {}), span)), None) if own else None

    def challenged(self) -> dict[str, set[str]]:
        """By subject, the new posts that say again what is overruled: today's rumour can be tomorrow's toll."""
        again: dict[str, set[str]] = defaultdict(set)
        for reach in self._claims:
            for each in reach.statements:
                if reach.is_new(each) and reach.hits(each):
                    again[reach.line.subject].update(each.passage.sources)
        for passage in self.unquotable:
            if any(words.is_new(passage) and words.is_paraphrase(passage) for words in self.words):
                again[passage.reading.topic.capitalize()].update(passage.sources)
        return dict(sorted(again.items()))
