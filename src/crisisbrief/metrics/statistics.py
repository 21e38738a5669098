"""Means, intervals, tests and correlations over scores of which some may be undefined."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, product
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


def randomisation_test(differences: Sequence[float]) -> float | None:
    """Fisher's paired test, two-sided: the share of sign patterns whose mean is as far from 0. Exact for few units."""
    if len(differences) < 2:
        return None
    if 2 ** len(differences) <= RESAMPLES:
        signs = np.array(list(product((1, -1), repeat=len(differences))))
    else:
        signs = np.random.default_rng(0).choice((1, -1), size=(RESAMPLES, len(differences)))
        signs[0] = 1  # the observed pattern counts, so that p is never 0
    sums = np.abs(signs @ np.array(differences))
    return float(np.mean(sums >= sums[0] - 1e-9))


def holm(tests: Mapping[str, float]) -> dict[str, float]:
    """Holm's (1979) step-down correction of a family of p-values."""
    order = sorted(tests, key=lambda name: tests[name])
    scaled = (min(1.0, (len(order) - rank) * tests[name]) for rank, name in enumerate(order))
    return dict(zip(order, accumulate(scaled, max), strict=True))


def spearman(pairs: Sequence[tuple[float, float]]) -> float | None:
    """Undefined for fewer than three pairs, or where either side never varies."""
    if len(pairs) < 3:
        return None
    table = pl.DataFrame(pairs, schema={"x": pl.Float64, "y": pl.Float64}, orient="row")
    return table.select(pl.corr("x", "y", method="spearman").fill_nan(None)).item()
