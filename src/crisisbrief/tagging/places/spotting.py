"""Find the place names in one text."""

import re
from collections.abc import Callable, Iterator

from crisisbrief import data
from crisisbrief.tagging.places.features import FEATURES, features
from crisisbrief.tagging.places.line import LONGEST, Known, Line, Span
from crisisbrief.tagging.places.names import (
    BEARINGS,
    FALSE_CODES,
    INSIDE,
    JOINERS,
    NOT_PLACES,
    STORMS,
    dictionary,
    word_set,
)

WORDS = data.words("places")
HONORIFICS = WORDS["honorifics"]
COUNTY_LIST = re.compile(r"(?:(?:,|,? and| &) [A-Z][\w.’']+(?: [A-Z][\w’']+)?){0,20} (?i:(counties)|parishes)\b")
GOES_ON = JOINERS | FEATURES | word_set("city la las los au aux of and upon")  # in lower case, inside a name
TOWARDS = INSIDE | word_set("at to from of into hit hits struck strikes towards toward between for")
SHORT_STATES = data.table("places")["states"]


def _names_at(line: Line, first: int) -> Iterator[tuple[int, str, Known]]:
    """The known names that begin at this word, longest first, each with its last word."""
    last = first
    while last - first < LONGEST - 1 and line.after(last) and line.marks[first] != "#":
        second_half = last == first and not line.ordinary[last + 1]
        if not (line.capital[last + 1] or line.lower[last + 1] in GOES_ON or second_half):
            break
        last += 1
    for end in range(last, first - 1, -1):
        name = line.key(first, end)
        if known := line.know(name):
            if name not in NOT_PLACES and (end == first or len(name) > 5):  # "to go" is not Togo
                yield end, name, known
        elif len(name) > 4 and name.endswith("s") and name not in dictionary():
            known = line.know(name[:-1])  # a possessive without its apostrophe
            if known and (known.wide or known.familiar):
                yield end, name[:-1], known


def _is_code(line: Line, at: int, name: str, known: Known) -> bool:
    """Whether two or three letters stand for a place, like NC, NYC or "Baltimore, Md"."""
    word, follows_town = line.words[at], line.gaps[at] == ", " and line.capital[at - 1]
    if not word.isupper():
        return line.capital[at] and known.wide and name.upper() not in FALSE_CODES and follows_town
    shouted = line.words[at - 1].isupper() and len(line.words[at - 1]) > 2
    if name.upper() in FALSE_CODES or (line.ordinary[at] and (shouted or not known.wide)):
        return known.wide and not shouted and (follows_town or line.before(at) in INSIDE)
    return known.wide or known.large or known.familiar


def _is_town(line: Line, first: int, last: int, name: str, known: Known, within: str) -> bool:
    """Whether capitalised words mean the town that bears their name, rather than a person or a thing."""
    before, plain = line.before(first), all(line.ordinary[first : last + 1])
    if before in HONORIFICS or line.after(last) in WORDS["named_after"]:
        return False
    if name in BEARINGS:
        return bool(within) and not line.after(last)  # "West, Texas", but not "West Texas"
    if line.lower[last] == "city" and not known.large and line.is_wide(first, last - 1):
        return before in INSIDE and line.capital[last] and not line.headline  # "a Maryland city"
    if known.familiar or (within and not (plain and line.after(last))):
        return True
    if (before and line.is_personal(first - 1)) or (line.after(last) and line.is_personal(last + 1)):
        return False
    if plain:
        return (known.local and before in INSIDE) or (known.large and last > first)
    if first == last and name in dictionary():
        return known.large or (known.local and (before in TOWARDS or line.gaps[first] == ", "))
    return known.local or known.large or before in INSIDE or (last > first and len(line.words[first]) > 2)


def _is_place(line: Line, first: int, last: int, name: str, known: Known, within: str = "") -> bool:
    before = line.before(first)
    if known.storm or before in STORMS:
        return line.capital[first] and before not in STORMS and bool(within) and not line.after(last)
    if len(name) < 3 or (len(name) == 3 and line.words[first].isupper()):
        return first == last and _is_code(line, first, name, known)
    if not line.capital[first]:
        cued = before in INSIDE and known.local and name not in dictionary()
        likely = known.wide or known.familiar or cued or (known.large and line.marks[first] == "#")
        return likely and len(name) > 3 and not all(line.ordinary[first : last + 1])
    if known.wide:
        return not (name in WORDS["surnames"] and before and (before in HONORIFICS or line.is_personal(first - 1)))
    return _is_town(line, first, last, name, known, within)


def _state_after(line: Line, last: int) -> str:
    """The key of the state or country that follows this word."""
    at = last + 1
    if line.gaps[at] == ", " and line.words[at] in SHORT_STATES and line.gaps[at + 1].startswith("."):
        return SHORT_STATES[line.words[at]]
    if line.gaps[at] not in (", ", ",", " ", ", #") or not line.capital[at]:
        return ""
    wide = (name for end, name, known in _names_at(line, at) if known.wide and _is_place(line, at, end, name, known))
    return next(wide, "")


def _listed_county(line: Line, first: int) -> Span | None:
    """One of "Pender, Duplin and New Hanover counties"."""
    for last in (first + 1, first):
        if last < line.count and (listed := COUNTY_LIST.match(line.text, line.ends[last])):
            name = line.key(first, last) + ("county" if listed[1] else "parish")
            among = listed[0].count(" ") > 1 or line.before(first) == "and" or line.gaps[first] != " "
            if line.know(name) and (among or not line.is_wide(first, last)):  # not "southern Mississippi counties"
                return line.span(first, last, name)
    return None


def _known_name(line: Line, first: int) -> Span | None:
    for last, name, known in _names_at(line, first):
        within = "" if known.wide and not known.large else _state_after(line, last)
        if _is_place(line, first, last, name, known, within):
            # "Pescara del Tronto" is not Pescara.
            longer = line.after(last) in JOINERS and line.after(last + 1) and line.is_personal(last + 2)
            return line.span(first, last + 2) if longer and not known.wide else line.span(first, last, name, within)
    return None


def _unknown_name(line: Line, first: int) -> Span | None:
    """Words that no list holds, after "in" or "near"."""

    def strange(at: int) -> bool:
        word = line.lower[at]
        listed = word in dictionary() or line.know(line.key(at, at))
        return line.words[at].istitle() and len(word) > 3 and word.isalpha() and not listed

    if line.before(first) not in INSIDE or not strange(first):
        return None
    return line.span(first, first + bool(line.after(first) and strange(first + 1)))


def _names(line: Line) -> Iterator[Span]:
    done = 0
    for at, word in enumerate(line.lower[:-1]):
        if line.starts[at] < done or line.marks[at] == "@" or word[:1].isdigit():
            continue
        if line.capital[at] or not line.ordinary[at] or word == "new" or word in BEARINGS:
            span = _listed_county(line, at) or _known_name(line, at) or _unknown_name(line, at)
            if span:
                done = span.end
                yield span


def spot(text: str, know: Callable[[str], Known | None]) -> list[Span]:
    """The text's place names, in order. `know` looks a key up."""
    line = Line(text, know)
    names = list(_names(line))
    # The gazetteer knows where "Howard County" begins; in a headline, the capitals do not.
    whole = {span.end for span in names if " " in text[span.start : span.end]}
    found = [*names, *(span for span in features(line) if span.end not in whole)]
    kept: list[Span] = []
    for span in sorted(found, key=lambda span: (span.start, -span.end)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
        elif span.end > kept[-1].end:
            kept[-1] = Span(kept[-1].start, span.end, key="")
    return kept
