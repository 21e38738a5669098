"""Words, word pairs and numbers of one text."""

import re
from itertools import pairwise

from Stemmer import Stemmer

WORD = re.compile(r"\w+")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def stemmed_pairs(texts: list[str]) -> list[list[str]]:
    """Each text's neighbouring stems, in order. A text of one word has that word."""
    stem = Stemmer("porter").stemWords
    return [list(map(" ".join, pairwise(stems))) or ["".join(stems)] for stems in map(stem, map(words, texts))]


def numbers(text: str) -> set[str]:
    """The numerals in the text, without thousands separators."""
    return {number.replace(",", "") for number in NUMBER.findall(text)}
