"""Numbers as people write them, in English and Spanish: 4,100, 1.5k, 1,2 millones, twenty-three, 60 or 70."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ENGLISH = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_SPANISH = "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SMALL = {word: value for words in (_ENGLISH, _SPANISH) for value, word in enumerate(words.split()) if word != "once"}
SMALL |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)} | {"veinte": 20, "treinta": 30, "cien": 100}
SCALES = {"dozen": 12, "hundred": 100, "k": 1e3, "thousand": 1e3, "mil": 1e3, "lakh": 1e5, "lakhs": 1e5}
SCALES |= dict.fromkeys(("m", "mn", "mln", "million", "millón", "millon", "millones"), 1e6)
FRACTIONS = {"half": 0.5, "medio": 0.5, "quarter": 0.25}

WORDS = "|".join(sorted(SMALL, key=len, reverse=True))
_SCALE = "|".join(sorted(SCALES, key=len, reverse=True))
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
    r"\b(?:(?P<at_least>at ?least|al menos|por lo menos)|(?P<more_than>more th[ae]n|over|upwards of|above|m[aá]s de)"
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


def _numeral(digits: str) -> float | None:
    """Groups of three are thousands whichever mark sets them off; one or two digits after a mark are decimals."""
    digits = digits.replace(", ", ",")
    if match := re.fullmatch(r"([1-9]\d{0,2}(?:([., ])\d{3})(?:\2\d{3})*|\d+)(?:[.,](?!00)(\d{1,2}))?", digits):
        return float(re.sub(r"\D", "", match[1]) + "." + (match[3] or "0"))
    return None


def value_of(written: str) -> float | None:
    """None for what is no number, such as 1,23,4 or "two three"."""
    total, part = 0.0, 0.0
    for token in re.findall(r"\d(?:[\d., ]*\d)?|[^\W\d]+", written.lower()):
        if token[0].isdigit():
            if (numeral := _numeral(token)) is None:
                return None
            part = numeral
        elif token in SMALL:
            if part % (10 if SMALL[token] < 10 else 100):
                return None
            part += SMALL[token]
        elif token in FRACTIONS:
            part = FRACTIONS[token]
        elif SCALES.get(token, 0) >= 1000:
            total, part = total + (part or 1) * SCALES[token], 0
        elif token in SCALES:
            part = (part or 1) * SCALES[token]
    return round(total + part, 2)


def _qualified(text: str, start: int, end: int, value: float, upper: float | None) -> Amount:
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
            scale = SCALES.get(more[1].lstrip("0123456789., ").lower(), 1)
            low = value * scale if value * scale < high else value  # "2-3 million"
            if low < high <= 5 * low:
                value, upper, end = low, high, more.end()
        yield _qualified(text, match.start(), end, value, upper)
