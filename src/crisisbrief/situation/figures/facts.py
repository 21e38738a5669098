"""Whether the figures leave a fact worth showing."""

import re

from crisisbrief.records import CASUALTIES, Fact, Figure
from crisisbrief.situation.figures.claims import claims
from crisisbrief.situation.figures.measures import Stated, in_acres
from crisisbrief.situation.figures.series import Counts
from crisisbrief.situation.hazards import regions
from crisisbrief.situation.scene import Scene
from crisisbrief.text import words
from crisisbrief.text.amounts import amounts

BESIDES_FIGURES = 6  # words beyond its figures that make a fact worth reading when the figures are already shown
DISTINCTIVE = 200  # a smaller number may well count something else
TOLLS = {
    "dead": re.compile(
        r"(?i)\b(?:death toll|deaths|casualties|fatalities"
        r"|(?:several|scores|dozens|hundreds|many) (?:dead|killed))\b"
    ),
    "injured": re.compile(r"(?i)\binjuries\b"),
}
ABOUT_FIGURES = re.compile(
    r"\d.*|.{1,3}|.*fires?|.*quake|(?:acre|contain|percent|dead|death|toll|kill|injur|miss|destroy|damag|structur|home|"
    r"burn|evacu|power|outage|customer|people|least|more|than|over|updat|break|offici|report|confirm|accord|after|"
    r"have|been|were|with|that|rise|said|says|now).*"
)


def _is_region(place: str) -> bool:
    """Whether it is a country or a state, whose count reads as the whole."""
    return place.lower().replace(".", "") in regions() | {"us", "usa", "united states"}


def _agrees(stated: Stated, counts: Counts) -> bool | None:
    """Whether a claim is the headline figure. None if nothing else speaks of the same thing."""
    same = [figure for figure in counts.figures if figure.label.split(" (")[0] == stated.measure.label]
    sizes = [in_acres(figure.value, figure.unit) for figure in same]
    size = in_acres(stated.amount.value, stated.unit)
    if any(abs(size - shown) <= shown / 200 for shown in sizes):
        return True
    if (stated.measure, size) in counts.doubted:
        return False
    listed = any(claim.value == stated.amount.value for figure in same for claim in figure.history)
    local = stated.partial or (stated.scope and not listed and not _is_region(stated.scope))
    return None if not same or (local and size < max(sizes)) else False


def _is_old_toll(fact: Fact, figure: Figure) -> bool:
    """Whether the fact speaks of this toll, in whatever words, from before the headline's and without its value."""
    earlier = figure.time and fact.time and fact.time < figure.time
    gives_it = any(amount.value == figure.value for amount in amounts(fact.text))
    return bool(earlier and TOLLS[figure.kind].search(fact.text) and not gives_it)


def _has_old_number(fact: Fact, counts: Counts) -> bool:
    """Whether the fact holds a large number that a figure has moved on from, in any words or language."""
    old = {claim.value for figure in counts.figures for claim in figure.history[:-1]}
    old -= {figure.value for figure in counts.figures}
    return any(amount.value in old and amount.value > DISTINCTIVE for amount in amounts(fact.text))


def figures_tell(scene: Scene, fact: Fact, counts: Counts) -> bool:
    """Whether the fact gives a stale or doubted figure, or little besides the current ones."""
    given = (s for s in scene.recall(claims, fact.text) if s.measure.kind in CASUALTIES or not s.hedged)
    verdicts = [_agrees(stated, counts) for stated in given]
    if False in verdicts or _has_old_number(fact, counts):
        return True
    if any(_is_old_toll(fact, figure) for figure in counts.figures if figure.kind in TOLLS):
        return True
    told = set(words(" ".join([scene.incident.title, *(figure.text for figure in counts.figures)])))
    besides = {word for word in words(fact.text) if word not in told and not ABOUT_FIGURES.fullmatch(word)}
    return bool(verdicts) and all(verdicts) and len(besides - scene.incident.local) < BESIDES_FIGURES
