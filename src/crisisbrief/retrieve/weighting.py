"""Terrier's term weighting formulas, with its constants. Logarithms are base 2."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from crisisbrief.tables import Array

K1, B, K3 = 1.2, 0.75, 8.0


class Matches(NamedTuple):
    """One term's occurrences, and the size of the collection."""

    counts: Array  # of the term, in each text that has it
    lengths: Array  # of those texts, in terms
    texts: int
    tokens: int


Weighting = Callable[[Matches, float], Array]


def bm25(term: Matches, weight: float) -> Array:
    """Robertson and Zaragoza 2009. A term that is in over half of the texts scores below zero."""
    found = len(term.counts)
    idf = np.log2((term.texts - found + 0.5) / (found + 0.5))
    damping = K1 * (1 - B + B * term.lengths * (term.texts / term.tokens))
    return idf * (K1 + 1) * term.counts / (term.counts + damping) * (K3 + 1) * weight / (K3 + weight)


def dfreeklim(term: Matches, weight: float) -> Array:
    """Amati et al. 2011: divergence from randomness for short texts, without parameters."""
    share = term.counts / term.lengths
    gain = np.log2((term.counts + 1) / (term.lengths + 1) / share)
    return weight * term.counts * gain * np.log2(share * term.tokens / term.counts.sum())


def bo1(in_feedback: Array, in_collection: Array, texts: int) -> Array:
    """Amati and van Rijsbergen 2002: how surprising a term's count in the feedback texts is."""
    mean = in_collection / texts
    return in_feedback * np.log2((1 + mean) / mean) + np.log2(1 + mean)
