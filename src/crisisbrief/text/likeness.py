"""Whether two passages that mean nearly the same also state the same."""

import re
from typing import NamedTuple

from crisisbrief.text.words import numbers, words

# Sentence vectors barely tell these apart, and each one changes what a responder would do.
DECISIVE = re.compile(
    r"(?i)\b(?:no|not|never|\w+n['’]t|false|open|reopen|clos|full|capacity|moved|lift|cancel|order|mandator|warning|"
    r"watch|voluntar|restor|found|missing|dead|kill|injur|destroy|damag|north|south|east|west)(?=\w{0,4}\b)|\?"
)
SPELLED = frozenset(
    "one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty dozen dozens hundred "
    "hundreds thousand thousands million millions".split()
)
NAME = re.compile(r"(?<![@\w])[A-Z]\w+")


class Claim(NamedTuple):
    words: frozenset[str]
    details: frozenset[str]  # numbers and names
    decisive: frozenset[str]

    @classmethod
    def of(cls, text: str) -> "Claim":
        amounts, said = numbers(text), frozenset(words(text))
        details = amounts | (said & SPELLED) | {name.lower() for name in NAME.findall(text, 1)}
        return cls(said | amounts, frozenset(details), frozenset(word.lower() for word in DECISIVE.findall(text)))

    def supports(self, other: "Claim") -> bool:
        """Whether this has every number and name of the other, and differs in no decisive word."""
        return self.decisive == other.decisive and other.details <= self.words
