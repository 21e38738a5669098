"""Sentence ends in news and posts, where addresses and titles are full of full stops."""

import re
from itertools import pairwise

LONG = 400  # characters; a longer post is read by sentence
# Written before a name, so never the last word of a sentence.
TITLES = frozenset(
    "mr mrs ms dr prof gov sen rep gen lt col sgt capt cpt maj det ofc supt rev pres st ste mt ft no nos vs approx "
    "est hwy rt rte apt sec brgy bgy sta sto cor jan feb mar apr aug sep sept oct nov dec".split()
)
# These may end a sentence, but only before a word that usually begins one.
ABBREVIATIONS = frozenset(
    "rd ave av blvd ln pkwy ct pl cir ter dept co corp inc ltd jr sr etc calif fla md va mon tue tues wed thu thur "
    "thurs fri sat sun in mi km".split()
)
OPENERS = frozenset(
    "A An The This That These Those There It He She We They I But However Officials Police Authorities Residents "
    "Firefighters Crews Please If".split()
)
END = re.compile(r"(?<!\S)(?P<word>\S{0,40}?)(?P<stop>[.!?।。]{1,8})[\"'”’)\]]*\s+(?=[\"'“‘(¿¡#]*(?P<next>\w+))")
INITIALS = re.compile(r"(?:[^\W\d]\.)*[^\W\d]")


def _ends_sentence(end: re.Match[str]) -> bool:
    following = end["next"]
    if following[0].islower():
        return False
    if end["stop"] != ".":
        return True
    word = end["word"].lstrip("\"'“‘(0123456789:").lower()
    if word in TITLES or word in ABBREVIATIONS or INITIALS.fullmatch(word):
        return following in OPENERS
    return True


def sentences(text: str) -> list[str]:
    """The text's sentences, in order and with nothing lost but the spaces between them."""
    starts = [0, *(end.end() for end in END.finditer(text) if _ends_sentence(end)), len(text)]
    return [part for start, stop in pairwise(starts) if (part := text[start:stop].strip())]
