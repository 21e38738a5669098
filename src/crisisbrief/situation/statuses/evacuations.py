"""What a sentence says of evacuation orders and warnings for named areas."""

import re
from collections.abc import Iterator

from crisisbrief.situation.hazards import regions
from crisisbrief.situation.statuses.notice import SPACED, WORD, Notice, trim
from crisisbrief.situation.wording import is_asserted

# For Polars, on text in lower case.
OF_EVACUATION = (
    r"evac[a-zó]* (?:order|warn|advis|alert)|(?:mandatory|voluntary|lifte?[ds]) (?:the |all )?evac|to evacuate|"
    r"evacuations? .{0,20}(?:lifted|ordered)|rden(?:es)? de evacuaci"
)

ORDER = (
    r"mandatory evac\w*(?: orders?| notices?)?|evac\w* orders?|evacuations? (?:\w+ ){0,2}ordered|ordered to evacuate"
    r"|order(?:s|ed) (?:the )?evacuations?"
)
EVACUATION = re.compile(
    r"(?i)\b(?:(?P<warning>voluntary evac\w*(?: orders?| warnings?| notices?)?|evac\w* (?:warning|advisor|alert)\w*)"
    rf"|(?P<order>{ORDER}|[oó]rden(?:es)? de evacuaci[oó]n)|(?P<any>evacuations?(?= (?:\w+ ){{0,3}}lifted)))"
)
LIFTED = re.compile(r"(?i)\b(?:lift(?:ed|s)|rescinded|cancel+ed|no longer|ended|levant[aó]\w*)\b")
TURN = re.compile(r";| (?:but|while|whereas|though|although|and those) ")
UPGRADED = re.compile(r"(?i)\b(?:upgraded to|is now|are now) (?:an order|mandatory)")
EVERYWHERE = "All areas"
ALL_LIFTED = re.compile(
    r"(?i)\ball (?:remaining )?evacuation(?:s| orders)(?: and warnings)?(?: for the \w+ \w*fire)?"
    r" (?:have been|have now been|are|were) lifted\W*(?:#\w+\W*)*$"
)
# What is missing from the end of these may be the word "lifted".
UNFINISHED = re.compile(
    r"(?i)(?:order|evacuation)s? (?:for|of|in) [^.]*"
    r"(?:\b(?:has|have|been|is|are|was|were) …|\([^)]*)$"
)
CHANGED = re.compile(r"(?i)\b(?:downgraded|reduced|upgraded|changed|now)(?: \w+){0,2}? (?:to )?(?:an? )?(?=[a-z])")
LIMIT = rf"(?i:north|south|east|west) of #?(?:{WORD}|\d+)(?: (?!(?i:north|south|east|west) of)(?:& )?(?:{WORD}|\d+))*"
BOUNDS = re.compile(rf"{LIMIT}(?:[.,;]*(?: and| &)? [-–—]*{LIMIT})*")
LEADS_TO_AREA = re.compile(
    r"(?:[ ,]+(?:is|are|was|were|has|have|been|now|also|still|remains?|issued|ordered|lifted|declared|announced|just"
    r"|in (?:effect|place)|no longer|upgraded to (?:an order|mandatory)|expanded|given|siguen?|vigentes?))*"
    r"(?::|[ ,]+(?:for|in|of|para|en)\b:?)"
    r"(?: (?:the|following|areas?|communit\w+|residents|people|those|homes|everyone|everything|living|all|city|town"
    r"|(?P<part>parts?|portions?|some|low-lying)|of|in|neighbou?rhoods?)\b:?)* [-–—]*",
    re.IGNORECASE,
)
WIDE = re.compile(r"(?i)\b(?:county|counties|parish|province|district)\b")
NARROWED = re.compile(r"(?: residents)? (?:living|who|outside|along)\b")
IN_ZONE = re.compile(r"\W+(?:in |for )?(?i:zones?) [A-Z\d]")  # the zone is the subject, and the city only says where
VAGUE = re.compile(
    r"(?i)(?:north|south|east|west)(?:side|ern)?|national|(?:whole )?state|united states|carolinas|dakotas|.{0,2}"
    r"|.*['’]s|one|two|three|four|five|six|seven|eight|nine|ten|canyon|valley|county"
)
AREA = rf"#?{SPACED}{{0,3}}{WORD}(?: \d\b)?"
AREAS = re.compile(rf"{AREA}(?:(?:,? and|,| &) (?:the )?{AREA}){{0,7}}")
AREAS_BEFORE = re.compile(
    rf"(?P<part>(?i:parts?|portions?) of )?(?P<areas>{AREAS.pattern})(?: residents| area)?"
    r"(?: (?:is|are|was|were|has|have|been|now|still|also|remains?|placed|no longer))*(?: under(?: an?)?)? $"
)


def _areas(sentence: str, cue: re.Match[str], stop: int) -> tuple[list[str], bool]:
    """The areas that an order or warning is for, and whether only parts of them are meant."""
    lead = LEADS_TO_AREA.match(sentence, cue.end())
    found = lead and AREAS.match(sentence, lead.end(), stop)
    bounds = BOUNDS.search(sentence, cue.end(), stop)
    if found and bounds and 0 < bounds.start() - found.end() <= 2 and trim(found[0], keep="start") == found[0]:
        return [found[0]], True  # "Ashby north of the river"
    gap = sentence[cue.end() : bounds.start()] if bounds else ""
    if (
        bounds
        and len(gap) < 60
        and not re.search(r" [A-Z]$", bounds[0])
        and not re.search(r"\b(?:fire|blaze|burn\w*|flood\w*) (?:\w+ )?$", gap)
    ):
        cut = " …" if "…" in sentence[bounds.end() : bounds.end() + 14] else ""
        return [bounds[0][0].upper() + bounds[0][1:].replace("#", "").rstrip(".") + cut], False
    if lead and found:
        listed, part = found[0], bool(lead["part"] or (lead[0].endswith(" in ") and WIDE.search(found[0])))
    elif (
        (found := AREAS_BEFORE.search(sentence, 0, cue.start()))
        and not found[0].endswith("All ")
        and (re.search(r" under | ordered to", found[0] + cue[0]) or LIFTED.search(sentence, cue.end(), cue.end() + 20))
    ):
        listed, part = found["areas"], bool(found["part"])
    else:
        return [], False
    if IN_ZONE.match(sentence, found.end()) and not listed.startswith("Zone"):
        return [], False
    if re.match(r" …| (?:wild)?fire", sentence[found.end() :]):  # the last name is cut short, or is a fire's
        listed = re.sub(r"(?:^|,| and | & )[^,&]*$", "", listed)
    names = _names(listed)
    states = {region.replace(" ", "") for region in regions()}
    # "Grand Isle, Louisiana" is one place, and an order for a state is for parts of it.
    towns = [name for name in names if re.sub(r"^\w+ern | ", "", name.lower()) not in states]
    spaced = [re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name) for name in names]
    return towns or spaced, part or not towns or bool(NARROWED.match(sentence, found.end()))


def _names(listed: str) -> list[str]:
    """The names in a list of areas, up to the first ordinary word."""
    names = []
    for name in re.split(r",? and (?:the )?|, (?:the )?| & ", listed):
        name = re.sub(r"^(?:All|The) |#|-area$", "", name)
        kept = trim(name, keep="start")
        if not VAGUE.fullmatch(kept) and not re.match(r"(?i) (?:wild)?fire", name[len(kept) :]):
            names.append(kept)
        if kept != name:
            break
    return names


def evacuations(sentence: str) -> Iterator[Notice]:
    if ALL_LIFTED.search(sentence) and is_asserted(sentence, 0, len(sentence)):
        yield Notice("evacuation", EVERYWHERE, "lifted", 0, "any")
        return
    if UNFINISHED.search(sentence):
        return
    cues = list(EVACUATION.finditer(sentence))
    for at, cue in enumerate(cues):
        following = cues[at + 1] if at + 1 < len(cues) else None
        stop = following.start() if following else len(sentence)
        if turn := TURN.search(sentence, cue.end(), stop):
            stop, following = turn.start(), None
        areas, part = _areas(sentence, cue, stop)
        level, detail = str(cue.lastgroup), ""
        lifted = LIFTED.search(sentence, max(cue.start() - 25, cues[at - 1].end() + 25 if at else 0), stop)
        changed = following and (match := CHANGED.search(sentence, cue.end(), stop + 1)) and match.end() >= stop - 4
        verb = lifted or cue
        if not is_asserted(sentence, verb.start(), verb.end()) and not (lifted and lifted[0].lower() == "no longer"):
            continue
        if following and changed:
            level, detail = str(following.lastgroup), level
        elif level == "warning" and UPGRADED.search(sentence, cue.end(), stop):
            level, detail = "order", level
        elif lifted:
            some = part or re.search(r"(?i)\b(?:some|partial\w*|most)\b", sentence[: cue.end() + 25])
            level, detail = "partly lifted" if some else "lifted", level
        for area in areas if level != "any" else ():
            yield Notice("evacuation", area, level, cue.start(), detail or ("part" if part else ""))
