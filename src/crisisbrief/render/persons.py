"""Find private people's names in a text, by their capitals, the words around them, and a list of given names."""

import re
from collections.abc import Container, Iterator, Sequence

from crisisbrief import data
from crisisbrief.render.addresses import BUILDING, STREET, STREET_FIRST
from crisisbrief.render.help_lines import BODY, VENUE, any_word
from crisisbrief.render.personal_names import is_given_name, is_surname
from crisisbrief.tagging.places.gazetteer import is_town
from crisisbrief.tagging.places.names import is_ordinary

LISTS = data.patterns("privacy")
CAPITALISED = r"[A-ZÀ-ÖØ-ÞĞİŞŁŚŻČŠŽĐΑ-ΩЀ-Я](?:['’][A-Z])?[^\W\d_A-Z]++(?:-?[A-Z][^\W\d_]++)?"
WORD = re.compile(CAPITALISED)
RUN = re.compile(
    rf"(?<![\w#@/=]){CAPITALISED}(?: (?:(?:d[aeo]s?|del?a?|la|van|von|der|bin|binti|al|"
    rf"[A-Z]\.) ){{0,2}}{CAPITALISED}){{0,30}}"
)
OFFICE, KIN = LISTS["office"], LISTS["kin"]
OPENS_A_PLACE = any_word(f"{STREET_FIRST}|{LISTS['opens_a_place']}", r"\.? $")
CLOSES_A_PLACE = any_word(f"{STREET}|{BUILDING}|{BODY}|{VENUE}|{LISTS['closes_a_place']}")
LOWER_STREET = re.compile(r" (?:road|rd|street|avenue|ave|blvd)\b")
IN_OFFICE, THEN_OFFICE = any_word(OFFICE, r"[.,]? $"), re.compile(rf"(?i), (?:\w+ ){{0,4}}(?:{OFFICE})\b")
AT_A_PLACE = any_word(r"in|at|near|from|across|around|of|the|en|em|à", " $")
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
