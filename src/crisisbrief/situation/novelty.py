"""Where people read each fact, so that they read each thing once and nothing stale."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from crisisbrief.records import Entry, Fact, Period
from crisisbrief.situation.figures.claims import claims
from crisisbrief.situation.figures.measures import ACRES, Stated
from crisisbrief.situation.hazards import regions
from crisisbrief.situation.scene import Scene
from crisisbrief.situation.statuses.subjects import notices, same_subject, subject_key
from crisisbrief.text import numbers, words

NEW = 5  # facts in "what is new"
SAME_MEANING = 0.82  # cosine of two facts' vectors
SAME_WORDS = 0.8  # share of a fact's words that another line holds
BESIDES_FIGURES = 7  # words beyond its figures that make a fact worth reading when the figures are already shown
# Two sentences that differ in one of these differ in meaning, however close their vectors.
STATE = re.compile(r"\b(?:order|warning|mandatory|voluntary|lift|reopen|open|clos|full|restor|cancel|found|no\b|not\b)")
TOLLS = {
    "dead": re.compile(r"(?i)\b(?:death toll|deaths|casualties|fatalities)\b"),
    "injured": re.compile(r"(?i)\binjuries\b"),
}
ABOUT_FIGURES = re.compile(
    r"\d.*|.{1,3}|.*fires?|.*quake|(?:acre|contain|percent|dead|death|toll|kill|injur|miss|destroy|damag|structur|home|"
    r"burn|evacu|power|outage|customer|people|least|more|than|over|updat|break|offici|report|confirm|accord|after|"
    r"have|been|were|with|that|rise|said|says|now).*"
)


def _sections(period: Period) -> Iterator[Entry]:
    """The lines of every section but the facts."""
    yield from (*period.leads, *period.figures, *period.statuses)
    yield from (report for group in period.groups for report in group.reports)
    yield from (entry for language in period.languages for entry in language.shown)


def shown_entries(period: Period) -> Iterator[Entry]:
    """The lines that people read."""
    yield from _sections(period)
    yield from (fact for fact in period.facts if fact.section)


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


def _is_region(place: str) -> bool:
    """Whether it is a country or a state, whose count reads as the whole."""
    return place.lower().replace(".", "") in regions() | {"us", "usa", "united states"}


def _agrees(stated: Stated, period: Period) -> bool | None:
    """Whether a claim is the headline figure. None if no figure speaks of the same thing."""
    same = [figure for figure in period.figures if figure.label.split(" (")[0] == stated.measure.label]
    sizes = [figure.value * ACRES.get(figure.unit, 1) for figure in same]
    size = stated.amount.value * ACRES.get(stated.unit, 1)
    if any(abs(size - shown) <= shown / 200 for shown in sizes):
        return True
    listed = any(claim.value == stated.amount.value for figure in same for claim in figure.history)
    local = stated.partial or (stated.scope and not listed and not _is_region(stated.scope))
    return None if not same or (local and size < max(sizes)) else False


def _is_old_toll(fact: Fact, period: Period) -> bool:
    """Whether the fact speaks of a toll, in whatever words, from before the headline's and without its value."""
    later = (figure for figure in period.figures if figure.time and fact.time and fact.time < figure.time)
    return any(
        TOLLS[figure.kind].search(fact.text) and f"{figure.value:.0f}" not in numbers(fact.text)
        for figure in later
        if figure.kind in TOLLS
    )


def _figures_tell(scene: Scene, fact: Fact, period: Period) -> bool:
    """Whether the fact gives a stale or doubted figure, or little besides the current ones."""
    verdicts = [_agrees(stated, period) for stated in scene.recall(claims, fact.text)]
    told = set(words(" ".join([scene.incident.title, *(figure.text for figure in period.figures)])))
    besides = {word for word in words(fact.text) if word not in told and not ABOUT_FIGURES.fullmatch(word)}
    stale = False in verdicts or _is_old_toll(fact, period)
    return stale or (bool(verdicts) and all(verdicts) and len(besides) < BESIDES_FIGURES)


def _statuses_tell(scene: Scene, fact: Fact, period: Period) -> bool:
    """Whether the fact gives a status that no longer holds, or only statuses that are listed."""
    verdicts = []
    for notice in scene.recall(notices, fact.text):
        key = subject_key(notice.kind, notice.subject)
        same_kind = (status for status in period.statuses if status.kind == notice.kind)
        listed = next((s for s in same_kind if same_subject(key, subject_key(s.kind, s.subject))), None)
        verdicts.append(listed and listed.status == notice.status)
    return False in verdicts or (bool(verdicts) and all(verdicts))


def _is_lead(fact: Fact, period: Period) -> bool:
    """Whether a lead cites the same post for the same thing; an article has many sentences."""
    said = {word for word in words(fact.text) if len(word) > 3}
    cited = (lead for lead in period.leads if set(fact.sources[:1]) <= set(lead.sources))
    return any(len(said & set(words(lead.text))) >= 3 for lead in cited)


def _told_before(scene: Scene, texts: list[str], told: list[str]) -> list[bool]:
    """Whether each text says what one of an earlier period said, with no other number or status."""
    if not (texts and told):
        return [False] * len(texts)
    close = scene.embed(texts) @ scene.embed(told).T >= SAME_MEANING
    return [
        any(_state(text) <= _state(told[at]) for at in np.flatnonzero(row))
        for text, row in zip(texts, close, strict=True)
    ]


def sections(scene: Scene, periods: Sequence[Period], foreign: set[str]) -> list[list[str | None]]:
    """The `section` of each fact of each period. Facts whose text is `foreign` get none."""
    told: list[str] = []
    earlier = Lines()
    result = []
    for period in periods:
        beside = [entry.text for entry in _sections(period)]
        here = Lines(beside)
        kept: dict[int, Fact] = {}
        for at, fact in enumerate(period.facts):
            repeated = here.hold(fact.text) or earlier.hold(fact.text) or _is_lead(fact, period)
            if not fact.section or fact.text in foreign or repeated:
                continue
            if not (_figures_tell(scene, fact, period) or _statuses_tell(scene, fact, period)):
                kept[at] = fact
                here.add(fact.text)
        old = _told_before(scene, [fact.text for fact in kept.values()], told)
        kept = {at: fact for (at, fact), is_old in zip(kept.items(), old, strict=True) if not is_old}
        # A repost of an earlier period's post is not news, though no report told it then.
        fresh = [at for at, fact in kept.items() if not (fact.time and period.start and fact.time < period.start)]
        result.append(
            ["new" if at in fresh[:NEW] else "lifelines" if at in kept else None for at in range(len(period.facts))]
        )
        told += [fact.text for fact in kept.values()]
        for text in (*(fact.text for fact in kept.values()), *(e.text for e in _sections(period) if not e.carried)):
            earlier.add(text)
    return result
