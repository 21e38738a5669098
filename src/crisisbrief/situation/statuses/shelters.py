"""What a sentence says of named shelters."""

import re
from collections.abc import Iterator

from crisisbrief.situation.statuses.notice import (
    SPACED,
    WORD,
    Notice,
    Span,
    holds_now,
    is_name,
    lists,
    name_before,
    written,
)
from crisisbrief.situation.statuses.spelling import subject_key
from crisisbrief.situation.wording import is_asserted
from crisisbrief.tagging.places.gazetteer import sites
from crisisbrief.tagging.places.names import key

# For Polars, on text in lower case.
OF_SHELTER = (
    "shelter|evac[a-z]* (?:cent|ctr|site|point|location)|evacuees (?:can|should) go"
    "|(?:to|for|taking in|accepting) evacuees|(?:reception|relief) cent|refugio|albergue"
)

BUILDING = (
    r"(?i:school|high|hs|elem(?:entary)?|cent(?:er|re)|ctr|church|casino|college|university|park|fairgrounds?|arena"
    r"|gym(?:nasium)?|forum|hall|library|coliseum|stadium|complex|armory|ymca|academy|marae|mosque|temple|auditorium)\b"
)
VENUE = re.compile(
    rf"(?<![\w@#]){SPACED}{{1,5}}?(?:(?P<building>(?i:(?:middle|primary|secondary|community) )?{BUILDING}"
    rf"(?:(?: (?:&|and) Rec\w*| (?i:rec|recreation|community|middle|family|civic))? {BUILDING})*)"
    rf"(?:(?<=(?i:church|ersity|ollege)) (?:of|OF) (?:{WORD} ){{0,2}}{WORD})?"
    r"|(?i:shelter(?= (?:is|has|was|will)\b)))"
    r"(?! (?i:rd|road|ave|avenue|dr|drive|blvd|street|st|district|area|fire|county)\b)"
)
JOINT = re.compile(r",? (?:and|&) (?:the )?|, ")
CUE = re.compile(rf"(?i)(?:{OF_SHELTER})(?!(?:ing|ed)?[ -]in[ -]place)")
LINKING = r"(?:is|are|an?|the|now|also|being|used|serving|providing|designated|official|available|located|for \w+)"
OFFERED = re.compile(
    rf"(?i)(?:shelters?|cent(?:er|re)s?|sites?|points?|locations?)(?:\s?[:–—-]| (?:{LINKING} )*(?:at|include)\b| open"
    r"| (?:is|will be)(?: the)? (?-i:[A-Z]))|^#?(?:evac\w*|shelter|reception)\b"
    r"|\b(?:staying|sheltered|sheltering) at|taking in"
    r"|\b(?:open(?:s|ed|ing)?|set up|established|activated|operating|abiert[oa]s?)\b|(?:refugio|albergue)s?(?::| en)"
    rf"|\b(?:is|are|as|into) (?:{LINKING} )*(?:evacuation |emergency )?(?:shelter|cent(?:er|re)|site)"
)
# A sentence with one of these speaks of a shelter without offering it.
NO_OFFER = re.compile(
    r"(?i)\b(?:not|needed|needs?(?! (?:of )?(?:an? )?(?:shelter|place))|died|dead|donat\w+|volunteers?|transport\w*"
    r"|w(?:as|ere) used|served)\b"
)
WANTED = re.compile(r"(?i)\b(?:need|want|ask\w*|urg\w+|tr(?:y|ied|ying)) (?:\w+ )?to open")
PLANNED = re.compile(
    r"(?i)\b(?:will (?:also )?(?:be |serve )?(?:open\w*|the|at|an?|used|as)|to (?:be )?open(?:ed)?(?! more)"
    r"|(?:is|are) opening|open(?:s|ing)\b.{0,40}?(?:\d ?[ap]m?\b|\b(?:noon|today|tonight|tomorrow|\w+day)\b))"
)
STATE = re.compile(
    r"(?i)\b(?:(?P<reopened>re-?opened|open again|no longer full|has (?:room|space))"
    r"|(?P<moved>(?:mov|relocat|transferr)(?:ed|ing|es))"
    r"|(?P<full>full(?![- ](?:list|details|story|service|of))|(?:at|to|reached(?: its)?) capacity|llen[oa]"
    r"|not accepting (?:any )?(?:new|more)|no (?:more )?(?:beds|room|space))"
    r"|(?P<closing>will (?:be )?clos(?:e|ed|ing)|closing|to close|closes (?:at|on|today|tonight|tomorrow))"
    r"|(?P<closed>clos(?:ed|es)|shut|no longer|(?:was|is|been|being) evacuated|cerrad[oa])"
    r"|(?P<open>open(?:s|ed)?|accepting(?! donat)|abiert[oa]))\b"
)
SENT_THERE = re.compile(
    r"(?i)\b(?:mov\w+|relocat\w+|go|head|directed|diverted|sent|taken|transferred)(?: \w+){0,2} to (?:the )?$"
)
UNUSED = re.compile(
    r"(?i) (?:\w+ ){0,2}(?:not(?! accepting)|cannot|won['’]t|isn['’]t)\b"
    r"|(?: shelter)?(?: was open|(?: is| was| has| been)+ (?:in|near|under|on|flood\w+|burn\w+|destroyed|damaged))\b"
)
OF_OTHERS = re.compile(r"(?i)shelters|\b(?:others?|another|second|road|classes|schools|one|I['’]m)\b")


def _venues(sentence: str) -> list[Span]:
    """Buildings that have a name of their own. "Valley Center" is a town."""
    found = []
    for match in VENUE.finditer(sentence):
        generic = len(sentence[match.start("building") : match.end()].split()) if match["building"] else 1
        span = name_before(sentence, match.span(), generic)
        name = written(sentence, span)
        if is_name(sentence, span) and subject_key("shelter", name).words and not sites(key(name)):
            found.append(span)
    return found


def _state(sentence: str, first: int, listed: list[Span], stop: int) -> re.Match[str] | None:
    """The word on a list of venues: the last change that follows it, or else what comes before the `first` venue."""
    end = listed[-1][1]
    after = [s for s in STATE.finditer(sentence, end, stop) if not OF_OTHERS.search(sentence, end, s.start())]
    changes = [state for state in after if state.lastgroup != "open"]
    destination = sentence.endswith(" to ", 0, listed[0][0])  # "moved from Ashby Hall to Brook College"
    introduces = [] if destination else list(STATE.finditer(sentence, 0, first))[-1:]
    return next(iter(changes[-1:] + after + introduces), None)


def _status(sentence: str, span: Span, state: re.Match[str] | None) -> str | None:
    """Where only another sentence of the text speaks of shelters, a venue counts if it is said to be open or full."""
    start, end = span
    status = state.lastgroup if state else None
    clause = sentence[:start].rpartition(";")[2] + sentence[start:].partition(";")[0]
    cued = CUE.search(clause)
    if UNUSED.match(sentence, end):
        return None
    if SENT_THERE.search(sentence, 0, start) and (not state or state.start() < start):
        return "open" if is_asserted(sentence, start, start) else None
    if (status == "open" or (cued and not status)) and (planned := PLANNED.search(clause)):
        announced = is_asserted(clause, planned.start(), planned.start()) and not WANTED.search(clause)
        return "opening" if announced else None
    if state and (cued or status in ("open", "reopened", "full")):
        return status if status == "closing" or holds_now(sentence, *state.span()) else None
    offered = cued and OFFERED.search(f"{sentence[:start]}X{sentence[end:]}") and not NO_OFFER.search(sentence)
    return "open" if offered and holds_now(sentence, start, start) else None


def shelters(sentence: str) -> Iterator[Notice]:
    """For a sentence of a text that speaks of shelters."""
    found = lists(sentence, _venues(sentence), JOINT)
    for at, listed in enumerate(found):
        stop = found[at + 1][0][0] if at + 1 < len(found) else len(sentence)
        state = _state(sentence, found[0][0][0], listed, stop)
        for span in listed:
            status = _status(sentence, span, state)
            if status == "reopened":
                yield Notice("shelter", written(sentence, span), "open", span[0], ends="any")
            elif status:
                yield Notice("shelter", written(sentence, span), status, span[0])
