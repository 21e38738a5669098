"""How place names are spelt, and the words that stand around them."""

import re
import unicodedata
from functools import cache
from pathlib import Path

import polars as pl

from crisisbrief import data

DATA = Path(__file__).parent / "data"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


INSIDE = word_set("in near across around outside throughout en em")  # a place follows these
STORMS = word_set("hurricane typhoon cyclone storm superstorm ts bagyong")  # a storm's name follows these
BEARINGS = word_set("north south east west northeast northwest southeast southwest")
JOINERS = word_set("de del di da do dos")
FALSE_CODES = word_set("IN OR ME OK HI OH MT ID DE MS AL MA MI MO NE")  # states' codes that are mostly something else
NOT_PLACES = data.words("places")["not_places"]

# Each short form, and what it stands for in a name.
SHORT_FORMS = {r"\b(?:ste?\.?|sainte) ": "saint", r"\bft\.? ": "fort", r"\bmt\.? ": "mount", r" co\.?$": "county"}
_SHORT_FORMS = [(re.compile(short), full) for short, full in SHORT_FORMS.items()]
_NOT_KEY = re.compile(r"[^a-z0-9]+")


def key(name: str) -> str:
    """What all spellings of a name share, so that "Ft. McMurray" and "#FortMcMurray" meet."""
    name = unicodedata.normalize("NFD", name.lower())
    if " " in name:
        for short, full in _SHORT_FORMS:
            name = short.sub(full, name)
    return _NOT_KEY.sub("", name)


def keys(name: pl.Expr) -> pl.Expr:
    """`key` for a column."""
    name = name.str.to_lowercase().str.normalize("NFD")
    for short, full in SHORT_FORMS.items():
        name = name.str.replace_all(short, full)
    return name.str.replace_all(_NOT_KEY.pattern, "")


@cache
def dictionary() -> dict[str, bool]:
    """Words and well-known names in lower case, each with whether it is an ordinary word."""
    words = pl.read_parquet(DATA / "words.parquet", parallel="none")
    return dict(zip(words["word"].to_list(), words["ordinary"].to_list(), strict=True))


def is_ordinary(word: str) -> bool:
    """Whether the word is usually written in lower case."""
    return dictionary().get(word.lower(), False)
