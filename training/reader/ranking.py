"""Fit the default method's ranking head and stock phrases on the TREC CrisisFACTS pool (NIST's assessors).

They are also fitted once without each event, for `compare` to score that event with.
"""

import json
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

from crisisbrief import corpus
from crisisbrief.claims.reader import Reader
from crisisbrief.select.value import features
from crisisbrief.text import stemmed_pairs, words
from training.reader.examples import LABELS

HELD_OUT = re.compile("Lilac|Florence|Maryland")  # the events that have raw streams to be scored on


class Pool(NamedTuple):
    """One event's assessed posts."""

    title: str
    rows: np.ndarray
    kept: list[bool]
    summary: str


def stock_phrases(summaries: list[str]) -> dict[str, np.ndarray]:
    """The mean rate of each word pair that the summaries of two events share, without names or numbers."""
    written = Counter(re.findall(r"\w+", " ".join(summaries)))
    names = {word.lower() for word, uses in written.items() if uses > 4 * written[word.lower()] or word[0].isdigit()}
    unnamed = [" ".join("0" if word in names else word for word in words(text)) for text in summaries]
    table = pl.DataFrame({"pair": stemmed_pairs(unnamed)}).with_row_index("event").explode("pair")
    table = table.with_columns(rate=1 / pl.len().over("event") / len(summaries))
    shared = table.group_by("pair").agg(pl.sum("rate"), pl.n_unique("event")).sort("pair")
    shared = shared.filter(pl.col("event") >= 2, ~pl.col("pair").str.contains("0"))
    return {"pairs": np.array(shared["pair"].to_list()), "rates": shared["rate"].to_numpy().astype(np.float32)}


def _pool(path: Path, title: str, summary: str, reader: Reader) -> Pool:
    posts = pl.read_ndjson(path, infer_schema_length=None)
    pieces = corpus.split(posts.with_columns(source_type=None)).join(posts.select("id", "label_useful"), on="id")
    pieces = pieces.sort("wording", "id").unique("wording", keep="first", maintain_order=True)
    rows = features(pieces, reader(pieces["text"].to_list()), reader.embed([title])[0])
    return Pool(title, rows, pieces["label_useful"].to_list(), summary)


def _fit(pools: list[Pool]) -> dict[str, np.ndarray]:
    rows, kept = np.concatenate([pool.rows for pool in pools]), np.concatenate([pool.kept for pool in pools])
    model = LogisticRegression(C=0.5, max_iter=500).fit(rows[:, :-1], kept)
    head = np.append(model.coef_[0], model.intercept_).astype(np.float32)
    return {"head": head, **stock_phrases([pool.summary for pool in pools])}


def fit(pools: dict[str, Pool]) -> dict[str, np.ndarray]:
    """`head`, `pairs` and `rates` from all events, and `EVENT.head` and so on from all but that one."""
    weights = _fit(list(pools.values()))
    for event in pools:
        others = _fit([pool for name, pool in pools.items() if name != event])
        weights |= {f"{event}.{name}": array for name, array in others.items()}
    return weights | {"ranker_events": np.array([(event, pool.title) for event, pool in pools.items()])}


def train(data: Path, reader: Reader) -> dict[str, np.ndarray]:
    """The weights, and the id and title of each event that they or the reader learnt from."""
    of_2022 = {e["title"]: e["nist.summary"] for e in json.loads((data / "crisisfacts/gold-2022.json").read_bytes())}
    labelled = set(pl.read_csv(LABELS / "posts.tsv", separator="\t", infer_schema=False)["file"])
    pools, read = {}, []
    for case in json.loads((data / "cases.json").read_bytes()):
        path, title = data / case["file"], case["title"]
        if case["file"] in labelled:
            read.append((path.stem, title))
        if case["file"].startswith("pool/") and not HELD_OUT.search(title):
            pools[path.stem] = _pool(path, title, " ".join([*case["references"], of_2022.get(title, "")]), reader)
    return fit(pools) | {"reader_events": np.array(read)}
