"""What a sentence says of named shelters."""

import re
from collections.abc import Iterator

from crisisbrief.situation.statuses.notice import SPACED, Notice, is_name, trim
from crisisbrief.situation.wording import is_asserted

# For Polars, on text in lower case.
OF_SHELTER = (
    "shelter|evac[a-z]* (?:cent|site|point)|evacuees (?:can|should) go|(?:reception|relief) cent|refugio|albergue"
)

VENUE = re.compile(
    rf"(?<![\w@#]){SPACED}{{1,5}}?(?i:(?:high|middle|elementary|primary|secondary) school|school|high|hs|elementary"
    r"|community (?:cent(?:er|re)|park|college)|cent(?:er|re)|church|casino|college|university|park|fairgrounds?|arena"
    r"|gym(?:nasium)?|forum|hall|library|coliseum|stadium|complex|armory|ymca|academy|marae|mosque|temple|auditorium"
    r"|shelter(?= (?:is|has|was|will)\b))"
    r"\b(?! (?i:high|middle|elementary|school|community|cent(?:er|re)|church|gym|rd|road|ave|avenue|dr|drive|blvd)\b)"
)
NAMELESS = re.compile(
    r"(?i)(?:(?:high|middle|elementary|community|senior|recreation|evacuation|animal|small|large|storm|homeless) )*\w+"
)
CUE = re.compile(rf"(?i)(?:{OF_SHELTER})(?!(?:ing|ed)?[ -]in[ -]place)")
LINKING = r"(?:is|are|an?|the|now|also|being|used|serving|providing|designated|official|available|located|for \w+)"
OFFERED = re.compile(
    rf"(?i)(?:shelters?|cent(?:er|re)s?|sites?|points?|locations?)(?:\s?[:–—-]| (?:{LINKING} )*(?:at|include)\b| open)"
    r"|\b(?:open(?:s|ed|ing)?|set up|established|activated|operating|abiert[oa]s?)\b|(?:refugio|albergue)s?(?::| en)"
    rf"|\b(?:is|are|as) (?:{LINKING} )*(?:evacuation |emergency )?(?:shelter|cent(?:er|re)|site)"
)
# A sentence with one of these speaks of a shelter without offering it.
NO_OFFER = re.compile(
    r"(?i)\b(?:not|needed|needs?(?! (?:of )?(?:an? )?(?:shelter|place))|died|dead|donat\w+|volunteers?)\b"
)
STATE = re.compile(
    r"(?i)\b(?:(?P<reopened>re-?open(?:s|ed)|open again|no longer full|has (?:room|space))"
    r"|(?P<moved>(?:mov|relocat|transferr)(?:ed|ing|es))"
    r"|(?P<full>full(?![- ](?:list|details|story|service|of))|(?:at|to|reached(?: its)?) capacity|llen[oa])"
    r"|(?P<closing>will (?:be )?clos(?:e|ed|ing)|closing|to close)"
    r"|(?P<closed>clos(?:ed|es)|shut|no longer|(?:was|is|been|being) evacuated|cerrad[oa])"
    r"|(?P<open>open(?:s|ed)?|accepting(?! donat)|abiert[oa]))\b"
)
SENT_THERE = re.compile(
    r"(?i)\b(?:mov\w+|relocat\w+|go|head|directed|sent|taken|transferred)(?: \w+){0,2} to (?:the )?$"
)
UNUSED = re.compile(r"(?i) (?:\w+ ){0,2}(?:not|cannot|won['’]t|isn['’]t)\b")
OF_OTHERS = re.compile(r"(?i)shelters|\b(?:others?|another|second|road|classes|schools)\b")


def _state(sentence: str, venues: list[tuple[int, int]], at: int) -> re.Match[str] | None:
    """The word on one venue: what follows it (or the last of its list), or else what introduces the list."""
    while at + 1 < len(venues) and re.fullmatch(
        r",? (?:and|&) (?:the )?|, ", sentence[venues[at][1] : venues[at + 1][0]]
    ):
        at += 1
    end, stop = venues[at][1], venues[at + 1][0] if at + 1 < len(venues) else len(sentence)
    after = [
        state for state in STATE.finditer(sentence, end, stop) if not OF_OTHERS.search(sentence, end, state.start())
    ]
    changes = [state for state in after if state.lastgroup != "open"]
    destination = sentence.endswith(" to ", 0, venues[at][0])  # "moved from Ashby Hall to Brook College"
    introduces = [] if destination else list(STATE.finditer(sentence, 0, venues[0][0]))[-1:]
    return next(iter(changes[-1:] + after + introduces), None)


def shelters(sentence: str, text: str) -> Iterator[Notice]:
    """Where only another sentence of the text speaks of shelters, a venue counts if it is said to be open or full."""
    if not CUE.search(text):
        return
    names = ((match.end(), trim(match[0], keep="end")) for match in VENUE.finditer(sentence))
    venues = [
        (end - len(name), end) for end, name in names if is_name(name, end - len(name)) and not NAMELESS.fullmatch(name)
    ]
    for at, (start, end) in enumerate(venues):
        name, state = sentence[start:end], _state(sentence, venues, at)
        status = state.lastgroup if state else None
        cued = CUE.search(sentence[:start].rpartition(";")[2] + sentence[start:].partition(";")[0])
        if UNUSED.match(sentence, end):
            continue
        if SENT_THERE.search(sentence, 0, start) and (not state or state.start() < start):
            yield Notice("shelter", name, "open", start)
        elif state and (cued or status in ("open", "reopened", "full")):
            if status == "closing" or is_asserted(sentence, state.start(), state.end()):
                again = status == "reopened"
                yield Notice("shelter", name, "open" if again else str(status), start, "again" if again else "")
        elif (
            cued and OFFERED.search(sentence) and not NO_OFFER.search(sentence) and is_asserted(sentence, start, start)
        ):
            yield Notice("shelter", name, "open", start)
