"""An inverted index in a few arrays, searched as Terrier searches."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from crisisbrief.retrieve.terms import term_table, terms
from crisisbrief.retrieve.weighting import Matches, Weighting, bm25, bo1
from crisisbrief.tables import Array


class Hits(NamedTuple):
    """Positions of texts, best first, and their scores."""

    rows: Array
    scores: Array


class Feedback(NamedTuple):
    """Bo1 expansion: how many terms to draw from how many of the best texts. The defaults are Crisis2Sum's."""

    terms: int = 3
    texts: int = 20


def best(rows: Array, scores: Array, depth: int) -> Hits:
    """The `depth` highest scores. Ties keep their order."""
    if len(rows) > depth:
        kept = scores >= np.partition(scores, -depth)[-depth]
        rows, scores = rows[kept], scores[kept]
    order = np.argsort(-scores, kind="stable")[:depth]
    return Hits(rows[order], scores[order])


class Index:
    """The texts' terms, by text and by term."""

    def __init__(self, texts: pl.Series | Sequence[str]) -> None:
        table, self._vocabulary = term_table(pl.Series(texts, dtype=pl.String))
        self._numbers = {term: number for number, term in enumerate(self._vocabulary)}
        self._terms, rows = table["term"].to_numpy(), table["row"].to_numpy()
        self._lengths = np.bincount(rows, minlength=len(texts))
        self._text_ends = np.cumsum(self._lengths)
        self._frequencies = np.bincount(self._terms, minlength=len(self._vocabulary))
        self._term_ends = np.cumsum(self._frequencies)
        self._rows_by_term = np.sort(self._terms.astype(np.uint64) << 32 | rows).astype(np.uint32)

    def __len__(self) -> int:
        return len(self._lengths)

    def search(self, query: str, depth: int, weighting: Weighting = bm25, feedback: Feedback | None = None) -> Hits:
        """The best texts that share a term with the query."""
        weights = _weights(query)
        if feedback and len(top := self._rank([weights], feedback.texts, weighting).rows):
            weights = self._expand(weights, top, feedback.terms)
        return self._rank([weights], depth, weighting)

    def summed(self, queries: Iterable[str], depth: int) -> Hits:
        """The texts with the highest sum of BM25 scores over all the queries."""
        return self._rank(map(_weights, queries), depth, bm25)

    def _rank(self, queries: Iterable[Mapping[str, float]], depth: int, weighting: Weighting) -> Hits:
        uses = Counter((term, weight) for query in queries for term, weight in query.items() if term in self._numbers)
        scores, matched = np.zeros(len(self)), np.zeros(len(self), dtype=bool)
        for (term, weight), times in sorted(uses.items()):
            rows, counts = self._postings(self._numbers[term])
            scores[rows] += times * weighting(Matches(counts, self._lengths[rows], len(self), len(self._terms)), weight)
            matched[rows] = True
        return best(np.flatnonzero(matched), scores[matched], depth)

    def _postings(self, term: int) -> tuple[Array, Array]:
        """The texts that have the term, and how often each has it."""
        end = self._term_ends[term]
        return np.unique(self._rows_by_term[end - self._frequencies[term] : end], return_counts=True)

    def _expand(self, query: Mapping[str, float], rows: Array, size: int) -> dict[str, float]:
        """The query with Bo1's best terms added. Its own terms compete for the places."""
        texts = [self._terms[self._text_ends[row] - self._lengths[row] : self._text_ends[row]] for row in rows]
        seen, counts = np.unique(np.concatenate(texts), return_counts=True)
        _, spread = np.unique(np.concatenate([np.unique(text) for text in texts]), return_counts=True)
        eligible = (spread >= min(2, len(rows))) | np.array([self._vocabulary[term] in query for term in seen])
        seen, counts = seen[eligible], counts[eligible]
        top = best(np.arange(len(seen)), bo1(counts, self._frequencies[seen], len(self)), max(size, len(query)))
        most = counts[top.rows[0]]
        expanded = dict(query)
        for term, weight in zip(seen[top.rows], top.scores / bo1(most, most, len(self)), strict=True):
            expanded[self._vocabulary[term]] = query.get(self._vocabulary[term], 0.0) + weight
        return _scaled(expanded)


def _weights(query: str) -> dict[str, float]:
    return _scaled(Counter(terms(query)))


def _scaled(weights: Mapping[str, float]) -> dict[str, float]:
    largest = max(weights.values(), default=1)
    return {term: weight / largest for term, weight in weights.items()}
