"""Whether a sentence asserts what it says, or only asks, fears, denies or remembers it."""

import re

from crisisbrief.text import sentences

RUMOUR = re.compile(
    r"rumou?r|\bunconfirmed|\bunverified|not (?:yet |been )*(?:confirmed|verified|true)|\bfalse\b|\bfake\b|\bhoax"
    r"|\buntrue|\bden(?:y|ies|ied)\b|\b(?:i|i['’]m|i['’]ve|we|just) hear(?:d|ing)?\b|^hearing\b|\bapparently"
    r"|\bsupposedly|\ballegedly|\bi think\b|\bsomeone (?:said|told)|\b(?:a|this|emergency|evacuation) drill\b"
    r"|\bsin confirmar|\bextraoficial|\bno confirmad|\bsupuestamente|\bdesmient|\bfalso\b|\bsimulacro"
)
UNREAL = re.compile(
    r"\b(?:will|would|could|might|may(?! \d)|can(?! (?:now )?(?:confirm|go))"
    r"|should|shall|won['’]t|going to|gonna|if|unless|whether|imagine"
    r"|expect\w*|forecast\w*|predict\w*|project(?:ed|ions?)|fear\w*|likely|possibl[ey]|potential\w*|maybe|probabl[ey]"
    r"|threatens? to|set to|plans? to|prepar\w+ to|about to|hope[sd]?|consider\w*|podr[ií]an?|se teme\w*|posibles?)\b"
    r"|['’]ll\b"
)
AWAITED = re.compile(r"(?i) (?:(?:is|are|was) )?(?:expected|feared|forecast|projected|predicted|possible|likely|if)\b")
NEGATED = re.compile(r"(?:\b(?:no|not|never|nor|neither|none of|nobody)|n['’]t) (?:\S+ ){0,3}$")
LONG_AGO = re.compile(
    r"\b(?:years?|months?|decades?|century) (?:ago|earlier|before)|\b(?:last|every|each|per|a|this|previous) "
    r"(?:year|decade|summer|winter|season)\b(?![- ]old)|\b(?:last|past) \w+ years|\blast month"
    r"|\banniversary|\bon average|\bannually|\bworldwide"
    r"|\bevery ?day\b|\bprevious (?:record|\w*(?:fire|quake|storm|flood))|\bhace \w+ años|\baño pasado"
)
YEAR = re.compile(r"(?<!since )(?<![\d,.$])\b(?:1[89]|20)\d\d\b(?![,.]\d)")
MONTHS = "january february march april may june july august september october november december".split()
IN_MONTH = re.compile(rf"\b(?:in|last) (?:early |late |mid-)?({'|'.join(MONTHS)})\b")
CLAUSE_END = re.compile(r"[;|•]|: | [-–—]+ |\.\.\.|…|, (?:but|and|with|as|while)\b| but | as | while | with ")


def statements(text: str) -> list[tuple[int, str]]:
    """The sentences that are neither questions nor hearsay, each with its offset. One denial taints the whole text."""
    if RUMOUR.search(text.lower()):
        return []
    found, start = [], 0
    for sentence in sentences(text):
        start = text.index(sentence, start)
        if not re.search(r"\?|¿|^(?:is|are|did|does|has|have|how many) (?:it|there|the|any)", sentence.lower()):
            found.append((start, sentence))
        start += len(sentence)
    return found


def clause_before(sentence: str, position: int) -> str:
    """In lower case, the words of the same clause that come before a position."""
    return CLAUSE_END.split(sentence[max(0, position - 120) : position].lower())[-1]


def is_asserted(sentence: str, start: int, end: int) -> bool:
    """Whether these words of a sentence are neither a forecast nor denied."""
    before = clause_before(sentence, start)
    unreal = UNREAL.search(before + sentence[start:end].lower()) or AWAITED.match(sentence, end)
    return not (unreal or NEGATED.search(before))
