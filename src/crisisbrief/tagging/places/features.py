"""Streets, facilities and natural features. No gazetteer holds them, but a word in their names gives them away."""

import re
from collections.abc import Iterator

from crisisbrief import data
from crisisbrief.tagging.places.line import LONGEST, Line, Span
from crisisbrief.tagging.places.names import BEARINGS, JOINERS

WORDS = data.words("places")
HIGHWAY = re.compile(
    r"\b(?:(?:Old )?(?i:interstate|highway|hwy\.?|(?:state )?route|rte\.?)[ -]?|(?:I|US|SR|CA|NC|SC|MD|FM)-|I|S[RH] ?)"
    r"\d{1,3}\b(?![,.:]\d|%)"
)
ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
BUILT = WORDS["built"]
FEATURES = BUILT | WORDS["features"]
GENERIC = FEATURES | WORDS["generic"]
QUALIFIERS = BEARINGS | GENERIC | {"old", "new"}


def _in_name(line: Line, at: int) -> bool:
    word = line.lower[at]
    if word in WORDS["never_in_a_name"] or (line.marks[at] and word.endswith("fire")):
        return False
    return line.capital[at] or bool(ORDINAL.fullmatch(word))


def _start(line: Line, feature: int) -> int:
    """The first word of the name that ends in this feature word."""
    first, named = feature, False
    while feature - first < LONGEST and _in_name(line, first - 1):
        word = line.lower[first - 1]
        if line.gaps[first] != " " and not (line.gaps[first] == ". " and word in ("n", "s", "e", "w")):
            break
        # In a headline, or at the start of a sentence, an ordinary word has its capital for another reason.
        opens = line.headline or line.gaps[first - 1].strip(" #") not in ("", ",", "&", "/")
        doubtful = opens and line.ordinary[first - 1] and len(word) > 1 and word not in QUALIFIERS
        if doubtful and (named or not line.capital[feature] or word.endswith(("ing", "ed", "s"))):
            break
        if named and word in BUILT and not line.words[first - 1].endswith("."):
            break
        first, named = first - 1, named or word not in GENERIC
    return first


def _ending_at(line: Line, at: int) -> Span | None:
    word, following = line.lower[at], line.after(at)
    if word in ("st", "dr") and following.istitle() and not line.ordinary[at + 1]:
        return None  # a saint or a doctor
    first = _start(line, at)
    if following.lower() == "fire" or all(inner in GENERIC for inner in line.lower[first:at]):
        return None
    if (line.headline or not line.capital[at]) and line.is_wide(first, at - 1):
        return None  # "a Maryland road"
    return line.span(first, at)


def _beginning_at(line: Line, at: int) -> Span | None:
    last = at + 1 + (line.after(at).lower() in JOINERS)
    if last >= line.count or line.gaps[last] != " " or not _in_name(line, last) or line.lower[last] in GENERIC:
        return None
    return None if line.headline and line.ordinary[last] else line.span(at, last)


def features(line: Line) -> Iterator[Span]:
    yield from (Span(*match.span(), key="") for match in HIGHWAY.finditer(line.text))
    for at, word in enumerate(line.lower):
        if word in WORDS["first"] and line.capital[at] and (span := _beginning_at(line, at)):
            yield span
        if word in (FEATURES if line.capital[at] else WORDS["also_in_lower_case"]) and (span := _ending_at(line, at)):
            yield span
