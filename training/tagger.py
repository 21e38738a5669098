"""Train both stages of the tagger: python training/tagger.py DATA_DIR

The labels are model-labelled. They refer by id to posts from CrisisLex (Olteanu et al. 2014, 2015), IDRISI (Suwaileh
et al.), the Haiti text messages (Munro) and the TREC CrisisFACTS pool; `written.txt` adds fictional posts.
Prints figures from cross-validation by event. `benchmarks/tagger.py` scores the posts that are held out.
"""

import json
import re
import sys
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from crisisbrief import text
from crisisbrief.models.embedder import Vectors
from crisisbrief.tagging import weights
from crisisbrief.tagging.features import cue_lexicon, features
from crisisbrief.tagging.language import detect
from crisisbrief.tagging.lexicon import plain
from crisisbrief.tagging.vocabulary import ANY_GROUP, URGENT, read_groups

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))
from tagger_split import split

HERE = Path(__file__).with_name("tagger_data")
LABELS = [*read_groups(), URGENT]
# A feature's scale sets how freely its weight moves: kinds of words carry over to new events, single words less so.
WORD, CUE, PAIR, KIND = 0.4, 1.2, 0.3, 1.0
SAME_EVENT = r"t2?6-201[23]_|philipinnes_floods|manila_floods"  # without these, files of one event share a name
FEWEST_EVENTS = 3  # that a word must occur in, which keeps out names and hashtags
WEIGHT = {"labelled": 1.0, "written": 2.0, "assumed": 0.5, "groups": 2.0}
# Added to the log-odds. The labelled posts hold more near misses than a stream's cues do, and a missed lead costs most.
LEAN = {ANY_GROUP: 0.5, URGENT: 1.2}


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
    for number, line in enumerate((HERE / "written.txt").read_text(encoding="utf-8").splitlines()):
        if heading := re.fullmatch(r"\[(.*)\]", line):
            holding = heading[1].split()
        elif line and not line.startswith("#"):
            judged = [label for label in LABELS if label in holding or "..." not in holding]
            rows += [(line, label, int(label in holding), f"written {number % 5}", "written") for label in judged]
    return pl.DataFrame(rows, schema=["text", "label", "holds", "event", "origin"], orient="row")


def from_groups_file(data: Path) -> pl.DataFrame:
    rows = [
        (post["text"], label, int(label in post["labels"]), post["event"], "groups")
        for post in split(data)[0]
        for label in LABELS
        if label not in post["unsure"]
    ]
    return pl.DataFrame(rows, schema=["text", "label", "holds", "event", "origin"], orient="row")


def assumed(data: Path) -> pl.DataFrame:
    """Posts whose only cue is an address or a `peril` phrase. Nearly all are no leads, so all are taken as none."""
    files = pl.read_csv(HERE / "labels.csv", infer_schema=False)["file"].unique().sort()
    posts = pl.concat(
        pl.read_ndjson(data / file, schema={"text": pl.String}).with_columns(event=pl.lit(file)) for file in files
    )
    listed = pl.read_ndjson(data / "groups.jsonl", schema={"text": pl.String})
    wording = text.wording(text.clean(pl.col("text")))
    posts = posts.filter(~wording.is_in(listed.select(wording).to_series().implode()), wording.is_first_distinct())
    found = features(posts["text"], posts.select(plain(wording)).to_series(), cue_lexicon({}))
    dangers = found.filter(pl.col("feature").str.contains(r"^danger:[^+]*$"))
    only_peril = dangers.filter(pl.col("feature").is_in(["danger:peril", "danger:address"]).all().over("row"))
    return posts[only_peril["row"].unique().sort()].select(
        "text", label=pl.lit(URGENT), holds=pl.lit(0, pl.Int64), event="event", origin=pl.lit("assumed")
    )


def examples(data: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The judgments that the cues lead to, and their features by `example`."""
    judged = pl.concat([labelled(data), written(), assumed(data), from_groups_file(data)]).with_columns(
        text.clean(pl.col("text")), pl.col("event").str.replace_all(SAME_EVENT, "")
    )
    texts = judged.select(pl.col("text").unique().sort()).with_columns(plain=plain(text.wording(pl.col("text"))))
    found = features(texts["text"], texts["plain"], cue_lexicon(read_groups()))
    judged = judged.join(texts.with_row_index("row").with_columns(detect(texts["plain"])), on="text")
    cued = judged.join(found, on=["row", "label"], how="semi").sort("row", "label", "origin", "event", "holds")
    print(f"{cued['holds'].sum():,} of {judged['holds'].sum():,} true labels have a cue; {len(cued):,} examples")
    cued = cued.with_row_index("example").with_columns(weight=pl.col("origin").replace_strict(WEIGHT))
    return cued, found.join(cued.select("example", "row", "label", "event"), on=["row", "label"])


def design(found: pl.DataFrame, count: int) -> tuple[sparse.csr_array, pl.DataFrame]:
    """The examples' matrix, and its columns' `label`, `feature` and `scale`."""
    feature = pl.col("feature")
    shared = found.filter(pl.col("label") != URGENT, ~feature.str.starts_with("cue:"))
    entries = pl.concat([found, shared.with_columns(label=pl.lit(ANY_GROUP))])
    is_word = ~feature.str.contains(":") & (feature != "")
    scale = (
        pl.when(is_word)
        .then(WORD)
        .when(feature.str.starts_with("cue:"))
        .then(CUE)
        .when(feature.str.contains("+", literal=True))
        .then(PAIR)
        .when(~pl.col("label").is_in([ANY_GROUP, URGENT]))
        .then(KIND / 2)
        .otherwise(KIND)
    )
    columns = (
        entries.group_by("label", "feature")
        .agg(pl.col("event").n_unique())
        .filter(feature.str.starts_with("cue:") | (pl.col("event") >= FEWEST_EVENTS))
        .sort("label", "feature")
        .select("label", "feature", scale=scale)
        .with_row_index("column")
    )
    cells = entries.join(columns, on=["label", "feature"]).sort("example", "column")
    places = (cells["example"].to_numpy().astype(np.int32), cells["column"].to_numpy().astype(np.int32))
    return sparse.csr_array((cells["scale"].to_numpy(), places), shape=(count, len(columns))), columns


def fit(matrix, cued: pl.DataFrame, strength: float) -> tuple[np.ndarray, np.ndarray]:
    """The weights from all examples, and each example's score from a model that did not see its event."""
    truth, weight = cued["holds"].to_numpy(), cued["weight"].to_numpy()

    def train(rows: np.ndarray) -> np.ndarray:
        model = LogisticRegression(C=strength, fit_intercept=False, solver="liblinear", random_state=0)
        return model.fit(matrix[rows], truth[rows], weight[rows]).coef_[0]

    unseen = np.zeros(len(cued))
    for seen, left_out in GroupKFold(8).split(truth, groups=cued["event"].to_numpy()):
        unseen[left_out] = matrix[left_out] @ train(seen)
    return train(np.arange(len(cued))), unseen


def head_inputs(cued: pl.DataFrame, first: np.ndarray, vectors: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    """A block of columns for the shared head and one for each label, and the scale of each block's columns."""
    inputs = np.column_stack([vectors, first, np.ones(len(cued))])
    labels, width = cued["label"].to_numpy(), vectors.shape[1]
    whole, part = np.r_[np.full(width, 1.5), 1, 1], np.r_[np.ones(width), 0, 0.3]
    scales = np.array([whole, *(whole if label == URGENT else part for label in LABELS)])
    masks = [labels != URGENT, *(labels == label for label in LABELS)]
    blocks = [sparse.csr_array(inputs * scale * mask[:, None]) for scale, mask in zip(scales, masks, strict=True)]
    return sparse.hstack(blocks, format="csr"), scales


def show(stage: str, cued: pl.DataFrame, scores: np.ndarray) -> None:
    kind = pl.when(pl.col("label") == URGENT).then(pl.lit(URGENT)).otherwise(pl.lit(ANY_GROUP))
    given = pl.lit(pl.Series(scores)) + kind.replace_strict(LEAN) > 0
    table = (
        cued.with_columns(kind=kind, given=given, hit=given & (pl.col("holds") == 1))
        .filter(pl.col("origin") != "assumed")
        .group_by("kind", "origin")
    )
    figures = table.agg(precision=pl.sum("hit") / pl.sum("given"), recall=pl.sum("hit") / pl.sum("holds"))
    for name, origin, precision, recall in figures.sort("kind", "origin").iter_rows():
        print(f"{stage:12} {name:7} {origin:9} precision {precision:.2f}  recall {recall:.2f}")


def main(data: Path) -> None:
    cued, found = examples(data)
    matrix, columns = design(found, len(cued))
    fitted, first = fit(matrix, cued, strength=1.0)
    show("first stage", cued, first)
    lean = pl.when(pl.col("feature") == "").then(pl.col("label").replace_strict(LEAN, default=0.0)).otherwise(0.0)
    table = columns.select("label", "feature", weight=(pl.col("scale") * pl.Series(fitted) + lean).round(2))
    table.filter((pl.col("weight").abs() >= 0.03) | (pl.col("feature") == "")).write_csv(weights.SPARSE)

    english = (cued["language"] == "en").to_numpy()
    read = cued.filter(english)
    leaning = np.where(read["label"] == URGENT, LEAN[URGENT], LEAN[ANY_GROUP])
    inputs, scales = head_inputs(read, first[english] + leaning, Vectors()(read["text"].to_list()))
    fitted, first[english] = fit(inputs, read, strength=1.0)
    show("both stages", cued, first)
    heads = dict(zip([ANY_GROUP, *LABELS], fitted.reshape(scales.shape) * scales, strict=True))
    for name, added in LEAN.items():
        heads[name][-1] += added
    heads |= {name: head + heads[ANY_GROUP] for name, head in heads.items() if name not in LEAN}
    np.savez_compressed(weights.HEADS, **{name: head.astype(np.float32) for name, head in heads.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
