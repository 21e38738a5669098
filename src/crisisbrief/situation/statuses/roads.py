"""What a sentence says of named roads and bridges."""

import re
from collections.abc import Iterator

from crisisbrief.situation.statuses.notice import SPACED, Notice, trim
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
    r"|Ave(?:nue)?|Blvd|Boulevard|Drive|Dr|Lane|Ln|Pkwy|Parkway|Causeway|Tunnel|Expressway)\b(?! Patrol| [Cc]losures))"
)
LANDMARK = re.compile(
    r"(?i)(?:\b(?:at|between|btwn|from|to|near|past|via|use|take|off|by|(?:north|south|east|west) of|before|after)"
    r"|[@/]) ?(?:the )?#?$"
)
ROAD_NEWS = re.compile(
    r"(?i)\b(?:(?P<reopened>re-?open(?:ed|s)?|(?:back|now) open|open again|(?:is|are|remains?) open)"
    r"|(?P<closed>closed|closes|closures?|shut(?: ?down)?|blocked|impassable|washed out))\b"
)
PARTLY = re.compile(
    r"(?i)(?<!all )(?<!-)\blanes?\b|\b(?:partial\w*|partly|parts?|portions?|sections?|some|ramps?|most)\b"
)
ONE_WAY = re.compile(r"(?i)\b(?:(?:north|south|east|west)bound|[NSEW]B)\b")
STRETCH = re.compile(r"(?i)\b(?:between|from|at|near) [^,;]{3,60}")


def roads(sentence: str) -> Iterator[Notice]:
    news = list(ROAD_NEWS.finditer(sentence))
    roads, landmark = [], -1
    for match in ROAD.finditer(sentence) if news else ():
        name = match[0] if match[0][-1].isdigit() else trim(match[0], keep="end")
        start = match.end() - len(name)
        joined = landmark >= 0 and re.fullmatch(r"\.? (?:and|&) (?:the )?", sentence[landmark:start])
        if joined or LANDMARK.search(sentence, max(0, start - 16), start):
            landmark = match.end()
        elif " " in name or name[-1].isdigit():
            roads.append((start, match.end(), name))
    for at, (start, end, name) in enumerate(roads):
        stop = roads[at + 1][0] if at + 1 < len(roads) else len(sentence)
        before = [state for state in news if state.end() <= start and (at == 0 or state.start() >= roads[at - 1][1])]
        governs = before and re.fullmatch(
            r"(?i):? (?:(?:on|of|the|all|lanes|\w+bound) )*", sentence[before[-1].end() : start]
        )
        after = [state for state in news if end <= state.start() < end + 90]
        listed = re.fullmatch(r"\.?,? (?:and |& )?", sentence[end:stop])
        if not governs and after and (after[0].start() < stop or listed):
            state = ([s for s in after if s.start() < stop and s.lastgroup == "reopened"] or after)[0]
            if re.search(
                r"(?i)\b(?:roads|schools?|store|office|park|shelter|library|cent(?:er|re))\b",
                sentence[end : state.start()],
            ):
                continue
        elif governs:
            state = before[-1]
        else:
            continue
        if is_asserted(sentence, state.start(), state.end()):
            around = clause_before(sentence, start)[-30:] + sentence[start:stop]
            partly = (
                PARTLY.search(around.replace(name, "")) or len({way.lower() for way in ONE_WAY.findall(around)}) == 1
            )
            status = "open" if re.match(r"(?i)is|are|remain", state[0]) else str(state.lastgroup)
            stretch = STRETCH.search(sentence, end, stop)
            yield Notice("road", name, f"partly {status}" if partly else status, start, stretch[0] if stretch else "")
