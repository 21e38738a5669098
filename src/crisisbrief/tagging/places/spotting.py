"""Find the place names in one text."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from crisisbrief.tagging.places.names import BEARINGS, FALSE_CODES, INSIDE, NOT_PLACES, STORMS, dictionary, key

TOKEN = re.compile(r"[@#]?(?:(?:[A-Z]\.){2,}|(?i:st|ft|mt)\.(?= )|\w+(?:(?:-|['’](?![sS]\b))[^\W\d]\w*)*)")
HIGHWAY = re.compile(
    r"\b(?:(?i:interstate|highway|hwy\.?|(?:state )?route|rte?\.)[ -]?|(?:I|US|SR|CA|NC|SC|MD|FM)-|(?:I|SR|SH) ?)\d{1,3}\b(?![,.:]\d|%)"
)
COUNTY_LIST = re.compile(r"(?:(?:,| and| &|, and) [A-Z][\w.’']+(?: [A-Z][\w’']+)?){0,20} (?i:(counties|parishes))\b")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# The last word of a street, an area, a natural feature or a facility. The first set may be written in lower case.
PLAIN_FEATURES = _set("road rd street st avenue ave blvd boulevard county parish river creek dam canyon")
FEATURES = PLAIN_FEATURES | _set(
    "drive dr lane ln parkway pkwy freeway expressway highway hwy turnpike pike trail bridge tunnel township district "
    "province valley bay beach island islands keys lake reservoir canal mountain mountains hills heights ridge park "
    "forest peninsula harbor harbour village ranch reservation hospital clinic school elementary college university "
    "center centre church fairgrounds stadium arena coliseum airport mall casino library plaza square station gym"
)
FEATURE_FIRST = _set("lake mount mt fort ft cape barangay brgy rue calle avenida")
# These say what kind of place it is, so that a name needs another word.
GENERIC = FEATURES | _set(
    "high middle primary community evacuation emergency medical national state city senior recreation convention "
    "civic operations pacific hurricane prediction storm weather warning tsunami recovery disaster relief donation command "
    "distribution information call fire police gas power food blood supply toy public animal local wall"
)
NEVER_IN_A_NAME = _set(
    "a an the this that these those our your my his her their its and or but if of in on at to from for with by near "
    "into onto off over across along between through via as is are was were has have will no not all any every some "
    "please avoid use take see watch update breaking alert rt video photo photos live now today hits hit shuts closes "
    "closed open opens flood floods flooded flooding evacuate evacuated help"
)
JOINERS = _set("de del la las los da do dos di au aux of and upon")
TOWARDS = INSIDE | _set("at to from of into hit hits struck strikes towards toward between for")
HONORIFICS = _set("mr mrs ms dr gov sen rep president mayor governor senator chief sheriff sgt lt capt king pope")
SURNAMES = _set("jordan washington chad georgia virginia victoria montana")
PAPERS = _set("Times Post Sun Herald Tribune Observer Journal Globe Chronicle Gazette")
LONGEST = 4  # words in a name


class Known(NamedTuple):
    """What the gazetteer and the stream say of a name."""

    wide: bool = False  # a country, or a region that people would know
    large: bool = False  # a city
    local: bool = False
    familiar: bool = False  # the stream often uses it for a place
    storm: bool = False  # the stream uses it for a storm


class Span(NamedTuple):
    start: int
    end: int
    key: str
    within: str = ""  # the key of the region or country that follows it, as in "Paris, Texas"


class _Line:
    """A text's words. Positions before and after them hold an empty word."""

    def __init__(self, text: str, know: Callable[[str], Known | None]) -> None:
        found = list(TOKEN.finditer(text))
        self.text, self.know, self.count = text, know, len(found)
        self.marks = [match[0][0] if match[0][0] in "@#" else "" for match in found] + [""]
        self.words = [match[0].lstrip("@#") for match in found] + [""]
        self.lower = [word.lower().rstrip(".") for word in self.words]
        self.ends = [match.end() for match in found] + [len(text)]
        self.starts = [end - len(word) for end, word in zip(self.ends, self.words, strict=True)]
        self.capital = [word[:1].isupper() and mark != "@" for word, mark in zip(self.words, self.marks, strict=True)]
        # What stands between each word and the one before it.
        self.gaps = ["."] + [text[end:start] for end, start in zip(self.ends, self.starts[1:-1], strict=False)] + ["."]
        long = [
            capital
            for capital, word, mark in zip(self.capital, self.words, self.marks, strict=True)
            if len(word) > 3 and not mark
        ]
        self.headline = len(long) > 3 and sum(long) > 0.85 * len(long)

    def key(self, first: int, last: int) -> str:
        return key(self.text[self.starts[first] : self.ends[last]])

    def span(self, first: int, last: int, name: str = "", within: str = "") -> Span:
        return Span(self.starts[first], self.ends[last], name or self.key(first, last), within)

    def before(self, at: int) -> str:
        """The word that leads straight into this one."""
        return self.lower[at - 1] if self.gaps[at] in (" ", " #") else ""

    def ordinary(self, at: int) -> bool:
        return dictionary().get(self.lower[at], False)

    def proper(self, at: int) -> bool:
        """Whether the word looks like part of a person's name."""
        word = self.words[at]
        return word.istitle() and not self.marks[at] and not self.ordinary(at) and not any(self.know(key(word)) or ())

    def names_at(self, first: int) -> Iterator[tuple[int, str, Known]]:
        """The gazetteer's names that begin at this word, longest first, each with its last word."""
        last = first
        while last - first < LONGEST - 1 and self.gaps[last + 1] == " " and self.marks[first] != "#":
            following = self.lower[last + 1]
            if not (
                self.capital[last + 1]
                or following in JOINERS
                or following in FEATURES
                or (last == first and not self.ordinary(last + 1))
                or following == "city"
            ):
                break
            last += 1
        for end in range(last, first - 1, -1):
            name = self.key(first, end)
            if (known := self.know(name)) and name not in NOT_PLACES:
                yield end, name, known
            elif (
                self.lower[end].endswith("s")
                and (known := self.know(name[:-1]))
                and (known.wide or known.familiar)
                and len(name) > 4
                and name not in dictionary()
            ):
                yield end, name[:-1], known  # a possessive without its apostrophe

    def is_wide(self, first: int, last: int) -> bool:
        return bool((known := self.know(self.key(first, last))) and known.wide)

    def region_after(self, last: int) -> str:
        if self.gaps[last + 1] not in (", ", ",", " ", ", #") or not self.capital[last + 1]:
            return ""
        return next(
            (
                name
                for end, name, known in self.names_at(last + 1)
                if known.wide and self.is_place(last + 1, end, name, known)
            ),
            "",
        )

    def is_code(self, at: int, known: Known) -> bool:
        """Whether two or three letters stand for a place, like NC, NYC or "Baltimore, Md"."""
        word, follows_town = self.words[at], self.gaps[at] == ", " and self.capital[at - 1]
        if not word.isupper():
            dotted = self.text[self.ends[at] : self.ends[at] + 1] == "." or self.gaps[at + 1] != " "
            return self.capital[at] and known.wide and word.upper() not in FALSE_CODES and (follows_town or dotted)
        if word in FALSE_CODES or (self.ordinary(at) and self.words[at - 1].isupper() and self.words[at + 1].isupper()):
            return (follows_town and not self.words[at - 1].isupper()) or self.before(at) in INSIDE
        return known.wide or known.large or known.familiar

    def is_place(self, first: int, last: int, name: str, known: Known, within: str = "") -> bool:
        """Whether the words, which the gazetteer knows, name a place here."""
        before, plain = self.before(first), all(self.ordinary(at) for at in range(first, last + 1))
        if before in STORMS:
            return known.wide and not known.storm
        if known.storm:
            return bool(within) and self.gaps[last + 1] == ", "
        if len(name) < 3 or (len(name) == 3 and self.words[first].isupper()):
            return first == last and self.is_code(first, known)
        if not self.capital[first]:
            cued = before in INSIDE and known.local and name not in dictionary()
            return (
                len(name) > 3
                and not plain
                and (known.wide or known.familiar or cued or (known.large and self.marks[first] == "#"))
            )
        follows_name = bool(before) and (before in HONORIFICS or (self.proper(first - 1) and not self.headline))
        if known.wide:
            return not (follows_name and name in SURNAMES)
        if self.gaps[last + 1] == " " and self.words[last + 1] in PAPERS:
            return False
        if self.lower[last] == "city" and not known.large and self.is_wide(first, last - 1):
            return before in INSIDE  # "a Maryland city"
        if known.familiar or (within and (self.gaps[last + 1] != " " or not plain)):
            return before not in HONORIFICS
        if follows_name or (self.gaps[last + 1] == " " and self.proper(last + 1) and not self.headline):
            return False
        if plain:
            return (known.local and before in INSIDE) or (known.large and last > first)
        if first == last and name in dictionary():
            return (known.large and (known.local or self.words[last + 1] != "said")) or (
                known.local and (before in TOWARDS or self.gaps[first] == ", ")
            )
        return known.local or known.large or before in INSIDE or (last > first and len(self.words[first]) > 2)

    def listed(self) -> Iterator[Span]:
        """Names in the gazetteer, and unknown words that follow "in" or "near"."""
        first = 0
        while first < self.count:
            span = None
            if self.capital[first] or (
                self.marks[first] != "@" and (not self.ordinary(first) or self.lower[first] in ("new", *BEARINGS))
            ):
                span = self.in_county_list(first) or self.in_gazetteer(first) or self.unknown(first)
            if span:
                yield span
            first = self.ends.index(span.end) + 1 if span else first + 1

    def in_county_list(self, first: int) -> Span | None:
        for last in (first + 1, first):
            if last < self.count and (listed := COUNTY_LIST.match(self.text, self.ends[last])):
                name = self.key(first, last) + ("county" if listed[1].lower() == "counties" else "parish")
                if self.know(name):
                    return self.span(first, last, name)
        return None

    def in_gazetteer(self, first: int) -> Span | None:
        for last, name, known in self.names_at(first):
            within = "" if known.wide and not known.large else self.region_after(last)
            if self.is_place(first, last, name, known, within):
                longer = (
                    self.gaps[last + 1 : last + 3] == [" ", " "]
                    and self.lower[last + 1] in ("de", "del", "di")
                    and self.proper(last + 2)
                )
                return self.span(first, last + 2) if longer and not known.wide else self.span(first, last, name, within)
        return None

    def unknown(self, first: int) -> Span | None:
        def strange(at: int) -> bool:
            word = self.lower[at]
            return self.words[at].istitle() and len(word) > 3 and word.isalpha() and word not in dictionary()

        if (
            self.before(first) not in INSIDE
            or not strange(first)
            or self.ends[first] == len(self.text.rstrip(" …"))
            and self.text.endswith("…")
        ):
            return None
        last = first + (self.gaps[first + 1] == " " and strange(first + 1) and not self.know(self.lower[first + 1]))
        return None if self.know(self.key(first, last)) else self.span(first, last)

    def in_name(self, at: int) -> bool:
        numbered = self.lower[at][:1].isdigit() and self.lower[at].endswith(("st", "nd", "rd", "th"))
        return (self.capital[at] or numbered) and self.lower[at] not in NEVER_IN_A_NAME

    def features(self) -> Iterator[Span]:
        """Streets, facilities and natural features, by the word that ends or begins their names."""
        for at in range(self.count):
            word, goes_on = self.lower[at], self.gaps[at + 1] == " " and self.in_name(at + 1)
            if word in FEATURE_FIRST and self.capital[at] and goes_on and not (self.headline and self.ordinary(at + 1)):
                if self.lower[at + 1] not in GENERIC:
                    yield self.span(at, at + 1)
            elif word in (FEATURES if self.capital[at] else PLAIN_FEATURES) and not (
                word in ("st", "dr") and goes_on and not self.ordinary(at + 1)
            ):
                first = self.name_start(at)
                if (
                    any(self.lower[inner] not in GENERIC for inner in range(first, at))
                    and self.lower[at + 1] != "fire"
                    and not (
                        (self.headline or not self.capital[at])
                        and self.is_wide(first, at - 1)
                        and word not in ("river", "street", "avenue")
                    )
                ):
                    yield self.span(first, at)

    def name_start(self, feature: int) -> int:
        """The first word of the name that ends in this feature word."""
        first, named = feature, False
        while (
            feature - first < LONGEST
            and (self.gaps[first] == " " or (self.gaps[first] == ". " and self.lower[first - 1] in "nsew"))
            and self.in_name(first - 1)
        ):
            word, plain = self.lower[first - 1], self.ordinary(first - 1) and len(self.lower[first - 1]) > 1
            # Where every word is capitalised, or the first one, a capital says nothing.
            unsure = self.headline or self.gaps[first - 1].strip(" #") not in ("", ",", "&", "/")
            if (
                plain
                and unsure
                and word not in BEARINGS
                and word not in GENERIC
                and word not in ("old", "new")
                and (named or not self.capital[feature] or word.endswith(("ing", "ed", "s")))
            ):
                break
            first, named = first - 1, named or word not in GENERIC
        return first


def spot(text: str, know: Callable[[str], Known | None]) -> list[Span]:
    """The text's place names, in order. `know` looks a key up."""
    line = _Line(text, know)
    listed = list(line.listed())
    whole = {span.end for span in listed if " " in text[span.start : span.end]}
    highways = (Span(*match.span(), "") for match in HIGHWAY.finditer(text))
    found = [*listed, *(span for span in line.features() if span.end not in whole), *highways]
    kept: list[Span] = []
    for span in sorted(found, key=lambda span: (span.start, -span.end)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
        elif span.end > kept[-1].end:
            kept[-1] = Span(kept[-1].start, span.end, "")
    return kept
