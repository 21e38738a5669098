"""A text as the check reads it, so that two spellings of one name or number meet."""

import re
import unicodedata
from typing import NamedTuple

from Stemmer import Stemmer

from crisisbrief import data
from crisisbrief.tagging.places.gazetteer import sites
from crisisbrief.tagging.places.names import FALSE_CODES
from crisisbrief.text.amounts import NUMBER
from crisisbrief.text.numerals import value_of

SHORT_FORMS = data.table("check")["spellings"]
TAG = re.compile(r"[#@](\w+)")
JOINT = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])|_")
PIECE = re.compile(
    rf"(?P<amount>(?i:{NUMBER.pattern}))|(?P<numeral>\d+(?:[.,:]\d+)*)(?:(?:st|nd|rd|th)\b)?"
    r"|(?P<word>[^\W\d_]+|[%&])|(?P<stop>[,;:()!?|•…]|\.(?= |$)| [-–—] )"
)


class Term(NamedTuple):
    form: str  # a stem, a number's value, or "" for a mark that ends a phrase
    written: str

    @property
    def is_number(self) -> bool:
        return self.form[:1].isdigit()


def spelled_out(text: str) -> str:
    """The text with its hashtags and handles as words: "#AlderCreek" is "Alder Creek"."""
    return TAG.sub(lambda tag: JOINT.sub(" ", tag[1]), text)


def _plain(text: str) -> str:
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", spelled_out(text)))
    text = re.sub(r"(?i)(?<=\w)['’]s\b", "", re.sub(r"(?i)n['’]t\b", " not", text))
    text = re.sub("[$€£]", " ", text)
    return re.sub(r"\b(?:[^\W\d]\.){2,}", lambda initials: initials[0].replace(".", ""), text)


def _words(word: str, dotted: bool) -> list[str]:
    """The word in lower case, or the full name of the state that it abbreviates."""
    lower = word.lower()
    is_short = word not in FALSE_CODES if word.isupper() else word.istitle() and dotted
    if is_short and len(word) <= 5 and lower not in SHORT_FORMS:
        for site in sites(lower):
            if site.kind == "region" and site.country == "US" and site.region:
                return site.region.lower().split()
    return [SHORT_FORMS.get(lower, lower)]


def terms(text: str) -> list[Term]:
    stem = Stemmer("english", 0).stemWord
    found = []
    for piece in PIECE.finditer(_plain(text)):
        if piece["word"]:
            found += [
                Term(stem(word), piece[0]) for word in _words(piece[0], piece.string.startswith(".", piece.end()))
            ]
        elif piece["stop"]:
            found.append(Term("", piece[0]))
        elif piece["amount"] and (value := value_of(piece[0])) is not None:
            found.append(Term(f"{value:.15g}", piece[0]))
        else:
            found.append(Term(re.sub(r",|:00$", "", piece["numeral"] or piece[0].lower()), piece[0]))
    return found
