"""Find private people's names in a text, by their capitals, the words around them, and a list of given names."""

import re
from collections.abc import Container, Iterator, Sequence

from crisisbrief.render.addresses import BUILDING, STREET, STREET_FIRST
from crisisbrief.render.help_lines import BODY, VENUE, any_word
from crisisbrief.render.personal_names import is_given_name, is_surname

CAPITALISED = r"[A-ZÀ-ÖØ-ÞĞİŞŁŚŻČŠŽĐΑ-ΩЀ-Я](?:['’][A-Z])?[^\W\d_A-Z]++(?:-?[A-Z][^\W\d_]++)?"
WORD = re.compile(CAPITALISED)
RUN = re.compile(
    rf"(?<![\w#@/=]){CAPITALISED}(?: (?:(?:d[aeo]s?|del?a?|la|van|von|der|bin|binti|al|"
    rf"[A-Z]\.) ){{0,2}}{CAPITALISED}){{0,30}}"
)
OFFICE = (
    r"mayor|governor|gov|president|minister|premier|secretary|senator|sen|rep|mp|councill?or|commissioner|supervisor|"
    r"sheriff|chief|captain|capt|lt|sgt|general|director|administrator|coordinator|collector|spokes\w+|meteorologist|"
    r"superintendent|ambassador|pope|pm|cm|alcaldes?a?|gobernadora?|presidente|ministr[oa]|prefeit[oa]|sindaco|maire"
)
# A name after one of the first, or before one of the second, is a place's, a storm's or a body's.
OPENS_A_PLACE = any_word(
    rf"{STREET_FIRST}|san|santa|santo|são|saint|st|lake|mount|mt|fort|port|cape|los|las|new|north|south|east|west|"
    r"hurricane|typhoon|cyclone|storm|huracán|brgy|barangay",
    r"\.? $",
)
CLOSES_A_PLACE = any_word(
    rf"{STREET}|{BUILDING}|{BODY}|{VENUE}|city|town|village|district|parish|park|creek|river|lake|island|beach|ridge|"
    r"valley|canyon|hollow|flat|springs|falls|bay|dam|bridge|highway|airport|school|high|elementary|college|"
    r"university|church|hall|stadium|fire|news|times|national|state|community|memorial|power|energy|forest"
)
LOWER_STREET = re.compile(r" (?:road|rd|street|avenue|ave|blvd)\b")
IN_OFFICE, THEN_OFFICE = any_word(OFFICE, r"[.,]? $"), re.compile(rf"(?i), (?:\w+ ){{0,4}}(?:{OFFICE})\b")
AT_A_PLACE = any_word(r"in|at|near|from|across|around|of|the|en|em|à", " $")
KIN = (
    r"mother|mom|mum|father|dad|sister|brother|daughter|son|wife|husband|aunt|uncle|cousin|niece|nephew|grand\w+|gran|"
    r"neighbou?r|friend|resident|victim|madre|padre|hij[oa]|herman[oa]|abuel[oa]|vecin[oa]|mãe|filh[oa]|mère|père|fils"
)
INTRODUCED = any_word(
    rf"(?:mr|mrs|ms|miss|sr|sra|mme|smt|shri)\.?|(?:{KIN}),?|named|name is|name:|identified as|rip|year.old|ask for|"
    r"me llamo|se llama|je m'appelle",
    " $",
)
ADDRESSED = any_word(r"call|contact|text|ring|this is|i am|i'm|thanks|(?:\[phone\]|\[email\]) ?[(\-–,]?|[\-–—~]", " ?$")
DATE = re.compile(
    r"(?:January|February|March|April|May|June|July|August|\w+(?:ember|ober)|Jan|Mar|Dec|[A-Z][a-z]{2,5}day)$"
)
DESCRIBED = re.compile(
    r",? \(?(?:aged? )?\d\d?[,)]|\W{1,3}(?:(?:on|at) )?\[(?:phone|email)\]|,? (?:who )?lives\b|"
    r" (?:is|was|has|went|remains) (?:\w+ ){0,2}(?:missing|seen|found|unaccounted|rescued)"
)


def is_ordinary(word: str) -> bool:
    from crisisbrief.tagging.places.names import dictionary

    return dictionary().get(word.lower(), False)


def is_town(name: str) -> bool:
    """Whether the gazetteer has a town, or anything larger, of this name."""
    from crisisbrief.tagging.places.gazetteer import sites
    from crisisbrief.tagging.places.names import key

    return bool(key(name) and sites(key(name)))


def _may_name(word: str) -> bool:
    known = is_given_name(word) or is_surname(word) or not is_ordinary(word)
    return known and not (
        CLOSES_A_PLACE.fullmatch(word) or any(p.fullmatch(word + " ") for p in (IN_OFFICE, INTRODUCED))
    )


def _is_person(words: Sequence[str], before: str, after: str) -> bool:
    if INTRODUCED.search(before) and not CLOSES_A_PLACE.match(after.lstrip()):
        return True
    if all(map(DATE.match, words)) or OPENS_A_PLACE.search(before) or OPENS_A_PLACE.match(words[0] + " "):
        return False
    if CLOSES_A_PLACE.match(after, 1) and after[0] == " " and (after[1].isupper() or LOWER_STREET.match(after)):
        return False
    given, unusual = is_given_name(words[0]), not any(map(is_ordinary, words))
    if is_town(" ".join(words)):
        return given and not AT_A_PLACE.search(before) and bool(ADDRESSED.search(before) or "[" in after[:6])
    if ADDRESSED.search(before) or DESCRIBED.match(after):
        return given or unusual or len(words) > 1
    if len(words) == 1:
        return given and unusual and not AT_A_PLACE.search(before)
    return given or (unusual and not AT_A_PLACE.search(before))


def _stretches(run: re.Match[str]) -> Iterator[list[re.Match[str]]]:
    """The words of a run of capitals, such as a headline, that may form a name together."""
    stretch: list[re.Match[str]] = []
    words = list(WORD.finditer(run.string, *run.span()))
    if len(words) > 2 and is_given_name(words[1][0]) and not is_given_name(words[0][0]) and run.start() == 0:
        del words[0]  # it has its capital from opening the text
    for word in words:
        may_open = is_given_name(word[0]) or not is_ordinary(word[0])
        if _may_name(word[0]) and (stretch or may_open):
            stretch.append(word)
        elif stretch:
            yield stretch
            stretch = []
    if stretch:
        yield stretch


def find_names(text: str, kept: Container[str]) -> Iterator[tuple[str, bool]]:
    """Each name of a person, and whether an office stands beside it. `kept` holds other names, in lower case."""
    for run in RUN.finditer(text):
        for stretch in _stretches(run) if run[0].lower() not in kept else ():
            start, end = stretch[0].start(), stretch[-1].end()
            name, before, after = text[start:end], text[max(0, start - 30) : start], text[end : end + 50]
            if IN_OFFICE.search(before) or THEN_OFFICE.match(after):
                yield name, True
            elif name.lower() not in kept and _is_person([word[0] for word in stretch], before, after):
                yield name, False
