"""What the tagger learns from: a row for each text and label, with whether the label `holds`.

The labels are model-labelled. They refer by id to posts from CrisisLex (Olteanu et al. 2014, 2015), IDRISI (Suwaileh
et al.), the Haiti text messages (Munro) and the TREC CrisisFACTS pool; the `.txt` files add fictional posts.
A row of labels.csv without a verdict keeps a doubtful post out of training.
"""

import json
import re
import sys
from pathlib import Path

import polars as pl

from crisisbrief import text
from crisisbrief.tagging.lexicon import plain
from crisisbrief.tagging.vocabulary import URGENT, read_groups

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))
from tagger_split import SET_ASIDE, split

HERE = Path(__file__).with_name("tagger_data")
LABELS = [*read_groups(), URGENT]
SAME_EVENT = r"t2?6-201[23]_|philipinnes_floods|manila_floods"  # without these, files of one event share a name
WEIGHT = {"labelled": 1.0, "written": 2.0, "assumed": 1.0, "groups": 2.0}
MANY_CALLS = "haiti|philipinnes"  # files in which a post that nobody judged is too often a call to be taken as none


def labelled(data: Path) -> pl.DataFrame:
    labels = pl.read_csv(HERE / "labels.csv", schema_overrides={"id": pl.String})
    posts = [
        (file, post["id"], post["text"])
        for file in labels["file"].unique()
        for post in map(json.loads, (data / file).open(encoding="utf-8"))
    ]
    texts = pl.DataFrame(posts, schema=["file", "id", "text"], orient="row").unique(["file", "id"], keep="first")
    return labels.join(texts, on=["file", "id"]).select(
        "text", "label", "holds", event="file", origin=pl.lit("labelled")
    )


def written() -> pl.DataFrame:
    rows, holding = [], []
    lines = [line for file in sorted(HERE.glob("*.txt")) for line in file.read_text(encoding="utf-8").splitlines()]
    for number, line in enumerate(lines):
        if heading := re.fullmatch(r"\[(.*)\]", line):
            holding = heading[1].split()
        elif line and not line.startswith("#"):
            judged = [label for label in LABELS if label in holding or "..." not in holding]
            true = [] if "not" in holding else holding
            rows += [(line, label, int(label in true), f"written {number % 5}", "written") for label in judged]
    return pl.DataFrame(rows, schema=["text", "label", "holds", "event", "origin"], orient="row")


def from_groups_file(data: Path) -> pl.DataFrame:
    rows = [
        (post["text"], label, int(label in post["labels"]), post["event"], "groups")
        for post in split(data)[0]
        for label in LABELS
        if label not in post["unsure"]
    ]
    return pl.DataFrame(rows, schema=["text", "label", "holds", "event", "origin"], orient="row")


def unlabelled(data: Path) -> pl.DataFrame:
    """The posts of the training events, outside groups.jsonl. Nearly all are no leads, so all are taken as none."""
    files = pl.read_csv(HERE / "labels.csv", infer_schema=False)["file"].unique().sort()
    posts = pl.concat(
        pl.read_ndjson(data / file, schema={"text": pl.String}).with_columns(event=pl.lit(file))
        for file in files.filter(~files.str.contains(MANY_CALLS))
    )
    listed = pl.read_ndjson(data / "groups.jsonl", schema={"text": pl.String})
    wording = text.wording(text.clean(pl.col("text")))
    posts = posts.filter(~wording.is_in(listed.select(wording).to_series().implode()), wording.is_first_distinct())
    return posts.select(
        "text", label=pl.lit(URGENT), holds=pl.lit(0, pl.Int64), event="event", origin=pl.lit("assumed")
    )


def judgments(data: Path) -> pl.DataFrame:
    judged = pl.concat([labelled(data), written(), from_groups_file(data), unlabelled(data)])
    judged = judged.filter((pl.col("label") != URGENT) | ~pl.col("event").str.contains_any(SET_ASIDE.split()))
    judged = judged.with_columns(text.clean(pl.col("text")), pl.col("event").str.replace_all(SAME_EVENT, ""))
    judged = judged.with_columns(
        plain=plain(text.wording(pl.col("text"))), weight=pl.col("origin").replace_strict(WEIGHT)
    )
    kept = (pl.col("origin") != "assumed") | pl.struct("plain", "label").is_first_distinct()
    return judged.filter(kept).drop_nulls("holds").sort("text", "label", "origin", "event", "holds")
