"""How likely an assessor is to keep a passage in a summary: a linear head on its reading and on how it is written."""

from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from crisisbrief.claims.reader import Reading
from crisisbrief.files import TRAINED
from crisisbrief.models.logistic import sigmoid
from crisisbrief.tables import Array

WEIGHTS = TRAINED / "ranking.npz"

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


def features(passages: pl.DataFrame, readings: Sequence[Reading], title: Array) -> Array:
    """A row for each passage, with a 1 last for the intercept. `title` is the vector of the incident's title."""
    read = [
        [*each.vector, 3 * each.vector @ title, *each.grades, *each.topics, each.flags["me"], bool(each.claims), 1]
        for each in readings
    ]
    return np.column_stack([passages.select(**FORM).cast(pl.Float32).to_numpy(), read])


class Ranker(NamedTuple):
    """What the default method learnt from assessors."""

    head: Array
    phrases: dict[str, float]  # how often word pairs such as "without power" occur in summaries of any disaster

    def value(self, passages: pl.DataFrame, readings: Sequence[Reading], title: Array) -> Array:
        return sigmoid(features(passages, readings, title) @ self.head)


@cache
def load_ranker(without: str | None = None) -> Ranker:
    """The ranker of all the training events, or the one that was fitted without one of them."""
    with np.load(WEIGHTS) as stored:
        head, pairs, rates = (stored[f"{without}.{name}" if without else name] for name in ("head", "pairs", "rates"))
    return Ranker(head, dict(zip(pairs.tolist(), rates.tolist(), strict=True)))


@cache
def training_events(model: Literal["ranker", "reader"]) -> dict[str, str]:
    """The events that a model learnt from, each under its id and under its title in lower case."""
    with np.load(WEIGHTS) as stored:
        events = stored[f"{model}_events"].tolist()
    return {name: event for event, title in events for name in (event, title.casefold())}
