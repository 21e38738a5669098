"""The trained weights. `training/signals.py` makes them."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from crisisbrief.tables import Array

FOLDER = Path(__file__).with_name("trained")
BIAS = ""  # the word whose weights are the intercepts


@cache
def words() -> pl.DataFrame:
    """Each `word`'s weight towards `useful` and towards `topical`."""
    return pl.read_parquet(FOLDER / "words.parquet")


@cache
def heads() -> dict[str, Array]:
    """The linear heads `useful`, `topical`, `valued`, `usable` and `important`, each with its intercept last."""
    with np.load(FOLDER / "heads.npz") as stored:
        return dict(stored)


@cache
def stock_phrases() -> dict[str, float]:
    """How often word pairs such as "without power" occur in assessors' summaries of any disaster."""
    return dict(pl.read_parquet(FOLDER / "phrases.parquet").iter_rows())


def logit(chance: Array) -> Array:
    bounded = np.clip(chance, 1e-4, 1 - 1e-4)
    return np.log(bounded / (1 - bounded))
