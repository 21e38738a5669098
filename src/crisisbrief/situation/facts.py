"""Where people read each fact, so that they read each thing once and nothing stale."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from crisisbrief.claims.hazards import WEATHER
from crisisbrief.claims.reader import Claim, Reading
from crisisbrief.claims.subjects import name_of, same_subject
from crisisbrief.records import Fact, Period
from crisisbrief.situation.figures import MEASURES
from crisisbrief.situation.scene import Scene
from crisisbrief.situation.statuses import KINDS, STATUSES, bears_out
from crisisbrief.tables import SAME_MEANING
from crisisbrief.tagging.places.names import key
from crisisbrief.text import numbers

NEW = 5  # facts in "what is new"
LIFELINES = {
    topic: lifeline
    for lifeline, topics in {
        "Safety and Security": "damage declaration evacuation schools security rescue",
        "Food, Hydration, Shelter": "shelter need",
        "Health and Medical": "toll health",
        "Energy": "power",
        "Communications": "phones",
        "Transportation": "transport",
        "Hazardous Materials": "hazmat",
        "Water Systems": "water",
        "Weather": "warning",
    }.items()
    for topic in topics.split()
}


def agreement(claim: Claim, period: Period) -> bool | None:
    """Whether the period's figures or statuses bear out a claim. None if they say nothing of its subject."""
    if claim.kind in MEASURES:
        if claim.quantity is None or claim.stance == "denied" or claim.scope in ("part", "more"):
            return None
        kind, label, _ = MEASURES[claim.kind]
        parts = (each for each in period.parts if key(each.scope or "") == key(claim.place))
        shown = [
            each.value
            for each in (*period.figures, *parts)
            if each.kind == kind and (kind != "structures" or each.label == label)
        ]
        return (claim.stance == "asserted" and claim.quantity.value in shown) if shown else None
    if claim.kind not in STATUSES or claim.stance != "asserted":
        return None
    family = claim.kind.partition(".")[0]
    name = name_of(family, claim.span)
    alike = (
        each
        for each in period.statuses
        if each.kind == KINDS[family] and each.subject[:2].lower() == claim.span[:2].lower()
    )
    return next(
        (bears_out(each.status, claim) for each in alike if same_subject(name_of(family, each.subject), name)), None
    )


def _is_told(reading: Reading, period: Period) -> bool:
    """Whether the report has replaced what it claims, or shows it as a figure or a status."""
    verdicts = [agreement(claim, period) for claim in reading.claims]
    return False in verdicts or (bool(verdicts) and all(verdicts))


def _gist(text: str, reading: Reading) -> frozenset[str]:
    """What must be the same for one line to stand for another."""
    return frozenset(numbers(text) | {claim.kind for claim in reading.claims})


def place_facts(scene: Scene, periods: Iterable[Period], passages: Mapping[str, str]) -> list[Period]:
    """With each fact's section, lifeline, groups and places. `passages` has what each fact's text quotes."""
    readings = dict(zip(passages, scene.tagger.reader(list(passages.values())), strict=True))
    groups = dict(zip(passages, scene.tagger.tag(list(passages.values())), strict=True))
    vectors: list[np.ndarray] = []
    gists: list[frozenset[str]] = []

    def is_new(fact: Fact) -> bool:
        reading = readings[fact.text]
        gist = _gist(fact.text, reading)
        close = np.flatnonzero(np.array(vectors) @ reading.vector >= SAME_MEANING) if vectors else ()
        if any(gist <= gists[at] for at in close):
            return False
        vectors.append(reading.vector)
        gists.append(gist)
        return True

    def described(facts: Sequence[Fact], sections: Mapping[Fact, str]) -> Iterable[Fact]:
        for fact in facts:
            topic = readings[fact.text].topic
            weather = "Weather" if topic == "cause" and scene.incident.hazard in WEATHER else None
            yield replace(
                fact,
                key=f"fact:{fact.sources[0]}" if fact.sources else "",
                section=sections.get(fact),
                lifeline=LIFELINES.get(topic, weather),
                groups=groups[fact.text],
                places=scene.atlas.places(fact.text) if fact in sections else (),
            )

    placed = []
    for period in periods:
        quoted = {entry.text for entry in (*period.leads, *(line for group in period.groups for line in group.reports))}
        quoted |= {entry.text for language in period.languages for entry in language.shown}
        untold = (
            fact
            for fact in period.shown_facts()
            if fact.text not in quoted
            and readings[fact.text].flags["call"] < 0.5
            and not _is_told(readings[fact.text], period)
        )
        kept = list(filter(is_new, untold))[: len(period.facts)]
        # A repost of an earlier period's post is not news, though no report told it then.
        fresh = [fact for fact in kept if not (fact.time and period.start and fact.time < period.start)]
        sections = dict.fromkeys(kept, "lifelines") | dict.fromkeys(fresh[:NEW], "new")
        further = [fact for fact in period.further if fact in sections]
        placed.append(
            replace(period, facts=tuple(described(period.facts, sections)), further=tuple(described(further, sections)))
        )
    return placed
