"""How place names are spelt, and which words are ordinary English."""

import re
import unicodedata
from functools import cache
from pathlib import Path

import polars as pl

DATA = Path(__file__).parent / "data"
# Each short form, and what it stands for in a name. One table serves `key` and `keys`.
SHORT_FORMS = {
    r"\bste?\b\.? ": "saint",
    r"\bsainte ": "saint",
    r"\bft\b\.? ": "fort",
    r"\bmt\b\.? ": "mount",
    r" co\.?$": "county",
}
INSIDE = frozenset("in near across around outside throughout en".split())  # words that a place follows
STORMS = frozenset("hurricane typhoon cyclone storm superstorm ts bagyong".split())  # words that a storm's name follows
BEARINGS = frozenset("north south east west northeast northwest southeast southwest".split())
FALSE_CODES = frozenset(
    "IN OR ME OK HI OH MT ID DE MS AL MA MI MO".split()
)  # states' codes that are mostly something else
NOT_PLACES = frozenset(
    "redcross january march april may june july august monday friday christmas trump obama god".split()
)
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
    """English words and well-known names in lower case, each with whether it is an ordinary word."""
    words = pl.read_parquet(DATA / "words.parquet")
    return dict(zip(words["word"].to_list(), words["ordinary"].to_list(), strict=True))
