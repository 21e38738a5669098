"""What one text says of one subject, and how a subject's name is told from the words around it."""

import re
from typing import Literal, NamedTuple

Kind = Literal["evacuation", "shelter", "road"]


class Notice(NamedTuple):
    kind: Kind
    subject: str
    status: str
    position: int
    detail: str = ""  # the stretch of a road, or which of an order and a warning was lifted or replaced


WORD = r"(?:(?:St|Mt|Ft|[NSEW])\.|[A-Z][\w'’-]*)"
SPACED = rf"(?:{WORD} (?:(?:de|del|la|los|las) )?)"
# Capitalised words that end or cannot begin a name, as in a headline.
FILLER = re.compile(
    r"(?i)(?:the|(?-i:a)|an|and|or|at|in|on|of|to|for|from|as|is|are|was|has|have|been|be|by|near|after|due|new|now|all|our"
    r"|this|that|some|more|both|several|many|most|other|another|no|not|please|update[ds]?|breaking|alert|rt"
    r"|\w+day|tonight|opens?|opened|opening|re-?open\w*|clos\w+|full|shelters?|evac\w*|temporary|emergency|locations?"
    r"|red|cross|mandatory|voluntary|orders?|ordered|warnings?|lifted|issued|\w*fires?|hurricane|storm|flood\w*|typhoon"
    r"|residents|people|officials|police|crews|traffic|(?:north|south|east|west)bound|[nsew]b|use|avoid|main|[ap]m"
    r"|january|february|march|april|may|june|july|august|\w+ber|sept?|aug|oct|nov|dec|i|we|it|if|but|hard|major"
    r"|additional|current|numerous|multiple|areas?|entire|place|keep|roads|clear|reception|effect|progress|zones|which"
    r"|those|between|(?:hurricane|typhoon)\w+|\w*fire-\w+|@\w+):?"
)


def trim(name: str, *, keep: Literal["start", "end"]) -> str:
    """The run of words at one end of a capitalised phrase that holds no ordinary word."""
    words = name.replace("#", "").split()
    words = words[::-1] if keep == "end" else words
    first = 1 if keep == "end" else 0  # the word for a school or a road is ordinary
    count = next((at for at, word in enumerate(words) if at >= first and FILLER.fullmatch(word)), len(words))
    return " ".join(words[:count][::-1] if keep == "end" else words[:count])


def is_name(name: str, position: int) -> bool:
    """Whether a road or a venue has a name. The capital that opens a sentence, as in "Damaged road", makes none."""
    _, *rest = name.split()
    return bool(rest) and (position > 0 or any(word[0].isupper() for word in rest))
