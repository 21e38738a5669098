"""The first stage: a linear model of words, cheap enough to read every post."""

import re

import numpy as np
import polars as pl

from crisisbrief.models.logistic import sigmoid
from crisisbrief.signals import weights
from crisisbrief.signals.weights import BIAS, logit
from crisisbrief.tables import Array

SIGNALS = ("useful", "topical")
NAMED = 2.0  # log odds added for naming the incident or using one of its hashtags
MOST_PRIOR = 1.5  # log odds added when nearly all of a stream is about the disaster
COMMON_TAG = 5  # passages


def tokens(wording: pl.Series) -> pl.DataFrame:
    """A `row` and a `word` for each word of each wording. Every number is the word "0"."""
    word = pl.col("word").str.replace_all(r"\d[\d ]*\b", "0 ").str.replace_all("?", " ? ", literal=True).str.split(" ")
    table = wording.to_frame("word").with_row_index("row").with_columns(word).explode("word")
    return table.filter(pl.col("word") != BIAS)


def skim(wording: pl.Series) -> pl.DataFrame:
    """`useful` and `topical` for each wording, from its words alone."""
    model, table = weights.words(), tokens(wording)
    known = table.join(model, on="word", maintain_order="left")
    length = np.sqrt(np.bincount(table["row"], minlength=len(wording)).clip(min=1))
    bias = model.filter(word=BIAS)
    sums = {name: np.bincount(known["row"], known[name], minlength=len(wording)) for name in SIGNALS}
    return pl.DataFrame({name: sigmoid(sums[name] / length + bias[name][0]).astype(np.float32) for name in SIGNALS})


def _names_incident(passages: pl.DataFrame, title: str) -> Array:
    """Whether each passage has the whole title, or a hashtag that the stream mostly uses for the disaster."""
    tags = (
        passages.select("topical", tag=pl.col("text").str.extract_all(r"#\w+"))
        .with_row_index("row")
        .explode("tag")
        .drop_nulls("tag")
        .with_columns(pl.col("tag").str.to_lowercase())
    )
    ours = tags.filter(pl.len().over("tag") >= COMMON_TAG, pl.mean("topical").over("tag") > 0.7)
    named = np.zeros(len(passages), dtype=bool)
    named[ours["row"].to_numpy()] = True
    if title_words := re.findall(r"[^\W\d]+", title):
        named |= passages["text"].str.contains("(?i)" + r"\W?".join(title_words)).to_numpy()
    return named


def in_context(passages: pl.DataFrame, title: str) -> pl.DataFrame:
    """The passages with `topical` raised by what only the whole stream shows."""
    topical = passages["topical"].to_numpy()
    prior = np.clip(logit(topical.mean()), 0, MOST_PRIOR)
    raised = sigmoid(logit(topical) + prior + NAMED * _names_incident(passages, title))
    return passages.with_columns(topical=pl.Series(raised, dtype=pl.Float32))
