"""Where people read each fact, so that they read each thing once and nothing stale."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from crisisbrief.records import Entry, Fact, Period
from crisisbrief.situation.figures.facts import figures_tell
from crisisbrief.situation.figures.series import Counts
from crisisbrief.situation.scene import Scene
from crisisbrief.situation.statuses.subjects import agreement
from crisisbrief.text import numbers, words

NEW = 5  # facts in "what is new"
SAME_MEANING = 0.82  # cosine of two facts' vectors
SAME_WORDS = 0.8  # share of a fact's words that another line holds
# Two sentences that differ in one of these differ in meaning, however close their vectors.
STATE = re.compile(r"\b(?:order|warning|mandatory|voluntary|lift|reopen|open|clos|full|restor|cancel|found|no\b|not\b)")


def _other_lines(period: Period) -> Iterator[Entry]:
    """The lines of every section but the facts."""
    yield from (*period.leads, *period.figures, *period.statuses)
    yield from (report for group in period.groups for report in group.reports)
    yield from (entry for language in period.languages for entry in language.shown)


def shown_entries(period: Period) -> Iterator[Entry]:
    """The lines that people read."""
    yield from _other_lines(period)
    yield from period.shown_facts()


def _state(text: str) -> frozenset[str]:
    """What must be the same for one line to stand for another."""
    return frozenset(numbers(text) | set(STATE.findall(text.lower())))


class Lines:
    """Lines that a reader has seen."""

    def __init__(self, texts: Sequence[str] = ()) -> None:
        self.seen = [(set(words(text)), _state(text)) for text in texts]

    def add(self, text: str) -> None:
        self.seen.append((set(words(text)), _state(text)))

    def hold(self, text: str) -> bool:
        said, state = set(words(text)), _state(text)
        return any(state <= told and len(said & line) >= SAME_WORDS * len(said) for line, told in self.seen)


def _statuses_tell(scene: Scene, fact: Fact, period: Period) -> bool:
    """Whether the fact gives a status that no longer holds, or only statuses that are listed."""
    verdicts = agreement(scene, fact.text, period.statuses)
    return False in verdicts or (bool(verdicts) and all(verdicts))


def _is_lead(fact: Fact, period: Period) -> bool:
    """Whether a lead cites the same post for the same thing; an article has many sentences."""
    said = {word for word in words(fact.text) if len(word) > 3}
    cited = (lead for lead in period.leads if set(fact.sources[:1]) <= set(lead.sources))
    return any(len(said & set(words(lead.text))) >= 3 for lead in cited)


def _unsaid(scene: Scene, facts: list[Fact], told: list[str]) -> list[Fact]:
    """Without the facts that say what one of an earlier period said, with no other number or status."""
    if not (facts and told):
        return facts
    close = scene.embed([fact.text for fact in facts]) @ scene.embed(told).T >= SAME_MEANING
    return [
        fact
        for fact, row in zip(facts, close, strict=True)
        if not any(_state(fact.text) <= _state(told[at]) for at in np.flatnonzero(row))
    ]


def _untold(scene: Scene, period: Period, counts: Counts, earlier: Lines) -> Iterator[Fact]:
    """The period's facts that are of this incident, and that no other line tells or overrules."""
    facts, here = period.shown_facts(), Lines([entry.text for entry in _other_lines(period)])
    astray = scene.incident.astray(pl.Series([fact.text for fact in facts], dtype=pl.String))
    for fact, is_astray in zip(facts, astray, strict=True):
        if is_astray or here.hold(fact.text) or earlier.hold(fact.text) or _is_lead(fact, period):
            continue
        if not (figures_tell(scene, fact, counts) or _statuses_tell(scene, fact, period)):
            here.add(fact.text)
            yield fact


def sections(scene: Scene, periods: Sequence[Period], counted: Sequence[Counts]) -> Iterator[dict[Fact, str]]:
    """For each period, the section of each fact that people read."""
    told: list[str] = []
    earlier = Lines()
    for period, counts in zip(periods, counted, strict=True):
        kept = _unsaid(scene, list(_untold(scene, period, counts, earlier)), told)[: len(period.facts)]
        # A repost of an earlier period's post is not news, though no report told it then.
        fresh = [fact for fact in kept if not (fact.time and period.start and fact.time < period.start)]
        yield dict.fromkeys(kept, "lifelines") | dict.fromkeys(fresh[:NEW], "new")
        told += [fact.text for fact in kept]
        for entry in (*kept, *(entry for entry in _other_lines(period) if not entry.carried)):
            earlier.add(entry.text)
