"""Sentence vectors."""

from collections.abc import Sequence
from functools import cache
from typing import Protocol

import numpy as np

from crisisbrief.tables import Array

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH = 384


class Embedder(Protocol):
    def __call__(self, texts: Sequence[str]) -> Array:
        """One row of unit length for each text."""


@cache
def minilm() -> Embedder:
    """The sentence encoder of the papers' methods. The default method takes its vectors from the reader."""
    from crisisbrief.models.bert import Bert

    model = Bert(MINILM, max_tokens=96)

    def embed(texts: Sequence[str]) -> Array:
        vectors = np.array(model.run(model.encode(texts)), dtype=np.float32).reshape(len(texts), WIDTH)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    return embed


class Vectors:
    """An embedder that reads each text once. A stream owns one, so its vectors go when the stream does."""

    def __init__(self) -> None:
        self._known: dict[str, Array] = {}

    def __call__(self, texts: Sequence[str]) -> Array:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, minilm()(new), strict=True))
        return np.array([self._known[text] for text in texts], dtype=np.float32).reshape(len(texts), WIDTH)

    def __len__(self) -> int:
        return len(self._known)
