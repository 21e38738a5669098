"""What a sentence says of named roads and bridges."""

import re
from collections.abc import Iterator

from crisisbrief.situation.statuses.notice import (
    SPACED,
    Notice,
    Span,
    holds_now,
    is_name,
    is_said_of,
    lists,
    name_before,
    written,
)
from crisisbrief.situation.wording import clause_before

# For Polars, on text in lower case.
OF_ROAD = (
    r"(?:roads?|rd|hwy|highways?|route|bridge|freeways?|fwy|interstate|street|st|ave|avenue|blvd|boulevard|drive|dr"
    r"|lane|ln|pkwy|parkway|causeway|tunnel|expressway|trail|motorway)(?-u:\b)"
    r"|(?-u:\b)(?:(?:i|sr|us|sh) ?|hwy|[a-z]{1,2}-)[0-9]"
)
ROAD_STATE = "clos[ei]|closure|shut|blocked|impassable|open|washed (?:out|away)"

STATE_CODES = "AL|AZ|CA|CO|FL|FM|GA|IA|KY|LA|MD|MO|MS|NC|NE|NJ|NM|NY|SC|TN|TX|VA|WA"
NUMBERED = (
    r"(?:Old )?(?:(?:U\.?S\.? |N\.C\. )?(?i:Interstate|(?:State |County )?(?:Highway|Hwy|Route|Rte|Road))\.?|I|S\.?R\.?"
    rf"|U\.?S\.?|SH|N\.C\.|(?:{STATE_CODES})(?=-))[- ]?#?\d{{1,3}}[AE]?\b(?![:%/]|[.,]\d)"
    r"|(?<![\d,.-])\d{1,3} (?i:freeway|fwy)\b"
)
ORDINAL = r"(?:(?i:[nsew]\.?|north|south|east|west) )?\d{1,3}(?i:st|nd|rd|th) "
# The second group are ordinary words unless they have a capital.
WAY = (
    r"(?i:road|rd|(?:draw)?bridge|street|ave(?:nue)?|blvd|trail|causeway|tunnel)"
    r"|(?=[A-Z])(?i:highway|hwy|freeway|st|boulevard|drive|dr|lane|ln|pkwy|parkway|expressway|motorway)"
)
ROAD = re.compile(
    rf"(?<![\w@-])(?:(?P<number>{NUMBERED})|(?:{ORDINAL}{SPACED}{{0,2}}|{SPACED}{{1,6}}?)(?:{WAY})\b"
    rf"(?: (?:{WAY})\b)*(?:(?:\.| North| South| East| West) Bridge)?(?!\.? \d{{1,3}}\b(?! ?[ap]\.?m)))"
)
NO_ROAD = re.compile(r"\b(?:(?:state|county|national|highway|new|major|one) \w+|wall st\w*|the (?:\w+ ){1,3}trail)$")
LANDMARK = re.compile(
    r"(?i)(?:\b(?:at|between|btwn|from|to|through|near|past|via|use|take|off|by|(?:north|south|east|west) of|before"
    r"|after|in|on|onto|under|over|along|around|surrounding|connecting|alt:|\d{3,})|[@/(]) ?(?:the )?#?$"
)
PART_OF_ROAD = re.compile(r"(?i)(?:lanes?|traffic|closures?|closed|areas|ramps?|bound|directions) on (?:the )?#?$")
PREMISES = re.compile(r"(?i)\b(?:locations|stores|shops|branches|offices|schools) (?:at|on)\b")  # roads are addresses
NEWS = re.compile(
    r"(?i)(?<!#)\b(?:(?P<reopened>re-?opened|(?<!to )re-?opens?(?!.{0,20}(?:tomorrow|tonight|day|at \d|at noon))"
    r"|(?:back|now|fully) open|(?:is )?open again|no longer closed|been opened|closure (?:lifted|ends))"
    r"|(?P<open>(?:is|are|remains?) open(?! again))"
    r"|(?P<closed>closed(?: again)?|closes|closures?(?![^.;]{0,60}(?:lifted|ended))|shut(?: ?down)?|blocked|impassable"
    r"|washed (?:out|away)|no longer open))\b"
)
AGAIN = re.compile(r"(?i)(?:then closed|closed again)$")
JOINT = re.compile(r"\.?,? (?:(?:and|&) )?(?:[Tt]he )?#?")
# Between a status and the roads that follow it: "closed all lanes of", "closed due to flooding in Ashby on".
GOVERNS = re.compile(
    r"(?i)(?: (?:due to|for|in) [^;]{1,70} on| (?:as of|in the) [^:.]{1,30}:| includes?:?|:)?"
    r" (?:(?:on|of|the|all|both|lanes|\w+bound|a|portion|section|stretch|parts?) )*#?"
)
# What may stand between a road and its status: a part of it, where, and auxiliaries, but no other subject.
LEADS_ON = re.compile(
    r"(?i)\.?(?: (?:[NSEW]{1,2}B?|N/S|(?:north|south|east|west)(?:bound)?|freeways?|exit|ramps?|lanes?|bridges?|road"
    r"|tunnels?|both|directions))*(?:\s*[,:(/—–-]| $| (?:at|in|near|between|from|of|to|over|into|through|by|and"
    r"|is|are|was|were|has|have|remains?|still|now|also|\w+(?:ly|ed)|connecting)\b)"
)
ANOTHER_SUBJECT = re.compile(
    r"\b(?:roads|schools?|stores?|office|park|shelter|library|business\w*|but|while|where|because|when|they|we)\b|[;•|]"
)
PARTLY = re.compile(
    r"(?i)(?<!all )(?<!-)\b(?-i:lanes?|LANES)\b"
    r"|\b(?:partial\w*|partly|parts? of|portions?|sections?|some|ramps?|most|deck|to residents|to [^,.]{1,30} only)\b"
)
ONE_WAY = re.compile(r"(?i)\b(?:(?:north|south|east|west)bound|[NSEW]B)\b")
BOTH_WAYS = re.compile(r"(?i)\b(?:both|north and south|east and west)")
STRETCH = re.compile(r"(?i)\b(?:between|from|at|near) [^,;]{3,60}")
REACH = 100  # characters from a road within which its status is sought


def _named(sentence: str) -> list[Span]:
    """The roads that are spoken of, without those that only say where: "between Mill Road and Kiln Avenue"."""
    found, landmark = [], 0
    for match in ROAD.finditer(sentence):
        start, end = span = match.span() if match["number"] else name_before(sentence, match.span())
        joined = landmark and re.fullmatch(
            r"(?i)\.?(?: [NSEW]{1,2})? (?:and|&) (?:the )?|, |/| ", sentence[landmark:start]
        )
        before = sentence[:start]
        governed = any(GOVERNS.fullmatch(before, news.end()) for news in NEWS.finditer(before))
        if joined or (LANDMARK.search(before[-24:]) and not PART_OF_ROAD.search(before[-24:]) and not governed):
            landmark = end
        elif match["number"] or (is_name(sentence, span) and not NO_ROAD.search(sentence[:end].lower())):
            found.append(span)
    return found


def _is_about(sentence: str, end: int, news: re.Match[str]) -> bool:
    """Whether a later word is about the road whose name stops at `end`. "Closures" is only a heading."""
    attached = is_said_of(sentence, end, news.start()) or AGAIN.search(sentence, 0, news.end())
    return bool(attached and LEADS_ON.match(sentence, end, news.start())) and news[0].lower() != "closures"


def _news(sentence: str, since: int, listed: list[Span], stop: int) -> re.Match[str] | None:
    """The word on a list of roads: the last change of state that follows it, or else the word straight before it."""
    start, end = listed[0][0], listed[-1][1]
    later = NEWS.finditer(sentence, end, min(stop, end + REACH))
    after = [news for news in later if _is_about(sentence, end, news)]
    turns = [news for news in after[1:] if news.lastgroup == "reopened" or AGAIN.search(sentence, 0, news.end())]
    own = [news for news in after[:1] if not ANOTHER_SUBJECT.search(sentence, end, news.start())]
    before = [news for news in NEWS.finditer(sentence, since, start) if GOVERNS.fullmatch(sentence, news.end(), start)]
    if re.match(r" [A-Z][a-z]", sentence[end:]) and not own:  # "closed the Mill Road Bakery"
        return None
    return next(iter((turns[-1:] if own else []) + own + before), None)


def _is_partial(around: str) -> bool:
    one_way = len({way.lower() for way in ONE_WAY.findall(around)}) == 1 and not BOTH_WAYS.search(around)
    return one_way or bool(PARTLY.search(around))


def roads(sentence: str) -> Iterator[Notice]:
    found = lists(sentence, _named(sentence), JOINT) if NEWS.search(sentence) and not PREMISES.search(sentence) else []
    for at, listed in enumerate(found):
        since = found[at - 1][-1][1] if at else 0
        stop = found[at + 1][0][0] if at + 1 < len(found) else len(sentence)
        news = _news(sentence, since, listed, stop)
        if not news or not holds_now(sentence, *news.span()):
            continue
        partly = _is_partial(f"{clause_before(sentence, listed[0][0])[-30:]} {sentence[listed[-1][1] : stop]}")
        status = f"{'partly ' * partly}{news.lastgroup}"
        stretch = STRETCH.search(sentence, listed[-1][1], stop)
        corner = sentence.endswith(" on ", 0, listed[0][0]) and sentence.startswith(" & ", listed[0][1])
        for span in listed[:1] if corner else listed:  # "on Mill Rd & Kiln Ave" closes one road at a cross street
            yield Notice("road", written(sentence, span), status, span[0], stretch=stretch[0] if stretch else "")
