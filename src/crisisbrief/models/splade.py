"""SPLADE (Formal et al. 2022): sparse vectors over a masked language model's vocabulary."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from crisisbrief.errors import require
from crisisbrief.models.hub import loading
from crisisbrief.tables import Array

SPLADE = "naver/splade-cocondenser-ensembledistil"
CHUNK = 1024  # texts whose vectors are held at once


@cache
def _encoder(name: str) -> Any:
    library = require("sentence_transformers", "neural")
    with loading(name):
        return library.SparseEncoder(name)


def splade_scores(name: str, queries: Sequence[str], texts: Sequence[str]) -> Array:
    """The dot product of each query's vector (rows) with each text's (columns)."""
    model = _encoder(name)
    settings = {"convert_to_sparse_tensor": False, "show_progress_bar": False}
    asked = model.encode_query(list(queries), **settings)
    scores = np.zeros((len(queries), len(texts)), dtype=np.float32)
    for start in range(0, len(texts), CHUNK):
        vectors = model.encode_document(list(texts[start : start + CHUNK]), **settings)
        scores[:, start : start + CHUNK] = (asked @ vectors.T).float().cpu().numpy()
    return scores
