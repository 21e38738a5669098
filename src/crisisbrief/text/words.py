"""Words, word pairs and numbers of one text."""

import re
from itertools import pairwise

WORD = re.compile(r"\w+")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def bigrams(text: str) -> set[tuple[str, str]]:
    return set(pairwise(words(text)))


def numbers(text: str) -> set[str]:
    """The numerals in the text, without thousands separators."""
    return {number.replace(",", "") for number in NUMBER.findall(text)}
