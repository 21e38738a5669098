"""The questions that no post of a period answered, and nothing in the ledger."""

from collections.abc import Sequence

import numpy as np
from Stemmer import Stemmer

from crisisbrief.claims.linking import Passage
from crisisbrief.records import Gap, Period, Query, Span
from crisisbrief.situation.ledger import Ledger
from crisisbrief.situation.scene import Scene, is_carried
from crisisbrief.text import words

CLOSE, VERY_CLOSE = 0.3, 0.6  # cosines from which a report answers a question: with one of its words, and without
# For our own questions: the figures or statuses, and the reader's topics, that answer them.
ANSWERED_BY = {
    "dead": "dead",
    "injured": "injured",
    "missing": "missing",
    "rescue": "lead stranded rescued",
    "evacuation-orders": "evacuation",
    "evacuees": "evacuated sheltered",
    "shelters": "shelter sheltered",
    "at-risk": "group",
    "damage": "structures damage",
    "roads": "road",
    "power": "outages",
    "communications": "phones",
    "water": "water",
    "supplies": "need",
    "health": "health cases",
    "hazmat": "hazmat",
    "closures": "schools",
    "declarations": "declaration",
    "responders": "rescue",
    "warnings": "warning",
    "weather": "warning",
    "help": "aid",
    "recovery": "funding",
    "incident": "cause",
    "fire-size": "area",
    "containment": "containment",
}
COUNTED = ("dead", "injured", "evacuees", "fire-size", "containment")  # only a count answers these


def _stems(text: str) -> set[str]:
    return {stem for stem in Stemmer("english", 0).stemWords(words(text)) if len(stem) > 3}


def _held(period: Period, reports: Sequence[Passage]) -> set[str]:
    held = {each.kind for each in (*period.figures, *period.feared)} | {status.kind for status in period.statuses}
    held |= {"lead"} if period.leads else set()
    held |= {"group"} if any(group.reports for group in period.groups) else set()
    return held | {each.reading.topic for each in reports}


def gaps(scene: Scene, ledger: Ledger, period: Period, span: Span) -> tuple[Gap, ...]:
    """For a period whose other sections are filled."""
    ours = (each for each, tie in ledger.passages.items() if tie >= 0.3 and not is_carried(each.time, span))
    reports = [each for each in ours if each.reading.useful >= 0.5]
    held, embed = _held(period, reports), scene.tagger.reader.embed
    closeness = embed([query.text for query in scene.queries]) @ embed([each.text for each in reports]).T

    def is_answered(query: Query, cosines: np.ndarray) -> bool:
        name = query.id if query.label else ""  # only our own questions have a label
        if held.intersection(ANSWERED_BY.get(name, "").split()) or name in COUNTED:
            return not held.isdisjoint(ANSWERED_BY[name].split())
        asked = _stems(query.terms or query.text)
        return any(
            cosines[at] >= VERY_CLOSE or asked & _stems(reports[at].text) for at in np.flatnonzero(cosines >= CLOSE)
        )

    pairs = zip(scene.queries, closeness, strict=True)
    return tuple(Gap(text=query.text, query=query.id) for query, cosines in pairs if not is_answered(query, cosines))
