"""Means, intervals and correlations over scores of which some may be undefined."""

from collections.abc import Iterable, Sequence
from statistics import fmean

import numpy as np
import polars as pl

RESAMPLES = 10_000


def mean(values: Iterable[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None


def paired_interval(differences: Sequence[float]) -> tuple[float, float] | None:
    """The 95% percentile bootstrap interval of the mean difference. A single unit has none."""
    if len(differences) < 2:
        return None
    draws = np.random.default_rng(0).choice(differences, size=(RESAMPLES, len(differences)))
    low, high = np.quantile(draws.mean(axis=1), [0.025, 0.975])
    return float(low), float(high)


def spearman(pairs: Sequence[tuple[float, float]]) -> float | None:
    """Undefined for fewer than three pairs, or where either side never varies."""
    if len(pairs) < 3:
        return None
    table = pl.DataFrame(pairs, schema={"x": pl.Float64, "y": pl.Float64}, orient="row")
    return table.select(pl.corr("x", "y", method="spearman").fill_nan(None)).item()
