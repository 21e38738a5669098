"""The figures that one text states. Whose they are, and whether to believe them, is decided elsewhere."""

import re

from crisisbrief.situation.figures.measures import (
    AREA,
    CASUALTIES,
    CONTAINED,
    DAMAGED,
    DEAD,
    DESTROYED,
    DISPLACED,
    EITHER,
    EVACUATED,
    INJURED,
    MEASURES,
    MISSING,
    OF_ONE_FIRE,
    ORDERED,
    OUTAGES,
    Measure,
    Stated,
)
from crisisbrief.situation.hazards import ANY_DISASTER, EDGE
from crisisbrief.situation.wording import IN_MONTH, LONG_AGO, MONTHS, YEAR, clause_before, is_asserted, statements
from crisisbrief.text.amounts import WORDS, Amount, amounts

# For Polars, on text in lower case: every text that states a figure matches both.
HAS_NUMBER = rf"[0-9]|{EDGE}(?:{WORDS}|dozen|hundred|thousand|million|mill[oó]n){EDGE}|contain|accounted for|missing"
HAS_MEASURE = (
    "dead|death|die[ds ]|die$|kill|toll|fatalit|lives|perish|drown|muer|fallec|injur|hurt|wound|herid|lesionad|missing|"
    "unaccounted|desaparec|evac|flee|fled|displac|forced|leave|destr|damag|dañad|burn|lost|level|raze|acre|hect|"
    r"sq(?:uare|\.)? ?[mk]|km2|km²|[0-9] ?ha\b|contain|conten|controlad|power|electric|outage|sin luz|dark"
)

AREA_UNIT = re.compile(
    r"[ -]?(?:(?P<acres>acres?)|(?P<hectares>hect[aá]re?a?s?|ha)|(?P<square_miles>sq(?:uare|\.)?[ -]?mi(?:les?)?)"
    r"|(?P<square_km>sq(?:uare|\.)?[ -]?k(?:ms?|ilomet\w+)|km2|km²))(?!\w)"
)
COMPARED = r"\b(?:(?:threat\w+|than the|spot fire\w*|from) (?:\w+ )?|size (?:of|as) (?:[^.;,]{0,30}\(|\w+ )?)$"
PERCENT = re.compile(r"[ -]?(?:%|per ?cent|pct|por ciento)")
EVERYONE = "people|ppl|persons?|individuals|others?|residents?|victims?|souls|personas?"
SOME = (
    "firefighters?|firemen|child(?:ren)?|kids|students?|adults?|teachers?|m[ae]n|wom[ae]n|workers?|employees?|officers?"
    "|soldiers|responders|civilians?|tourists?|passengers?|patients?|deput(?:y|ies)|agents?|fishermen|sailors|miners|inmates|niños|bomberos"
)
BUILDINGS = "structures?|homes?|houses?|buildings?|residences|properties|dwellings|viviendas|casas|edificios"
CUSTOMERS = "customers|homes(?: (?:and|&) businesses)?|households|houses|clientes|hogares"
NOUN = re.compile(rf"[ -]?(?:(?P<everyone>{EVERYONE})|(?P<some>{SOME})|(?P<things>{CUSTOMERS}|{BUILDINGS}))\b")
FILLER = re.compile(
    r"(?:[ ]?\b(?:are|were|was|is|have|has|had|been|being|now|still|already|also|so far|remain\w*|reported(?:ly)?"
    r"|confirmed|officially|known to|said to|found|left|listed as|declared|pronounced|currently|completely|totally"
    r"|\w+[ -]related|(?:trying|attempting) to \w+"
    r"|la cifra de|el n[uú]mero de|han|sido|fueron|siguen|resultaron)\b)* ?"
)
DOWN = (
    r"(?:without|w/o|with no|no|out of|lost|lose|losing) (?:electric\w*|power)|(?:power )?outages|in the dark"
    r"|sin (?:luz|electri\w*)"
)
RUINED = r"destroyed(?! or\b)|burn(?:ed|t)(?! acre)|lost(?! power| electr)|level+ed|razed|flattened|destruid[oa]s"
# What follows "<number> <noun> <filler>", by what the noun is.
OF_PEOPLE = {
    DEAD: r"dead(?!(?: or | and | & |/)(?:missing|injured|wounded)| bod)|deaths?|died|dies?"
    r"|killed(?! (?:or|and) (?:inj|wou|miss))"
    r"|fatalit(?:y|ies)|perished|shot dead|lives (?:\w+ ){0,2}lost|(?:lost|lose) their lives"
    r"|(?:muert[oae]s?|fallecid[oa]s?|murieron)(?! y (?:desap|herid))|v[ií]ctimas (?:mortales|fatales)",
    INJURED: r"injured|injuries|hurt|wounded|herid[oa]s?|lesionad[oa]s",
    MISSING: r"missing(?! (?:\w+ ){0,3}(?:found|located|safe|rescued))|unaccounted|desaparecid[oa]s?",
    ORDERED: r"(?:ordered|told) to (?:evacuate|leave|flee)|under (?:a )?(?:mandatory evac\w+|evacuation orders?)",
    EVACUATED: r"evacuated?(?! to (?:\w+ ){0,2}(?:hospital|high|school))"
    r"|evacuees|fled|flee|(?:forced|had) to (?:evacuate|flee|leave)|forced from|evacuad[oa]s",
    DISPLACED: r"displaced|desplazad[oa]s",
    OUTAGES: DOWN,
}
OF_THINGS = {
    EITHER: r"(?:damaged|destroyed|lost) ?(?:or|and|&|/) ?(?:damaged|des(?:troyed)?\b|lost)(?! (?:\d|another))",
    OUTAGES: DOWN,
    DESTROYED: RUINED,
    DAMAGED: r"damaged(?! or\b)|dañad[oa]s",
}
RISES = (
    r"(?:\b(?:to|at|is|now|hits?|reach\w*|tops?|topped|pass\w*|surpass\w*|exceed\w*|cross\w*|nears?|of|a|en) |[:=] ?)"
)
CONTAINED_AT = re.compile(rf"\b(?:contain(?:ment|ed)|contenido)\b[a-z ]{{0,32}}(?:from \d+%? to |{RISES}| )$")
# What comes straight before the number.
DONE_TO_PEOPLE = {
    DEAD: rf"\b(?:kill(?:s|ed|ing)?|mat[aó]) |(?:(?:death|quake|flood|fire|storm|typhoon|blast|crash) toll|death count"
    r"|(?:number of|total) (?:dead|deaths|fatalities)"
    rf"|(?:cifra|n[uú]mero) de (?:muertos|fallecidos))\b(?P<gap>(?:(?!injur|missing|wound)[^;:!]){{0,70}}?){RISES}"
    r"|death toll |(?:^|[,;.|\d] ?)(?:dead|deaths|fatalities): ?",
    INJURED: r"\b(?:injur(?:es|ed|ing)|wound(?:s|ed|ing)) "
    rf"|(?:number of (?:people )?injured|injury toll)[a-z ]{{0,30}}{RISES}"
    r"|(?:^|[,;.|\d] ?)(?:injured|injuries): ?",
    MISSING: rf"(?:number of (?:people )?missing|missing list|list of (?:the )?missing)[a-z ]{{0,40}}{RISES}"
    r"|(?:^|[,;.|\d] ?)missing: ?",
    EVACUATED: r"\b(?:evacuat(?:es|ed:?)|(?:forc\w+|prompt\w+) (?:the )?(?:mandatory )?evacuations? of) ",
    DISPLACED: r"\bdisplac(?:es|ed|ing) ",
    OUTAGES: r"\b(?:(?:knock\w*|cuts?) (?:out |off )?(?:power|electricity)(?: out)? (?:to|for)"
    r"|power (?:is |was |remains )?(?:still )?out (?:to|for)|outages? (?:\w+ )?affect\w*) ",
}
DONE_TO_THINGS = {
    EITHER: r"\b(?:damag|destroy)\w+ (?:or|and) (?:damag|destroy)\w+ ",
    DESTROYED: r"\b(?:destroy(?:s|ed|ing)?|burn(?:s|ed|t)(?: down)?|level+ed|razed|flattened) ",
    DAMAGED: r"\bdamag(?:es|ed|ing) ",
    OUTAGES: DONE_TO_PEOPLE[OUTAGES],
}


def _table(patterns: dict[Measure, str], ending: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<m{MEASURES.index(m)}>{words}){ending}" for m, words in patterns.items()))


AFTER_PEOPLE, AFTER_THINGS = _table(OF_PEOPLE, r"(?!\w)"), _table(OF_THINGS, "")
BEFORE_PEOPLE, BEFORE_THINGS = _table(DONE_TO_PEOPLE, "$"), _table(DONE_TO_THINGS, "$")
# With no noun of its own, a number that follows its verb must end the phrase: "kills 4 in", not "kills 4 horses".
PHRASE_END = re.compile(
    r" ?(?:$|[,;:!|)\"”#@(]|\.(?!\d)|[-–—] |[–—])| (?:in|as|after|and|&|at|on|across|from|with|so far|since|amid|but"
    r"|while|near|including|following|according|officials?|says?|said|by|via|due|today|now|overnight|dead|lives"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|injur\w+|leav\w+|destroy\w+|por|tras|en|el|la|los|y)\b"
)
ANIMALS = re.compile(
    r"\b(?:animals?|(?:race)?horses?|thoroughbreds?|pets?|dogs?|cats?|cattle|cows?|livestock|sheep|pigs?|hogs?|birds?"
    r"|chickens?|poultry|turkeys|calves|goats?|fish|whales?|trees|animales|caballos|mascotas)\b"
)
LABELLED = re.compile(rf"\b(?P<noun>{BUILDINGS}) (?P<verb>destroyed|lost|damaged): ?$")
NOT_A_COUNT = re.compile(  # the number before "dead" or "acres" is an increase, a part, a rank or a name
    r"(?:\b(?:another|additional|extra|further|including|includes?|incl\.?|among|of (?:the|those|whom|which|them)|by"
    r"|first|last|other|least of|category|cat|magnitude|mag|day|no\.?|top|age[ds]?|highway|hwy|route|channel|station"
    r"|terminal|gate|zone|floor|level|ward|block|unit|district|sector|phase|platform|line|flight|exit|grade"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|january|february|march|april|june|july|august|\w+ber"
    r"|grew|added|gained|otros|otras|entre ellos|out of)\.?|\d ?(?:in|of|out of)|\d,?) $"
)
# The number is the whole that a part is taken from, or counts those whom a charity served.
NOT_THE_COUNT = re.compile(
    r"(?:\d(?:%| percent)? (?:out )?of (?:[\w'’]+ ){1,3}|\b(?:meals|food|aid|supplies|kits) (?:for|to) (?:\w+ ){0,2})$"
)
NOT_WHOLE = re.compile(r" ?(?:…|\.\.\.)|, \d{3}(?: ?[.,]|$)|:")  # cut off, "27, 510", or "360: injured"
SCOPE = re.compile(
    r",? (?:in|at|on|across|en) (?P<where>\d+ (?:states|counties|provinces|districts)|(?:#?[^\W\d][\w'’.-]* ?){1,5})"
)
SCOPE_END = re.compile(
    r"(?i)(?<!\bst)\.(?: |$)| (?:from|after|as|due|during|by|so|and|with|since|following|amid|are|were|is|has|have|had"
    r"|in|on|at|to"
    r"|for|that|who|when|while|but|via|now|still|remain\w*|without|ris\w+|rose|climb\w+|jump\w*|tras|por|y|\w+day)\b"
)
NOT_A_SCOPE = re.compile(
    rf"{ANY_DISASTER}|\b(?:\w+day|total|least|all|wake|aftermath|path|disaster|attack|tragedy|massacre|incident"
    r"|accident|region|morning|night|size)\b"
)
IN_WORDS = re.compile(
    r"\b(?:(?P<full>(?:fully|completely) contained)|(?P<none>no containment)|(?P<found>(?:no ?one|nobody) "
    r"(?:remains|is still) missing"
    r"|(?:everyone|all (?:the |those |people )*)(?: ?reported)? ?missing (?:\w+ ){1,3}accounted for))"
)
WORDED = {"full": (CONTAINED, 100, "%"), "none": (CONTAINED, 0, "%"), "found": (MISSING, 0, "")}
REVISED = re.compile(r"\b(?:revis|lower|correct|reduc|downgrad|adjust)\w*|\b(?:down|drops?|dropped|falls|fell) to\b")


def _measure(match: re.Match[str] | None) -> Measure | None:
    return MEASURES[int(match.lastgroup[1:])] if match and match.lastgroup else None


def _of_fire(amount: Amount, before: str, after: str) -> tuple[Stated, int] | None:
    """An area or a containment, and the length of its words after the number."""
    if unit := AREA_UNIT.match(after):
        rest = after[unit.end() :]
        other = re.match(r" ?(?:an? |per |/|every |ranch|farm|property|park|lot|site|campus|larger|more|growth)", rest)
        if other or re.search(COMPARED, before):
            return None
        return Stated(AREA, amount, str(unit.lastgroup).replace("_", " ")), unit.end()
    percent = PERCENT.match(after)
    if percent and amount.value <= 100:
        named = re.match(r" ?(?:is )?(?:contain|conten|controlad|surrounded|de contenci)\w*", after[percent.end() :])
        if named or CONTAINED_AT.search(before):
            length = percent.end() + (named.end() if named else 0)
            return (Stated(CONTAINED, amount, "%"), length) if not before.endswith("from ") else None
    return None


def _counted(amount: Amount, before: str, after: str, previous: Stated | None) -> tuple[Stated, int] | None:
    """A count of people, buildings or customers, and the length of its words after the number."""
    noun = NOUN.match(after)
    start = noun.end() if noun else 0
    unit, part = (noun["things"] or noun["some"] or "", bool(noun["some"])) if noun else ("", False)
    things = bool(noun and noun["things"])
    # "157 structures destroyed, 64 damaged"
    inherited = previous if previous and previous.measure.kind == "structures" and not unit else None
    filler = FILLER.match(after, start)
    verb = filler.end() if filler else start
    if (
        inherited
        and not LABELLED.search(before)
        and (match := AFTER_THINGS.match(after, verb))
        and (measure := _measure(match))
    ):
        return Stated(measure, amount, inherited.unit), match.end()
    match = (AFTER_THINGS if things else AFTER_PEOPLE).match(after, verb)
    if match and (measure := _measure(match)):
        if ANIMALS.match(after, match.end() + 1) or (not noun and ANIMALS.search(before[-60:])):
            return None
        if re.match(r": ?\d", after[match.end() :]) and re.search(r"[a-z]: ?$", before):
            return None  # "Crews: 90 Evacuated: 2,000": the label is the next number's
        if not noun and (late := NOUN.match(after, match.end())) and not late["everyone"]:
            return (Stated(measure, amount, late["some"], partial=True), late.end()) if late["some"] else None
        unit = unit or ("people" if noun and measure is OUTAGES else "")
        return Stated(measure, amount, unit, part), match.end()
    if not noun and (label := LABELLED.search(before)):
        return Stated(DAMAGED if label["verb"] == "damaged" else DESTROYED, amount, label["noun"]), 0
    if not unit and after.startswith(" lives") and re.search(r"\b(?:claim\w*|took|taken|cost) $", before):
        return Stated(DEAD, amount), len(" lives")
    if inherited and (measure := _measure(BEFORE_THINGS.search(before))) and re.match(r" more| others|[.,]|$", after):
        return Stated(measure, amount, inherited.unit), 0
    if not (noun or PHRASE_END.match(after)) or after.startswith(("'", "’", "-"), start):
        return None
    match = (BEFORE_THINGS if things else BEFORE_PEOPLE).search(before)
    if not match or not (measure := _measure(match)) or (not noun and ANIMALS.search(before)):
        return None
    if re.search(r"\d(?: \w+)? $|\b(?:were|was|been|are) $", before[: match.start()]) and match[0].endswith("ed "):
        return None  # "20 killed 30 in hospital": the verb is the earlier number's
    return Stated(measure, amount, unit, part), start


def _scope(sentence: str, start: int, end: int) -> str:
    """The place in "5 dead in Ashby" or "the death toll in Ashby rose to 5"."""
    if sentence.startswith(" here", end):
        return "here"
    match = SCOPE.match(sentence, end)
    if not match and (toll := sentence.lower().rfind("death toll", max(0, start - 80), start)) >= 0:
        match = SCOPE.match(sentence, toll + len("death toll"), start)
    where = SCOPE_END.split(match["where"])[0].strip().replace("#", "") if match else ""
    where = re.sub(r"(?i)^(?:the|(?:the )?(?:village|town) of)\b ?| ?\barea$", "", where)
    return "" if NOT_A_SCOPE.search(where.lower()) or re.search(r"[a-z]{3}[A-Z]", where) else where


def _in_words(sentence: str, lower: str) -> list[Stated]:
    """The figures that are stated without a number."""
    found = []
    for match in IN_WORDS.finditer(lower):
        measure, value, unit = WORDED[str(match.lastgroup)]
        hedged = re.search(r"\b(?:nearly|almost|until|before|once|when|be|for|to|near) $", lower[: match.start()])
        if not hedged and is_asserted(sentence, match.start(), match.end()):
            found.append(Stated(measure, Amount(*match.span(), value), unit, revised=measure is MISSING))
    return found


def _in_sentence(sentence: str) -> list[Stated]:
    lower = "".join(letter.lower()[0] for letter in sentence) if "İ" in sentence else sentence.lower()
    found = _in_words(sentence, lower)
    for amount in amounts(sentence):
        before, after = lower[max(0, amount.start - 100) : amount.start], lower[amount.end : amount.end + 80]
        counted = _of_fire(amount, before, after) or _counted(amount, before, after, found[-1] if found else None)
        if not counted or amount.qualifier == "under" or NOT_WHOLE.match(after):
            continue
        stated, length = counted
        end = amount.end + length
        if NOT_A_COUNT.search(before[-16:]) or not is_asserted(sentence, amount.start, end):
            continue
        if NOT_THE_COUNT.search(before[-50:]):
            continue
        if stated.measure.kind in CASUALTIES and amount.qualifier == "up to":
            continue
        if stated.measure not in OF_ONE_FIRE and (amount.value % 1 or not amount.value):
            continue
        rest = lower[: amount.start] + " " + lower[amount.end :]
        years = tuple(int(year[0]) for year in YEAR.finditer(rest) if not NOUN.match(rest, year.end()))
        revised = bool(REVISED.search(clause_before(sentence, amount.start)))
        scope = _scope(sentence, amount.start, end) if stated.measure not in OF_ONE_FIRE else ""
        found.append(stated._replace(scope=scope, revised=revised, years=years))
    if not found:
        return []
    months = tuple(MONTHS.index(month) + 1 for month in IN_MONTH.findall(lower))
    return [stated._replace(months=months, remembered=bool(LONG_AGO.search(lower))) for stated in found]


def claims(text: str) -> list[Stated]:
    """What the text asserts, with each amount's offsets in the whole text."""
    return [
        stated._replace(amount=stated.amount._replace(start=stated.amount.start + at, end=stated.amount.end + at))
        for at, sentence in statements(text)
        for stated in _in_sentence(sentence)
    ]
