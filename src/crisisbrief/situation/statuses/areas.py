"""The areas that a word on an evacuation is for: named ones, or those given by their boundaries."""

import re
from typing import NamedTuple

from crisisbrief.situation.statuses.notice import IN_PLACE_NAMES, SPACED, WORD, is_headline, lists, name_after, written
from crisisbrief.tagging.places.area import TOWN
from crisisbrief.tagging.places.features import GENERIC
from crisisbrief.tagging.places.gazetteer import is_well_known, sites
from crisisbrief.tagging.places.names import BEARINGS, dictionary, key

LARGE = 250_000  # people; an order "in" so large a place is for some of it
NEAR = 60  # characters from an order within which its boundaries begin
CUT_WITHIN = 20  # characters after them within which a post that breaks off had more to list
LONGEST_LIST = 200  # characters of areas before an order

SIDE = r"\b(?:(?i:north|south|east|west)|[NSEW]) (?i:of)"
LANDMARK = rf"(?:the |state )?#?(?:{WORD}|\d+)(?: (?!{SIDE})(?:& )?(?:{WORD}|\d+))*"
LIMIT = re.compile(rf"{SIDE} {LANDMARK}(?: (?:to|from|between) {LANDMARK}(?: (?:to|and) (?!{SIDE}){LANDMARK})?)?")
BETWEEN_LIMITS = re.compile(r"[.,;]*(?: and| &)? [-–—]* ?")
OF_THE_HAZARD = re.compile(r"\b(?:fire|blaze|burn\w*|flood\w*) (?:\w+ )?$")  # "a fire north of Mill Road"
SOME_OF = (
    r"parts?|portions?|sections?|some|most|low-lying|coastal|flood[- ]prone|downtown|neighbou?rhoods"
    r"|zones? \w(?:(?:,| and| &) \w)* (?:for|in|of)"
    r"|(?:north|south|east|west)side|(?-i:(?:north|south|east|west)+(?:ern)?)(?! of)"
)
LEADS_TO_AREA = re.compile(
    r"(?i)(?: for residents(?: and visitors)?(?= (?:is|was|has)))?"
    r"(?:[ ,]+(?:is|are|was|were|has|have|been|now|also|still|remains?|issued|ordered|lifted|declared|announced|just"
    r"|in (?:effect|place)|no longer|upgraded to (?:an order|mandatory)|expanded|given|underway|begins?|overnight"
    r"|earlier|\w+day|siguen?|vigentes?)\b)*+(?::|[ ,]+(?:for|(?P<within>in)|of|on|to include|para|en)\b:?)"
    rf"(?: (?:(?P<part>{SOME_OF})|the|including|following|areas?|locations|communit\w+|residents|people|those"
    r"|homes|everyone|everything|living|all|entire|city|towns?|of|in|neighbou?rhood|evacuation(?= zone))\b:?)* [-–—]* ?"
)
AREA = rf"(?:(?i:zone) [A-Z\d]\b|#?(?:(?!#){SPACED}){{0,3}}{WORD}(?: \d\b| county| parish)?)"
COMMA = r",? and (?:the )?|, (?:the )?| & | - "
AREAS = re.compile(rf"{AREA}(?:(?:{COMMA}){AREA}){{0,9}}")
AREAS_BEFORE = re.compile(
    rf"(?P<part>\b(?i:(?:{SOME_OF})(?: of)?(?: the)?) )?(?P<areas>{AREAS.pattern})(?: residents| area)?"
    r"(?: (?:is|are|was|were|has|have|been|being|now|still|also|remains?|placed|no longer))*"
    r"(?P<link> under(?: an?)?| added to(?: the| #\w+)?| (?P<issuer>orders|ordered|issue[sd]|lift(?:s|ed))(?: an?)?)? $"
)
WIDE = re.compile(r"(?i)\b(?:county|counties|parish|province|district)\b")
COUNTIES = re.compile(r"(?i) (?:(counties)|parishes)\b")
NARROWED = re.compile(rf"(?: residents)?,? (?:living|who|outside|along|{SIDE})\b")
ONLY_WHERE = re.compile(r"(?i)(?:\d|\b(?:in|(?<!all )of|at|near|around)) (?:the )?$")  # "a school near Ashby"
PEOPLE_IN = re.compile(r"(?i)\b(?:people|residents|owners|families|homes|everyone)(?: living)? (?:in|of) (?:the )?$")
IN_ZONE = re.compile(r"\W+(?:in |for )?(?i:zones?) [A-Z\d]")  # the zone is the subject, and the city only says where
# The last name is cut short, or belongs to a fire, a building or a person.
NOT_AN_AREA = re.compile(
    r" …|\.\.\.|(?<=District) of| (?:(?:wild)?fire|hospital|school|airport|zoo|said|says|reports?|students"
    r"|citizens|nationals|tourists|troops|personnel|staff|patients|inmates)\b"
)
VAGUE = re.compile(r"(?i)(?:whole )?state|downtown|united states|carolinas|dakotas|.{0,2}|.*['’]s")
BUILDING = re.compile(r"(?i) (?:school|hs|cent(?:er|re)|airport|hospital|zoo|casino|university|college)$")


class Areas(NamedTuple):
    names: list[str]
    part: bool = False  # the post says that only some of each is meant
    wide: bool = False  # it is somewhere in them: "in Brook County"


def is_region(name: str) -> bool:
    """Whether it is a state or a country, or one end of it."""
    return is_well_known(key(re.sub(r"^\w+ern ", "", name)))


def _is_wide(name: str) -> bool:
    return bool(WIDE.search(name)) or any(site.small and site.population >= LARGE for site in sites(key(name)))


def _is_area(name: str, *, headline: bool) -> bool:
    """One ordinary word, or several in a headline, must sound like a place, as "Oak Hill" does, or be a town."""
    if name.lower().startswith("zone "):
        return True
    words, towns = name.lower().split(), sites(key(name))
    plain = (headline or len(words) < 2) and all(map(dictionary().get, words))
    marked = not IN_PLACE_NAMES.isdisjoint(words) and not GENERIC.issuperset(words)
    ordinary = plain and not marked and not any(town.population >= TOWN or len(words) > 1 for town in towns)
    building = BUILDING.search(name) and not towns
    generic = ((BEARINGS | GENERIC).issuperset(words) and (len(words) < 2 or not towns)) or VAGUE.fullmatch(name)
    return not (ordinary or building or generic)


def _tidy(name: str) -> str:
    """With the space of "OakHill", and "Ashby Leave" without the word that opens the next sentence."""
    name = re.sub(r"(?<=[a-z]{3})(?=[A-Z])", " ", name)
    *town, last = name.split() or [""]
    stray = dictionary().get(last.lower()) and last.lower() not in IN_PLACE_NAMES
    if stray and key(" ".join(town)) not in dictionary() and sites(key(" ".join(town))) and not sites(key(name)):
        return " ".join(town)
    return re.sub(r" (county|parish)$|^zone", lambda word: word[0].title(), name)


def _names(sentence: str, start: int, end: int) -> list[str]:
    """The names in a list of areas, up to the first ordinary word."""
    names, headline = [], is_headline(sentence)
    listed = re.split(COMMA, sentence[start:end])
    for name in listed[:-1] if NOT_AN_AREA.match(sentence, end) else listed:
        name = re.sub(r"^(?:All|The|\w+['’]s(?= \w+ \w+)) |#|[ -](?:[Aa]rea|Community)$", "", name)
        kept = name_after(name, headline=headline)
        if _is_area(kept, headline=headline) and not re.match(r"(?i) (?:wild)?fire", name[len(kept) :]):
            names.append(_tidy(kept))
        if kept != name:
            break
    if plural := COUNTIES.search(sentence, start, end + len(" counties")):  # "Pender and Duplin counties"
        counties = (f"{COUNTIES.sub('', name)} {'County' if plural[1] else 'Parish'}" for name in names)
        return [county for county in counties if sites(key(county))]
    return [name for name in names if name.startswith("Zone ")] or names


def _listed(sentence: str, start: int, end: int, *, part: bool, within: bool) -> Areas:
    if IN_ZONE.match(sentence, end) and not sentence.startswith("Zone", start):
        return Areas([])
    names = _names(sentence, start, end)
    # "Grand Isle, Louisiana" is one place, and an order for a state is for some of it.
    towns = [name for name in names if not is_region(name)]
    wide = not towns or (within and any(map(_is_wide, towns)))
    return Areas(towns or names, part or bool(NARROWED.match(sentence, end)), wide)


def _bounded(sentence: str, start: int, stop: int) -> Areas:
    spans = [limit.span() for limit in LIMIT.finditer(sentence, start, stop)]
    if not spans or spans[0][0] - start > NEAR or OF_THE_HAZARD.search(sentence, start, spans[0][0]):
        return Areas([])
    bounds = lists(sentence, spans, BETWEEN_LIMITS)[0]
    limits = [written(sentence, span).rstrip(".") for span in bounds]
    whole = [limit for limit in limits if not re.search(r" [A-Z]$", limit)]
    cut = len(whole) < len(limits) or "…" in sentence[bounds[-1][1] :][:CUT_WITHIN]
    name = re.sub(r"(?i)\b(?:north|south|east|west) of", lambda side: side[0].lower(), ", ".join(whole)) + " …" * cut
    return Areas([name[0].upper() + name[1:]] if whole else [])


def areas_after(sentence: str, start: int, stop: int) -> Areas:
    lead = LEADS_TO_AREA.match(sentence, start, stop)
    found = lead and AREAS.match(sentence, lead.end(), stop)
    if lead and found and not re.match(SIDE, sentence[found.start() :]):
        areas = _listed(sentence, *found.span(), part=bool(lead["part"]), within=bool(lead["within"]))
        if areas.names:
            return areas
    return _bounded(sentence, start, stop)


def areas_before(sentence: str, end: int, *, linked: bool) -> Areas:
    """They need a word such as "under" after them, unless what follows is a verb and so `linked` to them already."""
    found = AREAS_BEFORE.search(sentence, max(0, end - LONGEST_LIST), end)
    if not found or not (linked or found["link"]):
        return Areas([])
    people = PEOPLE_IN.search(sentence, 0, found.start())
    if ONLY_WHERE.search(sentence, 0, found.start()) and not people:
        return Areas([])
    areas = _listed(sentence, *found.span("areas"), part=bool(found["part"]), within=bool(people))
    if found["issuer"]:  # a county gives an order for its own ground, and need not mean all of it
        return Areas([name for name in areas.names if WIDE.search(name)], wide=True)
    return areas
