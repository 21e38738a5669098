"""The trained weights of both stages, which `training/tagger.py` writes."""

from functools import cache

import numpy as np
import polars as pl

from crisisbrief.tables import Array
from crisisbrief.tagging.vocabulary import ANY_GROUP, DATA, URGENT

SPARSE = DATA / "first_stage.csv"
CALL_WORDS = DATA / "call_words.csv"
HEADS = DATA / "second_stage.npz"


@cache
def _sparse() -> pl.DataFrame:
    """Each label's weight for each feature. A group's weights add to those that all groups share."""
    return pl.read_csv(SPARSE, schema={"label": pl.String, "feature": pl.String, "weight": pl.Float64})


@cache
def _heads() -> dict[str, Array]:
    with np.load(HEADS) as stored:
        return dict(stored)


@cache
def _call_words() -> pl.DataFrame:
    """Each word's weight. The first, the empty word, carries the intercept."""
    return pl.read_csv(CALL_WORDS, schema={"word": pl.String, "weight": pl.Float64})


def distress(plains: pl.Series) -> Array:
    """The log-odds that each plain text is a call for help, from its words alone. It needs no cue phrase."""
    model = _call_words()
    words = plains.to_frame("word").lazy().with_row_index("row").with_columns(pl.col("word").str.split(" "))
    known = words.explode("word").join(model[1:].lazy(), on="word").select("row", "weight").collect(engine="streaming")
    length = (plains.str.count_matches(" ", literal=True).to_numpy() - 1).clip(min=1)
    sums = np.bincount(known["row"], known["weight"], minlength=len(plains))
    return (sums.round(2) / np.sqrt(length) + model["weight"][0]).astype(np.float32)


def first_scores(features: pl.DataFrame) -> pl.DataFrame:
    """The first stage's log-odds for each `row` and `label`, as `score`. Above zero, the label holds."""
    weights = _sparse()
    shared = weights.filter(label=ANY_GROUP).drop("label")
    parts = [
        features.join(weights, on=["label", "feature"]),
        features.filter(pl.col("label") != URGENT).join(shared, on="feature"),
    ]
    # Rounding hides the order of addition, which varies from run to run.
    return pl.concat(parts).group_by("row", "label").agg(score=pl.col("weight").sum().round(3))


def second_scores(labels: list[str], first: Array, vectors: Array) -> Array:
    """Log-odds for groups after the encoder's reading. A head weighs the vector, the first score and a constant."""
    heads = _heads()
    inputs = np.column_stack([vectors, first, np.ones(len(labels))])
    return np.einsum("ij,ij->i", inputs, np.array([heads.get(label, heads[ANY_GROUP]) for label in labels]))
