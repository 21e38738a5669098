"""What one text says of one subject, and the reading of names and lists that all three kinds share."""

import re
from typing import Literal, NamedTuple

from crisisbrief.situation.wording import clause_before, is_asserted
from crisisbrief.tagging.places.features import BUILT, FEATURES
from crisisbrief.tagging.places.gazetteer import sites
from crisisbrief.tagging.places.names import BEARINGS, dictionary, key, word_set

Kind = Literal["evacuation", "shelter", "road"]
Span = tuple[int, int]

CITY = 50_000  # people
LONGEST_NAME = 3  # words; a longer run of capitals may begin with something else
EVERY = "*"  # the subject of "all shelters have closed"


class Notice(NamedTuple):
    kind: Kind
    subject: str
    status: str
    position: int
    ends: str = ""  # the status that it says is over, or "any"
    part: bool = False  # it is for some of the area
    stretch: str = ""  # of a road


WORD = r"(?:(?:St[ao]?|Mt|Ft|[NSEW])\.|[A-Z][\w'’-]*)"
SPACED = rf"(?:#?{WORD} (?:(?:de|del|la|los|las) )?)"
NEVER_IN_A_NAME = re.compile(
    r"(?i)(?:the|(?-i:a)|an|and|or|at|in|on|of|to|for|from|as|is|are|was|has|have|been|be|by|near|after|due|now|all|our"
    r"|this|that|some|more|both|several|many|most|other|another|no|not|please|update[ds]?|breaking|alert|rt|i|we|it|if"
    r"|but|which|those|between|\w+day|tonight|[ap]m|january|february|march|april|may|june|july|august|sept?|aug|oct|nov"
    r"|dec|\w+[mo]ber|opens?|opened|opening|re-?open\w*|clos\w+|full|shelters?|evac\w*|temporary|emergency|locations?"
    r"|mandatory|voluntary|orders?|ordered|warnings?|lifted|issued|\w*fires?|\w*fire-\w+|(?:hurricane|typhoon)\w*|storm"
    r"|\w*flood\w*|residents|people|officials|police|crews|traffic|(?:north|south|east|west)bound|[nsew]b|use|avoid"
    r"|additional|current|numerous|multiple|areas?|entire|reception|effect|progress|zones|redcross|cross|@\w+"
    r"|(?-i:[A-Z]{4,}[a-z]{2,})):?"
)
INFLECTED = re.compile(r"(?:ing|ed|[^s]s)$")
IN_PLACE_NAMES = (
    FEATURES
    | BEARINGS
    | word_set(
        "springs falls oaks pines roads banks shore shores acres crossing landing estates lakes gardens downs "
        "meadows woods city town point grove cove glen terrace"
    )
)
OF_PLACE = (IN_PLACE_NAMES - BUILT) | word_set(
    "area areas community communities residents neighborhood neighborhoods neighbourhood counties zone zones line "
    "border block road rd street st ave avenue drive highway freeway tunnel tunnels exit ramp ramps lane lanes "
    "directions traffic bound northbound southbound eastbound westbound closure"
)
AUXILIARY = re.compile(
    r"(?i)is|are|was|were|has|have|been|remain(?:s|ed)?|still|now|also|all|both|just|since|then|of|which|again|\w+ly"
    r"|\w+day|overnight"
)
CONJUNCTIONS = word_set("and but or")  # a verb after one of these has the subject of the verb before
# Before a status, and after it: it is only asked for or planned, or it is over.
NOT_YET = re.compile(
    r"\b(?:to be|requests?\w*|recommend\w*|demand\w* that|schedul\w+|slated|call\w* for|await\w*|avoid\w* an?)\b"
    r"|\b(?:wish|check that|make sure|far from)\b|\b(?:until|once|when|as soon as|before) [^,]*$"
)
NO_MORE = re.compile(r"\b(?:had been|briefly|at one point|initially|previously|originally|that w(?:as|ere))\b")
NOT_NOW = re.compile(
    r"(?i)[^.;]{0,50}\b(?:(?:is|are|being|been) (?:requested|planned|considered)|until (?:finally )?re-?open|briefly"
    r"|in error|mistake)"
)
FOR_A_TIME = re.compile(
    r"(?i)[^.;]{0,50}\bfor (?:days|weeks|hours|a time|a while|much of|most of|(?:\w+ ){1,3}(?:hours?|minutes))\b"
)


def holds_now(sentence: str, start: int, end: int) -> bool:
    """Whether these words give the present state: not a forecast, a denial, a request or an episode that is over."""
    before = clause_before(sentence, start)
    over = NO_MORE.search(before) or (before.endswith(("was ", "were ")) and FOR_A_TIME.match(sentence, end))
    return not (over or NOT_YET.search(before) or NOT_NOW.match(sentence, end)) and is_asserted(sentence, start, end)


def is_said_of(sentence: str, subject_end: int, verb: int) -> bool:
    """Whether a verb belongs to the subject before it, and not to a nearer one: "and the shops are open".

    Only names and words of place may stand last between them, besides auxiliaries.
    """
    words = re.findall(r"[\w'’-]+|[^\w\s#]", sentence[subject_end:verb])
    while words and AUXILIARY.fullmatch(words[-1]):
        words.pop()
    last = words[-1] if words else ""
    is_word = last.isalpha() and (last.islower() or (is_headline(sentence) and dictionary().get(last.lower())))
    return not is_word or last.lower() in OF_PLACE or last.lower() in CONJUNCTIONS


def is_headline(sentence: str) -> bool:
    """Whether nearly every word has a capital, which then marks no name."""
    long = re.findall(r"(?<![#@])\b[^\W\d]{4,}", sentence)
    return len(long) > 3 and sum(word[0].isupper() for word in long) > 0.85 * len(long)


def _is_plain(word: str, *, doubtful: bool) -> bool:
    """Whether a word is no part of a name. Where its capital is `doubtful`, no verb or plural is."""
    lower = word.lstrip("#").lower()
    if NEVER_IN_A_NAME.fullmatch(word.lstrip("#")):
        return True
    return doubtful and bool(INFLECTED.search(lower)) and lower not in IN_PLACE_NAMES and dictionary().get(lower, False)


def name_before(sentence: str, span: Span, generic: int = 1) -> Span:
    """The name that ends a run of capitalised words. Its last words, such as "Road", are `generic`."""
    start, end = span
    words = list(re.compile(r"\S+ ").finditer(sentence + " ", start, end + 1))[:-generic]
    doubtful = len(words) > LONGEST_NAME or is_headline(sentence)
    for left, word in enumerate(reversed(words)):
        only_where = left > 1 and word[0].lower() in ("county ", "parish ")  # "Brook County Mill Creek Bridge"
        if only_where or _is_plain(word[0].strip(), doubtful=doubtful or word.start() == 0):
            return word.end(), end
    return start, end


def name_after(phrase: str, *, headline: bool) -> str:
    """The name that begins a run of capitalised words."""
    words = phrase.split()
    count = next((at for at, word in enumerate(words) if _is_plain(word, doubtful=headline)), len(words))
    return " ".join(words[:count])


def is_name(sentence: str, span: Span) -> bool:
    """Whether a road or a venue has a name. The capital that opens a sentence, as in "Main road", makes none.

    Nor does a city or a state that only says where it is, as in "a Houston road".
    """
    words = sentence[span[0] : span[1]].split()
    if len(words) < 2 or words[-1][0].isupper():
        return len(words) > 1
    where = sites(key(" ".join(words[:-1])))
    plain = span[0] == 0 and len(words) == 2 and words[0].lower() in dictionary()
    return not (plain or any(site.well_known or site.population >= CITY for site in where))


def lists(sentence: str, named: list[Span], joint: re.Pattern[str]) -> list[list[Span]]:
    """The names, with those that only a `joint` parts kept together."""
    found: list[list[Span]] = []
    for span in named:
        if found and joint.fullmatch(sentence, found[-1][-1][1], span[0]):
            found[-1].append(span)
        else:
            found.append([span])
    return found


def written(sentence: str, span: Span) -> str:
    return sentence[span[0] : span[1]].replace("#", "")
