"""One text as a row of words, with what their capitals and the gaps between them say."""

import re
from collections.abc import Callable
from typing import NamedTuple

from crisisbrief.tagging.places.names import INSIDE, dictionary, key, word_set

TOKEN = re.compile(r"([@#]?)((?:[A-Z]\.){2,}|(?i:st|ft|mt)\.(?= )|\w+(?:(?:-|['’](?![sS]\b))[^\W\d]\w*)*)")
STREETS = word_set("st street rd road ave avenue blvd drive terrace way court place circle square")
LONGEST = 4  # words in a name


class Known(NamedTuple):
    """What the gazetteer and the stream say of a name."""

    wide: bool = False  # a country, or a state that people would know
    large: bool = False  # a city, or a populous region
    local: bool = False
    familiar: bool = False  # the stream often uses it for a place
    storm: bool = False  # the stream uses it for a storm


class Span(NamedTuple):
    start: int
    end: int
    key: str
    within: str = ""  # the key of the state or country that follows it, as in "Paris, Texas"
    cued: bool = False  # it follows "in", "near" or the like
    borrowed: bool = False  # a street, a building or an acronym may only bear the place's name


class Line:
    """Lists with an entry for each word. They end in an empty word, which also serves as the one before the first."""

    def __init__(self, text: str, know: Callable[[str], Known | None]) -> None:
        found = list(TOKEN.finditer(text))
        self.text, self.know, self.count = text, know, len(found)
        self.marks = [match[1] for match in found] + [""]
        self.words = [match[2] for match in found] + [""]
        self.starts = [match.start(2) for match in found]
        self.ends = [match.end() for match in found]
        self.lower = [word.lower().rstrip(".") for word in self.words]
        self.capital = [word[:1].isupper() and mark != "@" for word, mark in zip(self.words, self.marks, strict=True)]
        # What stands between each word and the one before it.
        self.gaps = [".", *(text[end:start] for end, start in zip(self.ends, self.starts[1:], strict=False)), "."]
        known = dictionary()
        self.ordinary = [known.get(word, False) for word in self.lower]
        long = [match[2][0].isupper() for match in found if len(match[2]) > 3 and not match[1]]
        self.headline = len(long) > 3 and sum(long) > 0.85 * len(long)  # then a capital says nothing

    def key(self, first: int, last: int) -> str:
        return key(self.text[self.starts[first] : self.ends[last]])

    def span(self, first: int, last: int, name: str = "", within: str = "") -> Span:
        cued = self.before(first) in INSIDE
        shouted = any(self.words[at].isupper() for at in (first - 1, last + 1))
        acronym = first == last and self.words[first].isupper() and not (shouted or cued or within or self.marks[first])
        borrowed = acronym or self.after(last).lower() in STREETS or self.before(first) in ("rio", "rue", "calle")
        return Span(self.starts[first], self.ends[last], name or self.key(first, last), within, cued, borrowed)

    def before(self, at: int) -> str:
        """The word that leads straight into this one, in lower case."""
        return self.lower[at - 1] if self.gaps[at] in (" ", " #") else ""

    def after(self, at: int) -> str:
        """The word that follows straight on, as written."""
        return self.words[at + 1] if self.gaps[at + 1] == " " else ""

    def is_wide(self, first: int, last: int) -> bool:
        return bool((known := self.know(self.key(first, last))) and known.wide)

    def is_personal(self, at: int) -> bool:
        """Whether the word looks like part of a person's name."""
        word = self.words[at]
        if self.headline or self.marks[at] or self.ordinary[at] or not word.istitle():
            return False
        known = self.know(key(word))
        return not (known and (known.wide or known.large or known.familiar))
