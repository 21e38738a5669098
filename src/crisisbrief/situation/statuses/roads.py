"""What a sentence says of named roads and bridges."""

import re
from collections.abc import Iterator

from crisisbrief.situation.statuses.notice import SPACED, Notice, is_name, trim
from crisisbrief.situation.wording import clause_before, is_asserted

# For Polars, on text in lower case.
OF_ROAD = (
    r"(?:road|rd|hwy|highway|route|bridge|freeway|interstate|street|st|ave|avenue|blvd|boulevard|drive|dr|lane|ln|pkwy"
    r"|parkway|causeway|tunnel|expressway)(?-u:\b)|(?-u:\b)(?:i|sr|us|sh)[- ]?[0-9]"
)
ROAD_STATE = "clos[ei]|closure|shut|blocked|impassable|open|washed out"

NUMBERED = r"(?:(?i:Interstate|(?:State )?(?:Highway|Hwy|Route|Rte|Road))\.?|I|S\.?R\.?|U\.?S\.?|SH)[- ]?\d{1,3}\b"
ROAD = re.compile(
    rf"\b(?:(?:Old )?{NUMBERED}(?![:%/]|[.,]\d)|{SPACED}{{1,4}}(?:(?i:road|rd|bridge)|Highway|Hwy|Freeway|Street|St"
    r"|Ave(?:nue)?|Blvd|Boulevard|Drive|Dr|Lane|Ln|Pkwy|Parkway|Causeway|Tunnel|Expressway)\b"
    r"(?! Patrol| (?i:closures)))"
)
NO_ROAD = re.compile(r"(?i)(?:(?:state|county|national|highway) )+\w+|wall st\w*")
LANDMARK = re.compile(
    r"(?i)(?:\b(?:at|between|btwn|from|to|through|near|past|via|use|take|off|by|(?:north|south|east|west) of|before"
    r"|after|in|on|along|around|surrounding|\d{3,})|[@/]) ?(?:the )?#?$"
)
PART_OF_ROAD = re.compile(r"(?i)(?:lanes?|traffic|closures?|closed|areas|ramps?|bound|directions) on (?:the )?#?$")
ROAD_NEWS = re.compile(
    r"(?i)\b(?:(?P<reopened>re-?open(?:ed|s)?|(?:back|now) open|(?:is )?open again|no longer closed"
    r"|(?:is|are|remains?) open)"
    r"|(?P<closed>closed|closes|closures?|shut(?: ?down)?|blocked|impassable|washed out))\b"
)
PARTLY = re.compile(
    r"(?i)(?<!all )(?<!-)\b(?-i:lanes?|LANES)\b"
    r"|\b(?:partial\w*|partly|parts? of|portions?|sections?|some|ramps?|most)\b"
)
ONE_WAY = re.compile(r"(?i)\b(?:(?:north|south|east|west)bound|[NSEW]B)\b")
STRETCH = re.compile(r"(?i)\b(?:between|from|at|near) [^,;]{3,60}")
JOINED = re.compile(r"\.?,? (?:(?:and|&) (?:the )?)?")
GOVERNS = re.compile(r"(?i):? (?:(?:on|of|the|all|lanes|\w+bound) )*")  # between "closed" and the road it closes
OF_SOMETHING_ELSE = re.compile(r"(?i)\b(?:roads|schools?|store|office|park|shelter|library|cent(?:er|re))\b")


def _named(sentence: str) -> list[tuple[int, int]]:
    """The roads that are spoken of, without those that only say where: "between Mill Road and Kiln Avenue"."""
    found, landmark = [], 0
    for match in ROAD.finditer(sentence):
        numbered = match[0][-1].isdigit()
        name = match[0] if numbered else trim(match[0], keep="end")
        start = match.end() - len(name)
        joined = landmark and re.fullmatch(r"\.? (?:and|&) (?:the )?", sentence[landmark:start])
        before = sentence[max(0, start - 24) : start]
        if joined or (LANDMARK.search(before) and not PART_OF_ROAD.search(before)):
            landmark = match.end()
        elif numbered or (is_name(name, start) and not NO_ROAD.fullmatch(name)):
            found.append((start, match.end()))
    return found


def _state(sentence: str, named: list[tuple[int, int]], at: int) -> re.Match[str] | None:
    """The word on one road: straight before its list, or else after it."""
    first = last = at
    while first and JOINED.fullmatch(sentence, named[first - 1][1], named[first][0]):
        first -= 1
    while last + 1 < len(named) and JOINED.fullmatch(sentence, named[last][1], named[last + 1][0]):
        last += 1
    start, end = named[first][0], named[last][1]
    stop = min(end + 100, named[last + 1][0] if last + 1 < len(named) else len(sentence))
    after = list(ROAD_NEWS.finditer(sentence, end, stop))
    before = list(ROAD_NEWS.finditer(sentence, named[first - 1][1] if first else 0, start))
    if before and GOVERNS.fullmatch(sentence, before[-1].end(), start) and not (first and after):
        return before[-1]
    state = next((state for state in after if state.lastgroup == "reopened"), after[0] if after else None)
    return None if state and OF_SOMETHING_ELSE.search(sentence, end, state.start()) else state


def roads(sentence: str) -> Iterator[Notice]:
    named = _named(sentence) if ROAD_NEWS.search(sentence) else []
    for at, (start, end) in enumerate(named):
        state = _state(sentence, named, at)
        if not state or not is_asserted(sentence, state.start(), state.end()):
            continue
        stop = named[at + 1][0] if at + 1 < len(named) else len(sentence)
        around = f"{clause_before(sentence, start)[-30:]} {sentence[end:stop]}"
        partly = PARTLY.search(around) or len({way.lower() for way in ONE_WAY.findall(around)}) == 1
        status = "open" if re.fullmatch(r"(?i)(?:is|are|remains?) open", state[0]) else str(state.lastgroup)
        stretch = STRETCH.search(sentence, end, stop)
        yield Notice(
            "road", sentence[start:end], f"partly {status}" if partly else status, start, stretch[0] if stretch else ""
        )
