"""A claim together with who made it: which incident, fire and place it is about."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from crisisbrief.situation.evidence import UNDATED, Passage, Tie
from crisisbrief.situation.figures.claims import claims
from crisisbrief.situation.figures.measures import DEAD, OF_ONE_FIRE, Stated, in_acres
from crisisbrief.situation.incident import TITLE_FILLER, Incident
from crisisbrief.situation.scene import Scene

SAY = {Tie.NAMED: 1.0, Tie.LOCAL: 0.8, Tie.PLAIN: 0.4, Tie.STRANGE: 0.1, Tie.OTHER: 0.0}  # how much one voice counts
MISHAP = re.compile(r"(?i)[^.;]{0,25} (?:in|after) (?:[\w-]+ ){0,3}(?:accident|crash|collision|shooting|stabbing)")
DISEASE = re.compile(r"(?i)covid|coronavirus|pandemic|\bdisease")
DATED = re.compile(r"\b(?:[Ii]n|[Oo]n \w+\.? \d\d?,?) (1[89]\d\d|20\d\d)\b(?![,.]\d)")  # the text tells of that year
ATTACKER = re.compile(r"(?i)\b(?:suspects?|gunman|shooter|bombers?|attackers?)\b")
DISTRICT = re.compile("city|county|province|district|village|town|island")
COUNTY_SAYS = re.compile(r"([A-Z][a-z]+) (?:County|Co\.)(?:, [A-Z][a-z]+,)? (?:says|said|officials|[Ss]heriff)")
ATTRIBUTED = re.compile(
    r"(?i)official|authorit|confirm|police|sheriff|coroner|governor|mayor|minist|government|agency|according"
    r"|\b(?:says?|said|per|via|oficial|seg[uú]n)\b"
)
UPDATE = re.compile(
    r"(?i)toll|\b(?:now|update[ds]?|latest|rises?|risen|rose|climbs?|grow[ns]|grew|total|so far|breaking|sube|suman"
    r"|asciende|balance)\b"
)
ONE_SITE = re.compile(
    r"(?i)\b(?:shelters?|hospitals?|school|nursing home|camp(?:ground|s)|apartments?|street|church|collapsed?"
    r"|helicopter|boat|ship|raft|famil(?:y|ies)|patients|critical|stayed|slept|help(?:ing|ed)|buried|village|suburb)\b"
)


class Cues(NamedTuple):
    """What in one passage makes its claim more or less credible."""

    say: float
    on_hazard: float
    off_hazard: float
    attributed: float
    confirmed: float
    update: float
    bulletin: float  # it gives several figures
    one_site: float
    one_kind: float  # of people
    rough: float
    at_least: float


class Voice(NamedTuple):
    """One passage's claim."""

    stated: Stated
    passage: Passage
    tie: Tie
    part: bool  # it counts one place or one kind of people, perhaps not the whole
    fire: str  # under a loose title, the one fire whose area or containment it gives
    cues: Cues

    @property
    def first(self) -> datetime:
        return self.passage.first or UNDATED

    @property
    def moment(self) -> float:
        """`first`, in seconds."""
        return self.passage.first.timestamp() if self.passage.first else 0

    @property
    def size(self) -> float:
        """The value, with areas in acres."""
        return in_acres(self.stated.amount.value, self.stated.unit)


def _cues(stated: Stated, passage: Passage, tie: Tie, incident: Incident, bulletin: bool) -> Cues:
    sites = {site.lower() for site in ONE_SITE.findall(passage.text)} - set(incident.title.lower().split())
    return Cues(
        say=SAY[tie],
        on_hazard=passage.on_hazard,
        off_hazard=passage.off_hazard,
        attributed=bool(ATTRIBUTED.search(passage.text)),
        confirmed="confirm" in passage.text.lower(),
        update=bool(UPDATE.search(passage.text)),
        bulletin=bulletin,
        one_site=bool(sites) or stated.scope.islower(),  # "at one building"
        one_kind=stated.partial,
        rough=stated.amount.qualifier in ("about", "nearly", "up to"),
        at_least=stated.amount.qualifier == "at least",
    )


def _is_past(stated: Stated, passage: Passage, incident: Incident) -> bool:
    posted = passage.first
    if incident.year and any(int(year) < incident.year - 1 for year in DATED.findall(passage.text)):
        return True
    if stated.remembered or set(stated.years) - {incident.year, posted and posted.year}:
        return True
    return bool(posted and any((posted.month - month) % 12 > 1 for month in stated.months))


def _is_beside_the_point(stated: Stated, passage: Passage, incident: Incident) -> bool:
    """Whether the claim is of a fire in another disaster, of a mishap or a disease, or of the one attacker who died."""
    if stated.measure in OF_ONE_FIRE:
        return not (incident.hazard == "wildfire" or (incident.hazard == "general" and "fire" in passage.text.lower()))
    if incident.hazard not in ("accident", "general"):
        return bool(MISHAP.match(passage.text, stated.amount.end) or DISEASE.search(passage.text))
    return stated.measure is DEAD and stated.amount.value == 1 and bool(ATTACKER.search(passage.text))


def is_whole_area(place: str, passage: Passage, incident: Incident) -> bool:
    """Whether the place is the one that the incident is named for, in any spelling, and no part of it."""
    stems = [word[:-1] for word in incident.title.lower().split() if len(word) > 4 and not TITLE_FILLER.fullmatch(word)]
    squashed = place.lower().replace(" ", "")
    names = (word.replace(" ", "") for word in (*passage.own, *stems))
    return any(re.search(f"{re.escape(name)}.{{0,4}}$", squashed) for name in names) and not DISTRICT.search(squashed)


def fire_named(passage: Passage, incident: Incident) -> str:
    """Under a loose title, the one fire that the passage names."""
    named = [title for title, word in incident.fires if re.search(f"(?i){word} ?(?:wild)?fire", passage.text)]
    return named[0] if len(named) == 1 else ""


def voices(scene: Scene, passage: Passage) -> Iterator[Voice]:
    incident = scene.incident
    for stated in (found := scene.recall(claims, passage.text)):
        if stated.hedged or _is_beside_the_point(stated, passage, incident):
            continue
        if incident.hazard == "hurricane" and not stated.scope and (county := COUNTY_SAYS.search(passage.text)):
            stated = stated._replace(scope=f"{county[1]} County")  # a county counts only its own
        part = stated.partial or bool(stated.scope and not is_whole_area(stated.scope, passage, incident))
        fire = fire_named(passage, incident) if stated.measure in OF_ONE_FIRE else ""
        tie = Tie.OTHER if _is_past(stated, passage, incident) else passage.tie(stated.amount.start, incident)
        yield Voice(stated, passage, tie, part, fire, _cues(stated, passage, tie, incident, len(found) > 1))
