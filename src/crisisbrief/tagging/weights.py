"""The trained weights of both stages, which `training/tagger.py` writes."""

from functools import cache

import numpy as np
import polars as pl

from crisisbrief.tables import Array
from crisisbrief.tagging.vocabulary import ANY_GROUP, DATA, URGENT

SPARSE = DATA / "first_stage.csv"
HEADS = DATA / "second_stage.npz"


@cache
def _sparse() -> pl.DataFrame:
    """Each label's weight for each feature. A group's weights add to those that all groups share."""
    return pl.read_csv(SPARSE, schema={"label": pl.String, "feature": pl.String, "weight": pl.Float64})


@cache
def _heads() -> dict[str, Array]:
    with np.load(HEADS) as stored:
        return dict(stored)


def first_scores(features: pl.DataFrame) -> pl.DataFrame:
    """The first stage's log-odds for each `row` and `label`, as `score`. Above zero, the label holds."""
    weights, label = _sparse(), pl.col("label")
    shared = weights.filter(label=ANY_GROUP).drop("label")
    parts = [
        features.join(weights, on=["label", "feature"]),
        features.filter(label != URGENT).join(shared, on="feature"),
    ]
    # Rounding hides the order of addition, which varies from run to run.
    return pl.concat(parts).group_by("row", "label").agg(score=pl.col("weight").sum().round(3))


def second_scores(labels: list[str], first: Array, vectors: Array) -> Array:
    """Log-odds after the encoder has read each text. A head weighs the vector, the first score and a constant."""
    heads = _heads()
    inputs = np.column_stack([vectors, first, np.ones(len(labels))])
    return np.einsum("ij,ij->i", inputs, np.array([heads.get(label, heads[ANY_GROUP]) for label in labels]))
