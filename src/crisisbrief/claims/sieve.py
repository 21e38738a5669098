"""The sieve: a bag of word pieces, cheap enough to read every post, that says which ones the reader must see.

Its weights act on the encoder's multilingual embeddings, so what it learns in one language holds in the others.
"""

from functools import cache
from itertools import chain

import numpy as np
import polars as pl

from crisisbrief.claims.labels import GROUPS, TOPICS
from crisisbrief.files import TRAINED
from crisisbrief.models.encoder import encoder, model_ids
from crisisbrief.models.logistic import sigmoid
from crisisbrief.tables import Array

SIGNALS = ("topical", "useful", "main", "count", "state", "call", "outcome", *GROUPS)
LONGEST = 120  # words of a text that are read


@cache
def _weights() -> dict[str, Array]:
    with np.load(TRAINED / "sieve.npz") as stored:
        return {name: stored[name].astype(np.float32) for name in stored}


def as_words(wordings: pl.Series) -> pl.Series:
    """Each wording's words, with every number as "7"."""
    return wordings.str.replace_all(r"\d[\d ]*\b|\d+", "7 ").str.split(" ").list.head(LONGEST)


def _sums(rows: Array, members: Array, lengths: Array) -> Array:
    """For consecutive groups of `members`, the sum of their rows. Groups of one length are summed together."""
    sums, starts = np.zeros((len(lengths), rows.shape[1]), dtype=np.float32), np.cumsum(lengths) - lengths
    for length in np.unique(lengths).tolist():
        groups = np.flatnonzero(lengths == length)
        for block in np.array_split(groups, len(groups) // 1000 + 1):
            sums[block] = rows.take(members[starts[block] + np.arange(length)[:, None]], axis=0).sum(axis=0)
    return sums


def _dense(x: Array, layer: str) -> Array:
    return x @ _weights()[f"{layer}.weight"].T + _weights()[f"{layer}.bias"]


def screen(wordings: pl.Series) -> pl.DataFrame:
    """Each wording's chance of every one of `SIGNALS`, and its likeliest `topic`."""
    words = as_words(wordings)
    flat = words.explode()
    distinct = flat.unique()
    pieces = encoder().pieces.encode(distinct.to_list(), num_threads=1) if len(distinct) else []
    ids, places = np.unique(np.fromiter(chain.from_iterable(pieces), np.int64), return_inverse=True)
    of_pieces = _dense(encoder().words[model_ids(ids)].astype(np.float32), "pieces").clip(0)
    of_words = _sums(of_pieces, places, np.fromiter(map(len, pieces), np.int64))
    numbered = flat.replace_strict(distinct, np.arange(len(distinct)), return_dtype=pl.Int64).to_numpy()
    lengths = words.list.len().to_numpy().astype(np.int64)
    sums = _sums(of_words, numbered, lengths)
    features = np.column_stack([np.log1p(sums), np.log1p(lengths, dtype=np.float32)])
    logits = _dense(_dense(features, "hidden").clip(0), "output")
    chances = pl.DataFrame(sigmoid(logits[:, : len(SIGNALS)]), schema=dict.fromkeys(SIGNALS, pl.Float32), orient="row")
    return chances.with_columns(
        topic=pl.Series(TOPICS, dtype=pl.Enum(TOPICS)).gather(logits[:, len(SIGNALS) :].argmax(1))
    )
