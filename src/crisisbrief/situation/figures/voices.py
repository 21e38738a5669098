"""A claim together with who made it: which incident, fire and place it is about."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from crisisbrief.situation.evidence import UNDATED, Passage, Tie
from crisisbrief.situation.figures.claims import claims
from crisisbrief.situation.figures.measures import ACRES, DEAD, OF_ONE_FIRE, Stated
from crisisbrief.situation.hazards import ANY_DISASTER
from crisisbrief.situation.incident import Incident
from crisisbrief.situation.names import NOT_NAMES
from crisisbrief.situation.scene import Scene

MISHAP = re.compile(r"(?i)[^.;]{0,25} (?:in|after) (?:[\w-]+ ){0,3}(?:accident|crash|collision|shooting|stabbing)")
DISEASE = re.compile(r"(?i)covid|coronavirus|pandemic|\bdisease")
ATTACKER = re.compile(r"(?i)\b(?:suspects?|gunman|shooter|bombers?|attackers?)\b")
DISTRICT = re.compile(r"\b(?:city|county|province|district|village|town|island)\b")
COUNTY_SAYS = re.compile(r"([A-Z][a-z]+) (?:County|Co\.)(?:, [A-Z][a-z]+,)? (?:says|said|officials|[Ss]heriff)")
ANNOUNCED = re.compile(
    r"(?i)toll|official|authorit|confirm|police|sheriff|coroner|governor|mayor|minist|government|agency|according"
    r"|\b(?:says?|said|per|now|update[ds]?|latest|rises?|rose|total|oficial|sube|suman|asciende|balance)\b"
)
BREAK = re.compile(
    r"[;!|]|(?<=[a-z]{3})\. | as | while |, with | who | when | including |\d"
)  # a place beyond one belongs to other words
IN = r"\b(?:in|for|across|en) (?:the |parts of |(?:the )?(?:village|town|city|island) of )?#?"


class Voice(NamedTuple):
    """One passage's claim."""

    stated: Stated
    passage: Passage
    tie: Tie
    part: bool  # it counts one place or one kind of people, perhaps not the whole
    fire: str  # under a loose title, the one fire whose area or containment it gives

    @property
    def first(self) -> datetime:
        return self.passage.first or UNDATED

    @property
    def size(self) -> float:
        """The value, with areas in acres."""
        return self.stated.amount.value * ACRES.get(self.stated.unit, 1)

    @property
    def one_site(self) -> bool:
        """Whether it is "at one building", "in a nursing home" or the like."""
        return self.part and self.stated.scope.islower() and self.stated.scope[0].isalpha()

    @property
    def announced(self) -> bool:
        """Whether it reads as a report of the latest count, not as a passing remark."""
        return bool(ANNOUNCED.search(self.passage.text))


def _is_past(stated: Stated, passage: Passage, incident: Incident) -> bool:
    posted = passage.first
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


def _is_whole_area(place: str, passage: Passage) -> bool:
    return any(word.replace(" ", "") in place.lower().replace(" ", "") for word in passage.own) and not DISTRICT.search(
        place.lower()
    )


def voices(scene: Scene, passage: Passage) -> Iterator[Voice]:
    incident = scene.incident
    for stated in scene.recall(claims, passage.text):
        if _is_beside_the_point(stated, passage, incident):
            continue
        if incident.hazard == "hurricane" and not stated.scope and (county := COUNTY_SAYS.search(passage.text)):
            stated = stated._replace(scope=f"{county[1]} County")  # a county counts only its own
        part = stated.partial or bool(stated.scope and not _is_whole_area(stated.scope, passage))
        fires = incident.fires if stated.measure in OF_ONE_FIRE else ()
        named = [title for title, word in fires if re.search(f"(?i){word} ?(?:wild)?fire", passage.text)]
        tie = Tie.OTHER if _is_past(stated, passage, incident) else passage.tie(stated.amount.start, incident)
        yield Voice(stated, passage, tie, part, named[0] if len(named) == 1 else "")


def place_of(scene: Scene, voice: Voice) -> str:
    """The town, county or country that the sentence puts the count in, unless that is the incident's whole area."""
    if voice.stated.measure in OF_ONE_FIRE:
        return ""
    text, amount = voice.passage.text, voice.stated.amount
    before, after = BREAK.split(text[: amount.start])[-1], BREAK.split(text[amount.end :])[0]
    if opening := re.fullmatch(r"\W*In ([^,]+), ", before):
        before = f"in {opening[1]}"
    elif voice.stated.measure is DEAD:
        before = ""  # "the quake in Ashby has killed 9" gives the whole toll
    direct = f"in {voice.stated.scope}" if voice.part else ""
    for words in (direct, after, before):
        for place in scene.atlas.places(words) if re.search(f"{IN}[A-Z]", words) else ():
            inside = re.search(rf"{IN}{re.escape(place.name)}(?!\w| ?(?i:(?:earth)?(?:{ANY_DISASTER})))", words)
            if (
                inside
                and place.name.lower().rstrip("s") not in NOT_NAMES
                and not _is_whole_area(place.name, voice.passage)
            ):
                return place.name
    return ""
