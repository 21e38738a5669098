"""The second stage: light heads on the encoder's one vector for each shortlisted passage."""

import numpy as np
import polars as pl

from crisisbrief.models.logistic import sigmoid
from crisisbrief.signals import weights
from crisisbrief.signals.weights import logit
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
_lower = _text.str.to_lowercase()
# What a passage does. A duty officer wants a report, not a pointer to one or a remark on it.
MANNER = {
    "points": _lower.str.contains(
        r"\b(?:photos?|pics?|pictures?|videos?|footage|images?|maps?|here|list|how to|what to|click|follow(?:ing)?)\b"
    ),
    "own_life": _lower.str.contains(r"\b(?:i|my|me)\b"),
    "muses": _lower.str.contains(r"\b(?:if|would|like|so|just|why|how|what|really|but)\b"),
    "attributes": _lower.str.contains(r"\b(?:says?|said|officials?|according|police|report(?:s|ed)?|issued|confirm)"),
    "counts": _text.str.contains(r"(?:^|\s)\d[\d,.]*\+? \p{L}"),
    "places": _text.str.count_matches(r"\b(?:in|at|on|near|of|for|from) #?\p{Lu}").clip(0, 2) / 2,
}
GRADES = ("usable", "important")


def features(passages: pl.DataFrame, vectors: Array, title: Array, useful: Array) -> Array:
    form = passages.select(**FORM, **MANNER).cast(pl.Float32).to_numpy()
    return np.column_stack([vectors, form, 3 * vectors @ title, useful / 3])


def apply(head: Array, inputs: Array) -> Array:
    return inputs @ head[:-1] + head[-1]


def reread(passages: pl.DataFrame, vectors: Array, title: Array) -> pl.DataFrame:
    """The passages with both stages' `useful` and `topical` averaged, and four more signals.

    `valued` is the chance that an assessor would keep the passage in a summary, and `central` its cosine with the
    centre of the useful passages, which is low for a stray post about something else. `usable` is the chance
    that a duty officer learns anything from it, and `important` that it is a concrete development.
    """
    heads = weights.heads()
    read = {name: apply(heads[name], vectors) for name in ("useful", "topical")}
    both = {name: sigmoid((read[name] + logit(passages[name].to_numpy())) / 2) for name in read}
    centre = (both["useful"] * both["topical"]) @ vectors
    inputs = features(passages, vectors, title, read["useful"])
    judged = {name: sigmoid(apply(heads[name], inputs)) for name in ("valued", *GRADES)}
    return passages.with_columns(**both, **judged, central=vectors @ centre / np.linalg.norm(centre))
