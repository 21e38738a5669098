"""Sentence vectors."""

from collections.abc import Sequence
from functools import cache
from typing import Protocol

import numpy as np

from crisisbrief.errors import CrisisbriefError
from crisisbrief.tables import Array

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH = 384


class Embedder(Protocol):
    def __call__(self, texts: Sequence[str]) -> Array:
        """One row for each text. A stream scales the rows of a caller's embedder to unit length."""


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

    def __init__(self, embedder: Embedder | None = None) -> None:
        self._embedder = embedder
        self._known: dict[str, Array] = {}

    def __call__(self, texts: Sequence[str]) -> Array:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            vectors = np.asarray((minilm() if self._embedder is None else self._embedder)(new), dtype=np.float32)
            if vectors.ndim != 2 or len(vectors) != len(new):
                raise CrisisbriefError(
                    f"The embedder gave the shape {vectors.shape} for {len(new)} texts. It must give a row for each."
                )
            lengths = np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
            self._known.update(zip(new, vectors / lengths, strict=True))
        return np.array([self._known[text] for text in texts]) if texts else np.zeros((0, WIDTH), dtype=np.float32)
