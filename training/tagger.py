"""Train both stages of the tagger: python training/tagger.py DATA_DIR

The labels are model-labelled. They refer by id to posts from CrisisLex (Olteanu et al. 2014, 2015), IDRISI (Suwaileh
et al.), the Haiti text messages (Munro) and the TREC CrisisFACTS pool; the `.txt` files add fictional
posts. Prints figures from cross-validation by event. `benchmarks/tagger.py` scores the posts that are held out.
"""

import json
import re
import sys
from pathlib import Path

import numpy as np
import polars as pl
from scipy import optimize, sparse, special
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from crisisbrief import text
from crisisbrief.models.embedder import Vectors
from crisisbrief.tagging import weights
from crisisbrief.tagging.features import cue_lexicon, features
from crisisbrief.tagging.language import detect
from crisisbrief.tagging.lexicon import plain
from crisisbrief.tagging.vocabulary import ANY_GROUP, UNPHRASED, URGENT, read_groups

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))
from tagger_split import split

HERE = Path(__file__).with_name("tagger_data")
LABELS = [*read_groups(), URGENT]
HEADS = [*LABELS, UNPHRASED]
CALLS = [URGENT, UNPHRASED]
# A feature's scale sets how freely its weight moves: kinds of words carry over to new events, single words less so.
WORD, CUE, PAIR, KIND = 0.4, 1.2, 0.3, 1.0
SAME_EVENT = r"t2?6-201[23]_|philipinnes_floods|manila_floods"  # without these, files of one event share a name
FEWEST_EVENTS = 3  # that a word must occur in, which keeps out names and hashtags
WEIGHT = {"labelled": 1.0, "written": 2.0, "assumed": 2.0, "groups": 2.0}
# Added to the log-odds. The labelled posts hold more near misses than a stream's cues do, and a missed lead costs most.
LEAN = {ANY_GROUP: 0.5, URGENT: 0.9, UNPHRASED: 0.55}
UNLABELLED = 0.2  # the weight of a post that nobody judged, in the model of distress
MANY_CALLS = "haiti|philipinnes"  # files in which such a post is too often a call to be taken as none
FEWEST_USES = 3  # of a word in the model of distress, unless a fictional post has it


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
    judged = pl.concat([labelled(data), written(), from_groups_file(data), unlabelled(data)]).with_columns(
        text.clean(pl.col("text")), pl.col("event").str.replace_all(SAME_EVENT, "")
    )
    judged = judged.with_columns(
        plain=plain(text.wording(pl.col("text"))), weight=pl.col("origin").replace_strict(WEIGHT)
    )
    kept = (pl.col("origin") != "assumed") | pl.struct("plain", "label").is_first_distinct()
    return judged.filter(kept).sort("text", "label", "origin", "event", "holds")


def fit_distress(judged: pl.DataFrame, embed: Vectors) -> np.ndarray:
    """Write the weights of `weights.distress`, and return each text's score from a model that did not see its event.

    A word's weight is its own part plus a linear function of its vector, so words that no call used are weighed too.
    """
    word = pl.col("word")
    words = judged.select("origin", "event", word=pl.col("plain").str.strip_chars().str.split(" ")).with_row_index(
        "row"
    )
    words = words.with_columns(share=word.list.len() ** -0.5).explode("word").filter(word.str.contains("^[a-z]{1,14}$"))
    # Names, and words that mostly one event uses, would tie the model to the events that it was trained on.
    spelt = judged.select(word=pl.col("text").str.extract_all(r"\w+")).explode("word").drop_nulls()
    lower = spelt.group_by(word.str.to_lowercase()).agg(share=(word == word.str.to_lowercase()).mean())
    is_name = word.is_in(lower.filter(pl.col("share") < 0.3)["word"].implode())
    shared = (pl.len() >= FEWEST_USES) & (pl.col("event").unique_counts().max() < 0.8 * pl.len())
    words = words.filter((shared.over("word") & ~is_name) | (pl.col("origin") == "written").any().over("word"))
    vocabulary = words["word"].unique().sort()
    columns = words["word"].cast(pl.Enum(vocabulary)).to_physical()
    matrix = sparse.csr_array((words["share"], (words["row"], columns)), shape=(len(judged), len(vocabulary)))
    vectors = embed(vocabulary.to_list()).astype(float)
    vectors -= vectors.mean(axis=0)
    truth = judged["holds"].to_numpy()
    weight = np.where(judged["origin"] == "assumed", UNLABELLED, judged["weight"])

    def spell_out(parts: np.ndarray) -> np.ndarray:
        return parts[1 : len(vocabulary) + 1] + vectors @ parts[len(vocabulary) + 1 :]

    def train(rows: np.ndarray) -> tuple[float, np.ndarray]:
        seen = matrix[rows]

        def loss(parts: np.ndarray) -> tuple[float, np.ndarray]:
            odds = seen @ spell_out(parts) + parts[0]
            error = weight[rows] * (special.expit(odds) - truth[rows])
            slope = seen.T @ error
            value = weight[rows] @ (np.logaddexp(0, odds) - truth[rows] * odds) + parts @ parts / 8
            return value, np.r_[error.sum(), slope, slope @ vectors] + parts / 4

        parts = optimize.minimize(loss, np.zeros(1 + sum(vectors.shape)), jac=True, method="L-BFGS-B", tol=1e-5).x
        return parts[0], spell_out(parts)

    unseen = np.zeros(len(judged))
    for seen, left_out in GroupKFold(8).split(truth, groups=judged["event"].to_numpy()):
        intercept, fitted = train(seen)
        unseen[left_out] = matrix[left_out] @ fitted + intercept
    table = pl.DataFrame({"word": ["", *vocabulary], "weight": np.hstack(train(np.arange(len(judged)))).round(2)})
    table.filter(pl.col("weight").abs() >= 0.1).write_csv(weights.CALL_WORDS)
    return unseen


def examples(judged: pl.DataFrame, embed: Vectors) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The judgments that the cues lead to, and their features by `example`."""
    calls = judged.filter(label=URGENT)
    scores = calls.select("text", distress=fit_distress(calls, embed)).unique("text", keep="first")
    judged = judged.join(scores, on="text", how="left", maintain_order="left").with_row_index("row")
    found = features(
        judged["text"], judged["plain"], judged["distress"].fill_null(-9).to_numpy(), cue_lexicon(read_groups())
    )
    # A call is weighed by one model or the other. An unjudged post with a cue phrase may well be a call.
    unphrased = judged.filter(label=URGENT).with_columns(label=pl.lit(UNPHRASED))
    cued = pl.concat([judged.filter(pl.col("origin") != "assumed"), unphrased])
    cued = cued.join(found, on=["row", "label"], how="semi").sort("row")
    print(f"{cued['holds'].sum():,} of {judged['holds'].sum():,} true labels have a cue; {len(cued):,} examples")
    cued = cued.with_row_index("example").with_columns(detect(cued["plain"]))
    return cued, found.join(cued.select("example", "row", "label", "event"), on=["row", "label"])


def design(found: pl.DataFrame, count: int) -> tuple[sparse.csr_array, pl.DataFrame]:
    """The examples' matrix, and its columns' `label`, `feature` and `scale`."""
    feature = pl.col("feature")
    shared = found.filter(~pl.col("label").is_in(CALLS), ~feature.str.starts_with("cue:"))
    entries = pl.concat([found, shared.with_columns(label=pl.lit(ANY_GROUP))])
    is_word = ~feature.str.contains(":") & (feature != "")
    scale = (
        pl.when(is_word)
        .then(pl.when(pl.col("label").is_in(CALLS)).then(WORD / 2).otherwise(WORD))
        .when(feature.str.starts_with("cue:"))
        .then(CUE)
        .when(feature.str.contains("+", literal=True))
        .then(PAIR)
        .when(~pl.col("label").is_in([ANY_GROUP, *CALLS]))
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
    own = {URGENT: whole, UNPHRASED: np.r_[np.full(width, 3), 1, 1]}
    scales = np.array([whole, *(own.get(label, part) for label in HEADS)])
    masks = [~np.isin(labels, CALLS), *(labels == label for label in HEADS)]
    blocks = [sparse.csr_array(inputs * scale * mask[:, None]) for scale, mask in zip(scales, masks, strict=True)]
    return sparse.hstack(blocks, format="csr"), scales


def show(stage: str, cued: pl.DataFrame, scores: np.ndarray) -> None:
    kind = pl.when(pl.col("label").is_in(CALLS)).then("label").otherwise(pl.lit(ANY_GROUP))
    given = pl.lit(pl.Series(scores)) + kind.replace_strict(LEAN) > 0
    table = (
        cued.with_columns(kind=kind, given=given, hit=given & (pl.col("holds") == 1))
        .filter(pl.col("origin") != "assumed")
        .group_by("kind", "origin")
    )
    figures = table.agg(precision=pl.sum("hit") / pl.sum("given"), recall=pl.sum("hit") / pl.sum("holds"))
    for name, origin, precision, recall in figures.sort("kind", "origin").iter_rows():
        print(f"{stage:12} {name:9} {origin:9} precision {precision:.2f}  recall {recall:.2f}")


def main(data: Path) -> None:
    embed = Vectors()
    cued, found = examples(judgments(data), embed)
    matrix, columns = design(found, len(cued))
    fitted, first = fit(matrix, cued, strength=1.0)
    show("first stage", cued, first)
    lean = pl.when(pl.col("feature") == "").then(pl.col("label").replace_strict(LEAN, default=0.0)).otherwise(0.0)
    table = columns.select("label", "feature", weight=(pl.col("scale") * pl.Series(fitted) + lean).round(2))
    table.filter((pl.col("weight").abs() >= 0.03) | (pl.col("feature") == "")).write_csv(weights.SPARSE)

    english = (cued["language"] == "en").to_numpy()
    read = cued.filter(english)
    leaning = read["label"].replace_strict(LEAN, default=LEAN[ANY_GROUP]).to_numpy()
    inputs, scales = head_inputs(read, first[english] + leaning, embed(read["text"].to_list()))
    fitted, first[english] = fit(inputs, read, strength=1.0)
    show("both stages", cued, first)
    heads = dict(zip([ANY_GROUP, *HEADS], fitted.reshape(scales.shape) * scales, strict=True))
    for name, added in LEAN.items():
        heads[name][-1] += added
    heads |= {name: head + heads[ANY_GROUP] for name, head in heads.items() if name not in LEAN}
    np.savez_compressed(weights.HEADS, **{name: head.astype(np.float32) for name, head in heads.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
