"""Greedy selection by expected overlap with the summary that a careful reader would write.

That summary's word pairs are modelled as Poisson counts. A pair's rate mixes how often the period's useful posts
have it with how often summaries of any disaster do. Using a pair for the k-th time is worth the chance that the
summary has it k times, so central topics may recur and others appear once.
"""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from crisisbrief.tables import Array
from crisisbrief.text import stemmed_pairs

FROM_POSTS = 200  # word pairs of the imagined summary that are drawn from the posts
FROM_STOCK = 1100  # and from the stock phrases


class Coverage:
    """What each text would add to those taken so far."""

    def __init__(self, pairs: Sequence[Sequence[str]], weights: Array, stock: Mapping[str, float]) -> None:
        """Every text has at least one pair, and `weights` says how far it represents the period."""
        numbers = {pair: number for number, pair in enumerate(dict.fromkeys(chain.from_iterable(pairs)))}
        lengths = np.array([len(found) for found in pairs])
        self._pairs = np.fromiter(map(numbers.__getitem__, chain.from_iterable(pairs)), dtype=np.intp)
        self._edges = np.concatenate([[0], np.cumsum(lengths)])
        seen = np.bincount(self._pairs, np.repeat(weights, lengths))
        self._rate = FROM_POSTS * seen / seen.sum() + FROM_STOCK * np.array([stock.get(pair, 0.0) for pair in numbers])
        self._used = np.zeros(len(numbers))
        self._exactly = np.exp(-self._rate)  # P(count = used)
        self._more = 1 - self._exactly  # P(count > used)

    @classmethod
    def of(cls, texts: list[str], weights: Array, stock: Mapping[str, float]) -> "Coverage":
        return cls([list(dict.fromkeys(pairs)) for pairs in stemmed_pairs(texts)], weights, stock)

    def gains(self) -> Array:
        return np.add.reduceat(self._more[self._pairs], self._edges[:-1])

    def take(self, row: int) -> None:
        pairs = self._pairs[self._edges[row] : self._edges[row + 1]]
        self._used[pairs] += 1
        self._exactly[pairs] *= self._rate[pairs] / self._used[pairs]
        self._more[pairs] = np.maximum(self._more[pairs] - self._exactly[pairs], 1e-9)


def most_covering(coverage: Coverage, quality: Array, count: int) -> list[int]:
    """The `count` texts that in turn add most, each gain scaled by the text's quality."""
    quality, taken = quality.copy(), []
    for _ in range(min(count, len(quality))):
        row = int(np.argmax(coverage.gains() * quality))
        coverage.take(row)
        quality[row] = -1
        taken.append(row)
    return taken
