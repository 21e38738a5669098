"""Find the numbers in English or Spanish text, with their ranges and qualifiers: "at least 1.5k", "60 or 70"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from crisisbrief.text.numerals import value_of

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety cero uno dos tres cuatro cinco seis siete "
    "ocho nueve diez doce trece catorce quince veinte treinta cien"
)
WORDS = "|".join(sorted(_SMALL.split(), key=len, reverse=True))
_SCALE = "dozen|hundred|thousand|lakhs?|crores?|millones|mill[ií]?[oó]n|mln|mil|mn|k|m"
_LARGE = "dozen|hundred|thousand|million|mill[oó]n"
# A numeral that is not part of a time, date, price, road number or handle.
_DIGITS = r"(?<![^\s(\[:;~\"“>*•+–—=|-])(?<!\d:)(?<![a-z]-)\d{1,9}(?:[.,]\d{1,3}){0,3}(?:,? 000)?(?![\d/]|[:.,]\d)"
NUMBER = re.compile(
    rf"{_DIGITS}(?:[ -]?(?:{_SCALE})\b)?"
    rf"|(?<![\w#@-])(?:(?:half an?|half|medio|(?:a )?quarter(?: of)?(?: a)?|a|un)[ -](?:{_LARGE})|(?:{WORDS}))"
    rf"(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and )(?:{WORDS}|{_LARGE}|mil|millones)\b){{0,11}}\b",
    re.IGNORECASE,
)
UPPER_END = re.compile(
    r"(?:[-–]| ?[-–] | to | or | and | & | [aà] )(\d[\d,.]*(?<=\d)(?: ?(?:k|thousand|million)\b)?)", re.I
)
QUALIFIER = re.compile(
    r"\b(?:(?P<at_least>at ?least|al menos|por lo menos|au moins|almeno|pelo menos|mindestens|en az)"
    r"|(?P<more_than>more th[ae]n|over|upwards of|above|m[aá]s de|mais de|plus de|oltre|mehr als)"
    r"|(?P<nearly>nearly|nears|nearing|almost|close to|casi|cerca de)|(?P<up_to>up ?to|as many as|hasta)"
    r"|(?P<about>about|around|some|approx\w*\.?|roughly|(?:an )?estimated|unos|unas)|(?P<under>(?:less|fewer) than))"
    r" $|~$",
    re.IGNORECASE,
)
RISEN = re.compile(r"(?:\b(?:now|is|goes|gone|went|toll|grown|already)|['’]s) $", re.IGNORECASE)


class Amount(NamedTuple):
    start: int  # of the qualifier, where there is one
    end: int
    value: float  # of a range, its lower end
    upper: float | None = None
    qualifier: str = ""  # at least, more than, nearly, about, up to or under


def qualified(text: str, start: int, end: int, value: float, upper: float | None = None) -> Amount:
    """The number between two offsets, with the words such as "at least" that stand beside it."""
    qualifier = ""
    if match := QUALIFIER.search(text, max(0, start - 16), start):
        start, qualifier = match.start(), (match.lastgroup or "about").replace("_", " ")
        if qualifier == "up to" and RISEN.search(text, max(0, start - 9), start):
            qualifier = ""  # "now up to 2,000 acres" is no ceiling
    if plus := re.match(r"\+|[ -]plus\b| or more\b", text[end : end + 9]):
        end, qualifier = end + plus.end(), "more than"
    return Amount(start, end, value, upper, qualifier)


def amounts(text: str) -> Iterator[Amount]:
    end = 0
    for match in NUMBER.finditer(text):
        if match.start() < end or (value := value_of(match[0])) is None:
            continue
        end, upper = match.end(), None
        more = UPPER_END.match(text, end)
        before = text[max(0, match.start() - 8) : match.start()].lower()
        if more and not before.endswith("from ") and (not re.search("and|&", more[0].lower()) or before == "between "):
            high = value_of(more[1]) or 0
            scale = value_of(more[1].lstrip("0123456789., ")) or 1
            low = value * scale if value * scale < high else value  # "2-3 million"
            if low < high <= 5 * low:
                value, upper, end = low, high, more.end()
        yield qualified(text, match.start(), end, value, upper)
