"""A corrected figure or status is a reviewer's statement. It outweighs all that they had seen, but not later word."""

import dataclasses
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import polars as pl
from msgspec.structs import replace

from crisisbrief.claims.linking import Passage, Statement
from crisisbrief.claims.quantities import Quantity, quantity
from crisisbrief.claims.reader import Claim
from crisisbrief.records import Claim as Stated
from crisisbrief.records import Figure, Span, Status
from crisisbrief.records.lines import Line, Ruling
from crisisbrief.situation.figures import figures
from crisisbrief.situation.ledger import Ledger
from crisisbrief.situation.review.reach import Reach
from crisisbrief.situation.scene import Scene
from crisisbrief.situation.statuses import STATUSES, statuses
from crisisbrief.text.amounts import NUMBER, amounts

REVIEWER = "A reviewer"
CONTEXT = ("count:area", "count:evacuated")  # these decide whose containment counts, and whether shelters get a line
S = TypeVar("S", bound=Stated)


def quantity_of(line: Line, value: str) -> Quantity | None:
    """A typed figure, read as a post's would be. Of a range, its lower end."""
    number = NUMBER.search(value)
    return number and quantity(line.topic.partition(":")[2], value, *number.span())


def states_of(line: Line) -> dict[str, str]:
    """The state that each word for a status means, the worst first."""
    family = f"{line.topic.partition(':')[0]}."
    states = [state for state in STATUSES if state.startswith(family)]
    return {word: state for state in states for word in (STATUSES[state], state.removeprefix(family))}


def restated(entry: S, ruling: Ruling) -> S:
    value = next(amounts(ruling.value)).value
    key = f"{ruling.line.topic}={value:.0f}"
    return replace(entry, key=key, value=value, display=ruling.value, speaker=REVIEWER, mark="corrected")


class Correction:
    def __init__(self, scene: Scene, reach: Reach) -> None:
        self.scene, self.reach, self.ruling, self.key = scene, reach, reach.ruling, reach.keys[0]
        line, value = reach.line, reach.ruling.value
        self._state = states_of(line).get(value.lower().removeprefix("partly "))
        if line.kind == "status":
            kind, scope = self._state or [*states_of(line).values()][-1], value.lower().startswith("partly ")
            self._claim = Claim(kind, line.subject, 0, "asserted", "part" if scope else "whole", 1, speaker=REVIEWER)
        else:
            count = quantity_of(line, value) or Quantity(next(amounts(value)).value, getattr(line.entry, "unit", ""))
            self._claim = Claim(self.key.partition(":")[2], value, 0, "asserted", "whole", 1, count, speaker=REVIEWER)
        # It stands in for the line's posts: from the first of them, and as of the line's time. It goes if they all do.
        posts = scene.posts.filter(pl.col("id").is_in(line.entry.sources))
        times = dict(posts.select("id", "time").iter_rows())
        cited = [id for id in line.entry.sources if id in times]
        last = [id for id in cited if times[id] == line.entry.time and line.kind == "status"]
        (reading,) = scene.tagger.reader([self.ruling.text])
        reading = dataclasses.replace(reading, grades=np.eye(4)[3], claims=())
        self.statements = [
            Statement(
                self._claim,
                Passage(self.ruling.text, tuple(ids), tuple(map(times.get, ids)), reading, (), "en", False, False),
                1,
            )
            for ids in (cited, last)
            if ids
        ]

    def is_in(self, known: Ledger) -> bool:
        return any(each.claim is self._claim for each in known.entries.get(self.key, ()))

    def _entries(self, known: Ledger, *, own: bool = True) -> dict[str, Sequence[Statement]]:
        """Its own statements and the later word."""

        def counts(each: Statement) -> bool:
            return own and each.claim is self._claim if each.claim.speaker == REVIEWER else self.reach.is_later(each)

        entries = {key: list(filter(counts, known.entries.get(key, ()))) for key in self.reach.keys}
        return {key: statements for key, statements in entries.items() if statements}

    def figure(self, known: Ledger, span: Span) -> Figure | None:
        context = {key: known.entries[key] for key in CONTEXT if key in known.entries}
        headlines = figures(self.scene, Ledger(context | self._entries(known), {}), span).headlines
        figure = next((each for each in headlines if each.key.startswith(f"{self.key}=")), None)
        if figure is None:
            return None
        history = tuple(restated(each, self.ruling) if each.speaker == REVIEWER else each for each in figure.history)
        if self._claim.quantity and figure.value != self._claim.quantity.value:
            return replace(figure, history=history, mark="overrode" if len(history) <= 2 else None)
        scope = getattr(self.ruling.line.entry, "scope", "")
        return replace(restated(figure, self.ruling), text=self.ruling.text, scope=scope, history=history)

    def status(self, known: Ledger, span: Span) -> Status | None:
        """A word that is no known state cannot be weighed against later word, so any such word replaces it."""

        def worded(status: Status) -> Status:
            own = status.speaker == REVIEWER
            return replace(status, status=self.ruling.value, text=self.ruling.text, mark="corrected") if own else status

        later = () if self._state else statuses(self.scene, Ledger(self._entries(known, own=False), {}), span)
        if later:
            return replace(later[0], mark=None if later[0].others else "overrode")
        for status in statuses(self.scene, Ledger(self._entries(known), {}), span):
            others = tuple(map(worded, status.others))
            overrode = not status.conflicting and len(others) == 1
            return worded(replace(status, others=others, mark="overrode" if overrode else None))
        return None
