"""The second stage for calls for help: the encoder, tuned to tell them from what only looks like one."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import polars as pl

from crisisbrief.models.embedder import MINILM
from crisisbrief.tables import Array
from crisisbrief.tagging.vocabulary import DATA

ADAPTER = DATA / "calls.npz"
TOKENS = 64
# The two stages err differently: the encoder on unfamiliar styles, the first stage on rescues that are over and jokes.
FIRST, SECOND = 0.6, 0.6
LEAN = 1.0  # a missed call costs more than a false one; with less, the encoder loses calls on events that it never saw


def as_read(text: pl.Expr) -> pl.Expr:
    """Without the handles and signs that tell where a text was posted, and nothing of what it says."""
    return text.str.replace_all(r"\B@\w+|#", " ")


def combined(first: Array, second: Array) -> Array:
    return FIRST * first + SECOND * second + LEAN


@cache
def _model() -> Callable[[Sequence[str]], Array]:
    from crisisbrief.models.bert import Bert

    bert = Bert(MINILM, TOKENS, adapter=ADAPTER)
    with np.load(ADAPTER) as stored:
        head = stored["head"].astype(np.float32)
    return lambda texts: (np.array(bert.run(bert.encode(texts))) * head[:-1]).sum(axis=1) + head[-1]


class CallReader:
    """Gives the log-odds that each text is a call for help, and reads no text twice."""

    def __init__(self) -> None:
        self._known: dict[str, float] = {}

    def __call__(self, texts: pl.Series) -> Array:
        read = pl.select(as_read(pl.lit(texts))).to_series().to_list()
        if new := [text for text in dict.fromkeys(read) if text not in self._known]:
            self._known.update(zip(new, _model()(new), strict=True))
        return np.array([self._known[text] for text in read], dtype=np.float32)
