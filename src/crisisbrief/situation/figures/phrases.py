"""The ways in which posts word a figure, as patterns for text in lower case."""

import re

from crisisbrief.situation.figures.measures import (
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
    ORDERED,
    OUTAGES,
    Measure,
)
from crisisbrief.situation.hazards import ANY_DISASTER, EDGE
from crisisbrief.text.amounts import WORDS

# For Polars, on text in lower case: every text that states a figure matches both.
HAS_NUMBER = rf"[0-9]|{EDGE}(?:{WORDS}|dozen|hundred|thousand|million|mill[oó]n){EDGE}|contain|accounted for|missing"
HAS_MEASURE = (
    "dead|death|bodies|die[ds ]|die$|kill|toll|fatalit|lives|perish|drown|deceased|muer|fallec|mort[ios]|"
    "injur|hurt|wound|[hf]erid|ferit|bless[ée]s|lesionad|missing|dispers[io]|disparus|unaccounted|desaparec|"
    "evac|évac|flee|fled|displac|sfollat|force[ds]|leave|destr|collaps|derrumb|desplom|damag|dañad|burn|lost|level|raze|acre|hect|"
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
CUSTOMERS = "(?:electric |utility |power )?customers|homes(?: (?:and|&) businesses)?|households|houses|clientes|hogares"
NOUN = re.compile(rf"[ -]?(?:(?P<everyone>{EVERYONE})|(?P<some>{SOME})|(?P<things>{CUSTOMERS}|{BUILDINGS}))\b")
FILLER = re.compile(
    r"(?:,? including [^,.;]{3,40}?(?:,|(?= (?:killed|dead|died))))?"
    r"(?:[ ]?\b(?:are|were|was|is|have|has|had|been|being|now|still|already|also|so far|remain\w*|reported(?:ly)?"
    r"|confirmed|believed|feared|possibly|may|might|could|be|total|officially|known to|said to|found|left|listed as"
    r"|declared|pronounced|currently"
    r"|completely|totally"
    r"|\w+[ -]related|(?:trying|attempting) to \w+"
    r"|la cifra de|el n[uú]mero de|han|sido|fueron|siguen|resultaron)\b)* ?"
)
DOWN = (
    r"(?:without|w/o|with no|no|out of|lost|lose|losing) (?:electric\w*|power)|(?:power )?outages|in the dark"
    r"|sin (?:luz|electri\w*)"
)
RUINED = r"destroyed(?! or\b)|burn(?:ed|t)(?! acre)|lost(?! power| electr)|level+ed|razed|flattened|destruid[oa]s"
RUINED += r"|collapsed|(?:se (?:han )?)?(?:derrumb|desplom)a\w+"
# What follows "<number> <noun> <filler>", by what the noun is.
OF_PEOPLE = {
    DEAD: r"dead(?!(?: or | and | & |/)(?:missing|injured|wounded)| bod)|deaths?|died|dies?"
    r"|killed(?! (?:or|and) (?:inj|wou|miss))"
    r"|bodies (?:have been |were )?(?:recovered|found)"
    r"|fatalit(?:y|ies)|perished|deceased|drowned|shot (?:dead|and killed)|lives (?:\w+ ){0,2}lost|(?:lost"
    r"|lose) their lives"
    r"|(?:muert[oae]s?|fallecid[oa]s?|murieron)(?! y (?:desap|herid))|v[ií]ctimas (?:mortales|fatales)|mort(?:i|os|es"
    r"|s)",
    INJURED: r"injured|injuries|hurt|wounded|[hf]erid[oa]s?|lesionad[oa]s|feriti|blessés",
    MISSING: r"missing(?! (?:\w+ ){0,3}(?:found|located|safe|rescued))|unaccounted|desaparecid[oa]s?|dispersi|disparus",
    ORDERED: r"(?:ordered|told) to (?:evacuate|leave|flee)|under (?:a )?(?:mandatory evac\w+|evacuation orders?)",
    EVACUATED: r"evacuated?(?! to (?:\w+ ){0,2}(?:hospital|high|school))"
    r"|evacuees(?! (?:\w+ ){0,3}return)|fled|flee|(?:forced|had) to (?:evacuate|flee|leave)|forced from|evacuad[oa]s"
    r"|evacuati|évacués",
    DISPLACED: r"displaced|desplazad[oa]s|sfollati",
    OUTAGES: DOWN,
}
OF_THINGS = {
    EITHER: r"(?:damaged|destroyed|lost) ?(?:or|and|&|/) ?(?:damaged|des(?:troyed)?\b|lost)(?! (?:\d|another))",
    OUTAGES: DOWN,
    DESTROYED: RUINED,
    DAMAGED: r"damaged(?! or\b)|dañad[oa]s",
}
RISES = (
    r"(?:\b(?:to|at|is|now|hits?|touch\w*|reach\w*|past|tops?|topped|pass\w*|surpass\w*|exceed\w*|cross\w*"
    r"|nears?|of|a|en) |[:=] ?)"
)
CONTAINED_AT = re.compile(rf"\b(?:contain(?:ment|ed)|contenido)\b[a-z ]{{0,32}}(?:from \d+%? to |{RISES}| )$")
# What comes straight before the number.
DONE_TO_PEOPLE = {
    DEAD: rf"\b(?:kill(?:s|ed|ing)?|mat[aó]) |(?:(?<!injury )(?<!structure )(?<!damage )(?<!a )(?<!its )\btoll(?! on"
    rf"| free)|death count"
    r"|(?:number of|total) (?:dead|deaths|fatalities)"
    rf"|(?:cifra|n[uú]mero) de (?:muertos|fallecidos))\b(?P<gap>(?:(?!injur|missing|wound| while "
    rf"| as the )[^;:!]){{0,70}}?){RISES}"
    r"|death toll |(?:^|[,;.|\d] ?)(?:dead|deaths|fatalities): ?",
    INJURED: r"\b(?:injur(?:e|es|ed|ing)|wound(?:s|ed|ing)) "
    rf"|(?:number of (?:people )?injured|injury toll)[a-z ]{{0,30}}{RISES}"
    r"|\binjuries [a-z# ]{0,40}(?:now at|ris\w+ to|rose to) "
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
    r"|while|near|along|around|throughout|during|ahead|this|last|yesterday|thus far|including|following|according"
    r"|officials?|says?|said|by|via|due|today|now|overnight|dead|lives"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|injur\w+|leav\w+|destroy\w+|por|tras|en|el|la|los|y)\b"
)
ANIMALS = re.compile(
    r"\b(?:animals?|(?:race)?horses?|thoroughbreds?|pets?|dogs?|cats?|cattle|cows?|livestock|sheep|pigs?|hogs?|birds?"
    r"|chickens?|poultry|turkeys|calves|goats?|fish|whales?|trees|animales|caballos|mascotas)\b"
)
DRIVES = re.compile(r"\b(?:forc\w+|caus\w+|prompt\w+|drives?|drove|order\w*|told|tells) $")
DRIVEN_OUT = re.compile(r" (?:to (?:evacuate|flee|leave)|(?:from|out of) (?:\w+ ){0,2}homes)\b")
RUINED_THINGS = re.compile(rf" (?P<verb>destroyed|damaged) (?P<noun>{BUILDINGS})\b")
LABELLED = re.compile(  # "Homes lost: 12", "the number of destroyed homes now tops 12"
    rf"\b(?=(?:\w+ )?(?P<verb>destroyed|lost|damaged))(?:(?P=verb) )?(?P<noun>{BUILDINGS})(?: (?P=verb))?"
    rf"(?:: ?| (?:now |has )?(?:stands at|ris\w+ to|rose to|tops|surpass\w+|exceeds|reach\w+) )$"
)
# "13 of the 183 people injured" gives the whole; "13 of the 183 people were injured" does not.
ALL_CASUALTIES = re.compile(r" (?:people )?(?:confirmed )?(?:dead|killed|injured|wounded)\b")
NOT_A_COUNT = re.compile(  # the number before "dead" or "acres" is an increase, a part, a rank or a name
    r"(?:\b(?:another|additional|extra|further|including|includes?|incl\.?|among them|of (?:the|those|whom|which"
    r"|them)|by"
    r"|first|last|other|least of|category|cat|magnitude|mag|day|no\.?|top|age[ds]?|highway|hwy|route|channel|station"
    r"|terminal|gate|zone|floor|level|ward|block|unit|district|sector|phase|platform|line|flight|exit|grade"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|january|february|march|april|june|july|august|\w+ber"
    r"|dad of|father of|mother of|mom of|every|since|grew|added|gained|otros|otras|entre ellos|out of)\.?|\d ?(?:in|of"
    r"|out of)|\d,?) $"
)
# The number is the whole that a part is taken from, or counts those whom a charity served.
NOT_THE_COUNT = re.compile(
    r"(?:\d(?:%| percent)? (?:out )?of (?:[\w'’]+ ){1,3}|\b(?:meals|food|aid|supplies|kits) (?:for|to) (?:\w+ ){0,2})$"
)
NOT_WHOLE = re.compile(r" ?(?:…|\.\.\.)|, \d{3}(?: ?[.,]|$)|:")  # cut off, "27, 510", or "360: injured"
SCOPE = re.compile(
    r"(?:,? (?:in|at|on|across|en) |(?:(?<=[Ff]lee)|(?<=[Ee]vacuate)) (?=[A-Z]))"
    r"(?P<where>\d+ (?:states|counties|provinces|districts)|(?:#?[^\W\d][\w'’.-]* ?){1,5})"
)
SCOPE_END = re.compile(
    r"(?i)(?<!\bst)\.(?: |$)| (?:from|after|as|due|during|by|so|and|with|since|following|amid|are|were|is|has|have|had"
    r"|in|on|at|to"
    r"|for|that|who|when|while|but|via|now|still|remain\w*|without|ris\w+|rose|climb\w+|jump\w*|tras|por|y|\w+day)\b"
)
NOT_A_SCOPE = re.compile(
    rf"{ANY_DISASTER}|\b(?:\w+day|total|least|all|wake|aftermath|path|disaster|attack|tragedy|massacre|incident"
    r"|accident|homes?|region|morning|night|size)\b"
)
IN_WORDS = re.compile(
    r"\b(?:(?P<full>(?:fully|completely) contained)|(?P<none>no containment)|(?P<found>(?:no ?one|nobody) "
    r"(?:remains|is still) missing"
    r"|(?:everyone|all (?:the |those |people )*)(?: ?reported)? ?missing (?:\w+ ){1,3}accounted for))"
)
WORDED = {"full": (CONTAINED, 100, "%"), "none": (CONTAINED, 0, "%"), "found": (MISSING, 0, "")}
REVISED = re.compile(r"\b(?:revis|lower|correct|reduc|downgrad|adjust)\w*|\b(?:down|drops?|dropped|falls|fell) to\b")
