"""From texts to index terms, as Terrier makes them: tokens, stop words, then Porter's stemmer."""

import re
from collections.abc import Iterable
from importlib.resources import files

import polars as pl
from Stemmer import Stemmer

STOP_WORDS = frozenset(files(__package__).joinpath("stop_words.txt").read_text(encoding="utf-8").split())
TOKEN = "[a-z0-9]+"
# Over 20 characters, over four digits, or one character four times running.
NOT_A_WORD = re.compile(r".{21}|(?:\d\D*){5}|(.)\1{3}")
# Endings that Porter's own programs, and so Terrier, shorten further than PyStemmer does.
RARE_DOUBLE = re.compile(r"([chjkqvwx])\1(?:ed|ing)s?$")
LATER_RULE = re.compile(r"(?:[aeiou]|(?<=[^aeiou])y)[^aeiou].*(?:bl|log)i$")


def stems(tokens: Iterable[str]) -> list[str | None]:
    """Each lowercase token's term, or None where it is not indexed."""
    porter = Stemmer("porter", 0).stemWord

    def stem(token: str) -> str:
        term = porter(token) if len(token) > 2 else token
        if term.endswith("i") and LATER_RULE.search(term):
            return term[:-1] if term.endswith("logi") else porter(f"{term[:-1]}e")
        return term[:-1] if RARE_DOUBLE.search(token) and term[-1] == term[-2] else term

    return [None if token in STOP_WORDS or NOT_A_WORD.search(token) else stem(token) for token in tokens]


def terms(text: str) -> list[str]:
    """One text's terms, in order."""
    return list(filter(None, stems(re.findall(TOKEN, text.lower()))))


def term_table(texts: pl.Series) -> tuple[pl.DataFrame, list[str]]:
    """A `row` and a `term` number for each term of each text, in order, and the terms that the numbers stand for.

    Only distinct tokens pass through Python.
    """
    tokens = (
        texts.to_frame("token")
        .lazy()
        .with_row_index("row")
        .with_columns(pl.col("token").str.to_lowercase().str.extract_all(TOKEN))
        .explode("token")
        .drop_nulls()
        .collect(engine="streaming")
    )
    distinct = tokens.lazy().select("token").unique().collect(engine="streaming")
    known = distinct.with_columns(stem=pl.Series(stems(distinct["token"]), dtype=pl.String)).drop_nulls()
    numbers = known.lazy().select("token", term=pl.col("stem").rank("dense") - 1)
    table = tokens.lazy().join(numbers, on="token", maintain_order="left").drop("token").collect(engine="streaming")
    return table, known["stem"].unique().sort().to_list()
