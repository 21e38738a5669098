"""Sentence ends in news and posts, where addresses and titles are full of full stops."""

import re
from itertools import pairwise

from crisisbrief import data

WORDS = data.words("sentences")
LONG = 400  # characters; a longer post is read by sentence
END = re.compile(r"(?<!\S)(?P<word>\S{0,40}?)(?P<stop>[.!?।。]{1,8})[\"'”’)\]]*\s+(?=[\"'“‘(¿¡#]*(?P<next>\w+))")
INITIALS = re.compile(r"(?:[^\W\d]\.)*[^\W\d]")


def _ends_sentence(end: re.Match[str]) -> bool:
    following = end["next"]
    if following[0].islower():
        return False
    if end["stop"] != ".":
        return True
    word = end["word"].lstrip("\"'“‘(0123456789:").lower()
    if word in WORDS["titles"] or word in WORDS["abbreviations"] or INITIALS.fullmatch(word):
        return following in WORDS["openers"]
    return True


def sentences(text: str) -> list[str]:
    """The text's sentences, in order and with nothing lost but the spaces between them."""
    starts = [0, *(end.end() for end in END.finditer(text) if _ends_sentence(end)), len(text)]
    return [part for start, stop in pairwise(starts) if (part := text[start:stop].strip())]
