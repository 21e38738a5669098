"""Views of a pool of candidates that several selectors need."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta

from crisisbrief.records import Candidate
from crisisbrief.tables import Array
from crisisbrief.text import words

Weight = Annotated[float, Meta(ge=0, le=1e6)]


def by_saliency(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Most salient first. Ties keep their order."""
    return sorted(candidates, key=lambda candidate: -candidate.score)


def saliency(candidates: Sequence[Candidate]) -> Array:
    """Each candidate's share of all saliency: an equal one, if none has any."""
    scores = np.array([candidate.score for candidate in candidates], dtype=float)
    return scores / scores.sum() if scores.any() else np.full(len(scores), 1 / len(scores))


def relevance(candidates: Sequence[Candidate]) -> Array:
    """A row for each query, in the order of their ids, and a column for each candidate."""
    queries = sorted({query for candidate in candidates for query in candidate.relevance})
    scores = [[candidate.relevance.get(query, 0.0) for candidate in candidates] for query in queries]
    return np.array(scores, dtype=float).reshape(len(queries), len(candidates))


def similarity(candidates: Sequence[Candidate]) -> Array:
    """The cosine of each pair's tf-idf vectors, with scikit-learn's smoothed idf."""
    counts = [Counter(words(candidate.text)) for candidate in candidates]
    spread = Counter(word for count in counts for word in count)
    idf = {word: 1 + np.log((1 + len(counts)) / (1 + texts)) for word, texts in spread.items()}
    shared = {word: column for column, word in enumerate(word for word in spread if spread[word] > 1)}
    vectors = np.zeros((len(counts), len(shared)))
    for row, count in enumerate(counts):
        length = np.linalg.norm([times * idf[word] for word, times in count.items()])
        for word in count.keys() & shared.keys():
            vectors[row, shared[word]] = count[word] * idf[word] / length
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, 1)
    return cosines
