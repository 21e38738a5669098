"""What a sentence says of evacuation orders and warnings for named areas."""

import re
from collections.abc import Iterator

from crisisbrief.situation.statuses.areas import Areas, areas_after, areas_before
from crisisbrief.situation.statuses.notice import Notice, holds_now, is_said_of

# For Polars, on text in lower case.
OF_EVACUATION = (
    "evac[a-zó]* (?:order|warn|advis|alert|in |of |(?:are )?underway|are in )|ordered to evac|"
    "rden(?:es)? de evacuaci|"
    "(?:mandatory|voluntary|level [123]|pre-?|lifte?[ds]|order[a-z]*|being|been) ?(?:the |all |an )?evac|"
    "evacuations? .{0,30}(?:lifted|ordered)"
)
REPORTED = "evacuations reported"  # people are leaving, and the post does not say on what footing

EVACUATION = re.compile(
    r"(?i)\b(?:(?P<warning>(?:voluntary |pre-? ?|level [12] )evac\w*(?: (?:order|warning|notice)s?\b)?"
    r"|evac\w* (?:warning|advisor|alert)\w*)"
    r"|(?P<order>(?:mandatory|level 3) evac\w*(?: (?:order|notice|alert)s?\b)?|evac\w* orders?\b"
    r"|evacuations? (?:\w+ ){0,3}ordered|ordered to evacuate|order(?:s|ed)? (?:the |an )?evacuations?"
    r"|[oó]rden(?:es)? de evacuaci[oó]n)"
    r"|(?P<any>evacuations?(?= (?:\w+ ){0,3}lifted)))"
)
LEAVING = re.compile(
    r"(?i)\b(?:(?P<passive>(?<=being )evacuated|(?<=been )evacuated)|evacuations?(?= (?:are |underway )*(?:in|of)\b))"
)
LIFTED = re.compile(r"(?i)\b(?:(?P<surely>lift(?:ed|s)|rescinded|levant[aó]\w*)|cancel+ed|no longer|ended)\b")
OBJECT = re.compile(r"(?i)(?: (?:the|all|an?|its|some|most|remaining|under|las?))* ")  # from "lifted" to its order
HEADING = re.compile(r"(?i)\W*(?:update\W+)?(?:lifted|rescinded|cancel+ed)\W+(?:the )?")
IN_FORCE = re.compile(r"(?i) (?:in (?:effect|place|force)|appl|needed|necessary|active)")
LATER = re.compile(r"(?i).{0,20}(?:tomorrow|tonight|at \d|at noon)")
TURN = re.compile(r";| (?:but|while|whereas|though|although|and those) ")
UPGRADED = re.compile(r"(?i)\b(?:upgraded to|is now|are now) (?:an order|mandatory)")
CHANGED = re.compile(r"(?i)\b(?:downgraded|reduced|upgraded|changed|now)(?: \w+){0,2}? (?:to )?(?:an? )?(?=[a-z])")
SOME = re.compile(r"(?i)\b(?:some|partial\w*|most)\b")
# What is missing from the end of these may be the word "lifted".
UNFINISHED = re.compile(
    r"(?i)(?:order|evacuation)s? (?:for|of|in) [^.]*(?:\b(?:has|have|been|is|are|was|were) …|\([^)]*)$"
)
BESIDE = 25  # characters from an order within which a word such as "lifted" or "some" is its own


def _areas(sentence: str, cue: re.Match[str], stop: int) -> Areas:
    linked = cue[0].lower().startswith("ordered to") or bool(LIFTED.search(sentence, cue.end(), cue.end() + BESIDE))
    after = areas_after(sentence, cue.end(), stop)
    return after if after.names else areas_before(sentence, cue.start(), linked=linked)


def _ends(sentence: str, cue: re.Match[str], verb: re.Match[str]) -> bool:
    """Whether a word such as "cancelled" is said of the order, and not of a curfew or of classes."""
    if verb[0].lower() == "lifts" and LATER.match(sentence, verb.end()):
        return False
    if verb.start() < cue.start():
        return bool(OBJECT.fullmatch(sentence, verb.end(), cue.start()) or HEADING.fullmatch(sentence, 0, cue.start()))
    in_force = verb[0].lower() != "no longer" or IN_FORCE.match(sentence, verb.end())
    return bool(in_force) and is_said_of(sentence, cue.end(), verb.start())


def evacuations(sentence: str) -> Iterator[Notice]:
    cues = [] if UNFINISHED.search(sentence) else list(EVACUATION.finditer(sentence))
    for at, cue in enumerate(cues):
        following = cues[at + 1] if at + 1 < len(cues) else None
        stop = following.start() if following else len(sentence)
        if turn := TURN.search(sentence, cue.end(), stop):
            stop, following = turn.start(), None
        lifted = LIFTED.search(sentence, max(cue.start() - BESIDE, cues[at - 1].end() + BESIDE if at else 0), stop)
        if lifted and not _ends(sentence, cue, lifted):
            if lifted["surely"]:  # it may be the order that is lifted after all
                continue
            lifted = None
        if not holds_now(sentence, *(lifted or cue).span()) and not (lifted and lifted[0].lower() == "no longer"):
            continue
        areas = _areas(sentence, cue, stop)
        status, ends = str(cue.lastgroup), ""
        changed = CHANGED.search(sentence, cue.end(), stop + 1)
        if following and changed and changed.end() >= stop - 4:
            status, ends = str(following.lastgroup), status
        elif status == "warning" and UPGRADED.search(sentence, cue.end(), stop):
            status, ends = "order", status
        elif lifted:
            some = areas.part or SOME.search(sentence, 0, cue.end() + BESIDE)
            status, ends = "partly lifted" if some else "lifted", status
        for name in areas.names if status != "any" else ():
            yield Notice("evacuation", name, status, cue.start(), ends, part=not ends and (areas.part or areas.wide))


def departures(sentence: str) -> Iterator[Notice]:
    """The areas that people are leaving, in a sentence that speaks of no order or warning."""
    for cue in () if EVACUATION.search(sentence) or LIFTED.search(sentence) else LEAVING.finditer(sentence):
        if holds_now(sentence, *cue.span()):
            before = areas_before(sentence, cue.start(), linked=True) if cue["passive"] else Areas([])
            for name in before.names or areas_after(sentence, cue.end(), len(sentence)).names:
                yield Notice("evacuation", name, REPORTED, cue.start())
