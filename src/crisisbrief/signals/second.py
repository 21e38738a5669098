"""The second stage: light heads on the encoder's one vector for each shortlisted passage."""

import numpy as np
import polars as pl

from crisisbrief.signals import weights
from crisisbrief.signals.weights import logit, sigmoid
from crisisbrief.tables import Array

_text = pl.col("text")
_length = (_text.str.len_chars().clip(10, 260) / 90).log()
# How a passage is written. Assessors value a whole, plain statement with a number or a name in it.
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
    "personal": _text.str.contains(r"(?i)\b(?:i|my|me|we|our|us|you|your)\b"),
    "list": _text.str.contains(";"),
    "hashtags": _text.str.count_matches("#").clip(0, 3) / 3,
    "handle": _text.str.contains("@"),
    "names": _text.str.count_matches(r"[a-z,] [A-Z][a-z]").clip(0, 4) / 4,
    "sentences": _text.str.contains(r"[a-z][.!?] [A-Z]"),
    "loose_punctuation": _text.str.contains(r" [,.;']"),
    "speech": _text.str.contains('["“”]'),
}


def valued_features(passages: pl.DataFrame, vectors: Array, title: Array, useful: Array) -> Array:
    form = passages.select(**FORM).cast(pl.Float32).to_numpy()
    return np.column_stack([vectors, form, 3 * vectors @ title, useful / 3])


def apply(head: Array, features: Array) -> Array:
    return features @ head[:-1] + head[-1]


def reread(passages: pl.DataFrame, vectors: Array, title: Array) -> pl.DataFrame:
    """The passages with both stages' `useful` and `topical` averaged, and two more signals.

    `valued` is the chance that an assessor would keep the passage in a summary, and `central` its cosine with the
    centre of the useful passages, which is low for a stray post about something else.
    """
    heads = weights.heads()
    read = {name: apply(heads[name], vectors) for name in ("useful", "topical")}
    both = {name: sigmoid((read[name] + logit(passages[name].to_numpy())) / 2) for name in read}
    centre = (both["useful"] * both["topical"]) @ vectors
    valued = sigmoid(apply(heads["valued"], valued_features(passages, vectors, title, read["useful"])))
    return passages.with_columns(**both, valued=valued, central=vectors @ centre / np.linalg.norm(centre))
