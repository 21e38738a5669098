"""Which spellings mean one subject: "Hwy 76" and "SR-76", "Fallbrook HS" and "Fallbrook High School"."""

import re
import unicodedata
from typing import NamedTuple

from crisisbrief.tagging.places.names import BEARINGS, word_set

SHORT = {
    "hs": "high", "elem": "elementary", "centre": "center", "ctr": "center", "rec": "recreation", "mt": "mount",
    "ft": "fort", "n": "north", "s": "south", "e": "east", "w": "west", "rd": "road", "st": "street", "ave": "avenue",
    "blvd": "boulevard", "dr": "drive", "ln": "lane", "pkwy": "parkway", "hwy": "highway", "fwy": "freeway",
    "fairground": "fairgrounds", "co": "county", "drawbridge": "bridge", "mtn": "mountain",
    "saint": "street", "tr": "trail", "intl": "international", "fn": "nation",
}  # fmt: skip
UNSAID = word_set("the of and community area areas parts part town city village all")
OF_AN_AREA = word_set(
    "island estates street first nation reserve settlement neighborhood neighbourhood"
)  # often left off
OF_A_ROAD = word_set("road street avenue boulevard drive lane parkway highway freeway trail")
# One town's high school and its church are two shelters, but its park and its recreation centre are one.
SORTS = {sort: sort for sort in "high middle elementary church casino fairgrounds library college university".split()}
SORTS |= {sort: sort for sort in "airport port hospital dam".split()}
SORTS |= dict.fromkeys("center park complex hall arena gym gymnasium".split(), "center")
OF_ANY_VENUE = word_set("school shelter recreation senior civic evacuation primary secondary international leisure")
GENERIC = UNSAID | OF_AN_AREA | OF_A_ROAD | OF_ANY_VENUE | {*SORTS, *BEARINGS, *(f"{side}ern" for side in BEARINGS)}
GENERIC |= word_set("county zone zones bridge central coastal low lying state")
GENERIC |= word_set(
    "autostrada strada via ponte puente pont carretera autopista calle ruta route rue estrada rodovia jalan"
)
GENERIC |= word_set("طريق جسر نفق شارع")
# Arabic is written with and without its article and its hamza, and with either of two last letters.
ARTICLE, LETTERS = re.compile(r"\b[وب]?ال(?=\w{3})"), str.maketrans("ةى", "هي")


class Name(NamedTuple):
    words: tuple[str, ...]  # those that set it apart
    sort: str = ""  # of a venue or a street; one without fits any


def plain_words(name: str) -> list[str]:
    """In lower case and in full, without accents."""
    spelt = re.sub("['’\u0300-\u036f\u064b-\u0655]", "", unicodedata.normalize("NFD", name.lower()))
    spelt = ARTICLE.sub("", spelt).translate(LETTERS)
    return [SHORT.get(word, word) for word in re.findall(r"(?:[^\W\d_]|[\u0900-\u0dff])+|\d+", spelt)]


def name_of(family: str, subject: str) -> Name:
    """`family` is evac, shelter, road or service."""
    subject = subject.partition(", ")[0]  # what follows is its town or province
    words = [word for word in plain_words(subject) if word not in UNSAID] or plain_words(subject)
    if family in ("shelter", "service"):
        sort = min((SORTS[word] for word in words if word in SORTS), key=lambda sort: sort == "center", default="")
        return Name(tuple(word for word in words if word not in SORTS and word not in OF_ANY_VENUE), sort)
    if family == "evac":
        return Name(("".join(word for word in words if word not in OF_AN_AREA).removesuffix("s"),))
    if number := re.fullmatch(r"(?!(?i:old))\D{0,20}?(\d+[ABab]?) ?(?:[NSEW]B?|(?i:freeway|fwy|highway))?", subject):
        series = re.match(r"[A-HJ-Z](?=[ -]?\d)", subject)  # the M5 is not the A5
        return Name((number[1].lower(),), series[0].lower() if series else "")
    sort = words.pop() if len(words) > 1 and words[-1] in OF_A_ROAD else ""
    return Name(("".join(words),), sort)


def is_name(subject: str) -> bool:
    """Whether it has a word that tells it from others of its kind, unlike "the County" or "Northern"."""
    words = plain_words(subject)
    return len(subject) > 1 and (not set(words) <= GENERIC or (len(words) > 1 and subject.istitle()))


def same_subject(name: Name, other: Name) -> bool:
    """Whether one is the other, perhaps with words run together or left out after the first."""
    few, many = sorted((name.words, other.words), key=len)
    if name.sort and other.sort and name.sort != other.sort:
        return False
    shortened = few[:1] == many[:1] and set(few) <= set(many) and not BEARINGS & (set(many) - set(few))
    return shortened or "".join(few) == "".join(many)


class Subjects:
    """Gives every spelling the key of the first one like it, so keys stay the same as a stream grows."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], list[Name]] = {}

    def key(self, family: str, subject: str) -> str:
        name = name_of(family, subject)
        alike = self._known.setdefault((family, "".join(name.words)[:3]), [])
        first = next((known for known in alike if same_subject(known, name)), None)
        if first is None:
            alike.append(first := name)
        return f"{family}:{' '.join((*first.words, first.sort)).strip()}"
