"""How likely an assessor is to keep a passage in a summary: a linear head on its reading and on how it is written."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import polars as pl

from crisisbrief.claims.reader import Reading
from crisisbrief.files import TRAINED
from crisisbrief.models.logistic import sigmoid
from crisisbrief.tables import Array

_text = pl.col("text")
_length = (_text.str.len_chars().clip(10, 260) / 90).log()
# Assessors value a whole, plain statement with a number or a name in it.
FORM = {
    "ends": _text.str.contains(r'[.!]["”]?$'),
    "begins": _text.str.contains(r"^[\p{Lu}\d#]"),
    "number": _text.str.contains(r"\d"),
    "question": _text.str.contains(r"\?"),
    "exclamation": _text.str.contains("!"),
    "cut": pl.col("cut"),
    "length": _length,
    "length_squared": _length**2,
    "too_long": _text.str.len_chars() > 200,
    "list": _text.str.contains(";"),
    "hashtags": _text.str.count_matches("#").clip(0, 3) / 3,
    "handle": _text.str.contains("@"),
    "names": _text.str.count_matches(r"[a-z,] [A-Z][a-z]").clip(0, 4) / 4,
    "sentences": _text.str.contains(r"[a-z][.!?] [A-Z]"),
    "loose_punctuation": _text.str.contains(r" [,.;']"),
    "speech": _text.str.contains('["“”]'),
}


@cache
def _trained() -> dict[str, Array]:
    with np.load(TRAINED / "ranking.npz") as stored:
        return dict(stored)


@cache
def stock_phrases() -> dict[str, float]:
    """How often word pairs such as "without power" occur in assessors' summaries of any disaster."""
    return dict(zip(_trained()["pairs"].tolist(), _trained()["rates"].tolist(), strict=True))


def features(passages: pl.DataFrame, readings: Sequence[Reading], title: Array) -> Array:
    """A row for each passage, with a 1 last for the intercept. `title` is the vector of the incident's title."""
    read = [
        [*each.vector, 3 * each.vector @ title, *each.grades, *each.topics, each.flags["me"], bool(each.claims), 1]
        for each in readings
    ]
    return np.column_stack([passages.select(**FORM).cast(pl.Float32).to_numpy(), read])


def valued(passages: pl.DataFrame, readings: Sequence[Reading], title: Array) -> Array:
    return sigmoid(features(passages, readings, title) @ _trained()["head"])
