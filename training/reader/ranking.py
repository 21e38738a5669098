"""Fit the default method's ranking head and stock phrases on the TREC CrisisFACTS pool (NIST's assessors)."""

import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

from crisisbrief import corpus
from crisisbrief.claims.reader import Reader
from crisisbrief.select.value import features
from crisisbrief.text import stemmed_pairs, words

HELD_OUT = re.compile("Lilac|Florence|Maryland")  # the events that have raw streams to be scored on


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


def train(data: Path, reader: Reader) -> dict[str, np.ndarray]:
    of_2022 = {e["title"]: e["nist.summary"] for e in json.loads((data / "crisisfacts/gold-2022.json").read_bytes())}
    rows, kept, summaries = [], [], []
    for case in json.loads((data / "cases.json").read_bytes()):
        if case["file"].startswith("pool/") and not HELD_OUT.search(case["title"]):
            posts = pl.read_ndjson(data / case["file"], infer_schema_length=None)
            pieces = corpus.split(posts.with_columns(source_type=None)).join(
                posts.select("id", "label_useful"), on="id"
            )
            pieces = pieces.sort("wording", "id").unique("wording", keep="first", maintain_order=True)
            rows.append(features(pieces, reader(pieces["text"].to_list()), reader.embed([case["title"]])[0]))
            kept += pieces["label_useful"].to_list()
            summaries.append(" ".join([*case["references"], of_2022.get(case["title"], "")]))
    model = LogisticRegression(C=0.5, max_iter=500).fit(np.concatenate(rows)[:, :-1], kept)
    return {"head": np.append(model.coef_[0], model.intercept_).astype(np.float32), **stock_phrases(summaries)}
