"""The parts of long documents that are about something else, as a country bulletin's other crises are."""

import numpy as np
import polars as pl

from crisisbrief import text

LONG = 4000  # characters
OPENING = 300  # characters in which a document on the incident names it
NEAR = 3  # sentences


def asides(posts: pl.DataFrame, own: str) -> list[str]:
    """Where most documents open with the incident's name, the sentences of the others that stand far from it."""
    body = pl.col("text")
    documents = posts.filter(body.str.len_bytes() > LONG).select(text.clean(body))
    on_it = documents.select(body.str.head(OPENING).str.to_lowercase().str.contains(own)).to_series()
    if 2 * on_it.sum() <= len(on_it):
        return []
    far: set[str] = set()
    near: set[str] = set()
    for document, is_on_it in zip(documents["text"], on_it, strict=True):
        sentences = pl.Series(text.sentences(document), dtype=pl.String)
        names = sentences.str.to_lowercase().str.contains(own).to_numpy()
        close = np.convolve(names | is_on_it, np.ones(2 * NEAR + 1))[NEAR:-NEAR] > 0
        near.update(sentences.filter(close))
        far.update(sentences.filter(~close))
    return sorted(far - near)
