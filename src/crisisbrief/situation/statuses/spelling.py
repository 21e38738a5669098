"""Which spellings mean one subject: "Hwy 76" and "SR-76", "Fallbrook HS" and "Fallbrook High School"."""

import re
from typing import NamedTuple

from crisisbrief.situation.statuses.notice import Kind
from crisisbrief.tagging.places.names import BEARINGS, word_set

SHORT = {
    "hs": "high", "elem": "elementary", "centre": "center", "ctr": "center", "rec": "recreation", "mt": "mount",
    "ft": "fort", "n": "north", "s": "south", "e": "east", "w": "west", "rd": "road", "st": "street", "ave": "avenue",
    "blvd": "boulevard", "dr": "drive", "ln": "lane", "pkwy": "parkway", "hwy": "highway", "fwy": "freeway",
    "fairground": "fairgrounds", "co": "county", "drawbridge": "bridge",
}  # fmt: skip
UNSAID = word_set("the of and community area")
OF_AN_AREA = word_set("canyon island estates street")  # often left off; the last is what "St." is read as
STREETS = word_set("road street avenue boulevard drive lane parkway highway freeway route state interstate i sr us")
# One town's high school and its church are two shelters, but its park and its recreation centre are one.
SORTS = {sort: sort for sort in "high middle elementary church casino fairgrounds library college university".split()}
SORTS |= dict.fromkeys("center park complex hall arena gym gymnasium".split(), "center")
OF_ANY_VENUE = word_set(
    "school shelter recreation senior civic evacuation animal small large storm homeless primary secondary local new"
)
SHORTEST = 4  # letters in a word that may stand for a longer one, as "Meck" for "Mecklenburg"


class Key(NamedTuple):
    words: tuple[str, ...] = ()  # those that set it apart
    sort: str = ""  # of a venue; one without fits any
    limits: frozenset[str] = frozenset()  # of an area that has boundaries for a name: "north mill"
    cut: bool = False  # it has more boundaries than the post shows


def plain_words(name: str) -> list[str]:
    """In lower case and in full."""
    spelt = re.sub(r"['’]", "", name.lower()).removeprefix("parts of ")
    return [SHORT.get(word, word) for word in re.findall(r"[^\W\d]+|\d+", spelt)]


def subject_key(kind: Kind, subject: str) -> Key:
    words = plain_words(subject)
    if kind == "shelter":
        sort = min((SORTS[word] for word in words if word in SORTS), key=lambda sort: sort == "center", default="")
        return Key(tuple(word for word in words if word not in {*SORTS, *OF_ANY_VENUE, *UNSAID}), sort)
    if kind == "road" and (number := re.search(r"\d+[AE]?$|^\d+(?= )", subject)):
        return Key((f"old{number[0]}" if words[0] == "old" else number[0],))
    if len(limits := re.split(r"\b(north|south|east|west) of\b", " ".join(words))) > 1:
        sides = zip(limits[1::2], (re.split(" (?:to|from|between) ", road)[0] for road in limits[2::2]), strict=True)
        found = (f"{side} {word}" for side, road in sides for word in set(road.split()) - STREETS - UNSAID)
        return Key(limits=frozenset(found), cut=subject.endswith("…"))
    unsaid = UNSAID | OF_AN_AREA if kind == "evacuation" else UNSAID | {"new"}
    return Key(("".join(word.removesuffix("s") for word in words if word not in unsaid),))


def _as_heard(word: str) -> str:
    return re.sub(r"\B[aeiou]\B", "_", word).removesuffix("s")


def _same_venue(few: tuple[str, ...], many: tuple[str, ...]) -> bool:
    """Whether one name is the other with words misspelt, shortened or left out after the first."""

    def fits(word: str, other: str) -> bool:
        short, long = sorted((word, other), key=len)
        return _as_heard(word) == _as_heard(other) or (
            len(short) >= SHORTEST and long.startswith(short) and len(few) > 1
        )

    if "".join(few) == "".join(many):
        return True
    alike = bool(few) and fits(few[0], many[0]) and all(any(fits(word, other) for other in many) for word in few)
    return alike and BEARINGS.intersection(few) == BEARINGS.intersection(many)


def same_subject(key: Key, other: Key) -> bool:
    if key.limits or other.limits:
        few, many = sorted((key, other), key=lambda each: len(each.limits))
        shared = len(few.limits & many.limits)
        return (
            few.limits == many.limits
            or (few.cut and few.limits <= many.limits)
            or shared >= max(4, 0.8 * len(few.limits))
        )
    if not (key.sort or other.sort):
        return key.words == other.words
    sorts_fit = key.sort == other.sort or not (key.sort and other.sort)
    return sorts_fit and _same_venue(*sorted((key.words, other.words), key=len))
