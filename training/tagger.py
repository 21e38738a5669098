"""Train both stages of the tagger: python training/tagger.py DATA_DIR [--check]

`tagger_judgments.py` says what it learns from. It prints figures from cross-validation by event, which for the second
stage of calls needs `--check` and three times as long. `benchmarks/tagger.py` scores the posts that are held out.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
import tagger_encoder
from scipy import optimize, sparse, special
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from tagger_judgments import judgments
from transformers import AutoTokenizer

from crisisbrief.models.embedder import MINILM, Vectors
from crisisbrief.tagging import calls, weights
from crisisbrief.tagging.features import cue_lexicon, features
from crisisbrief.tagging.language import detect
from crisisbrief.tagging.lexicon import plain
from crisisbrief.tagging.tagger import FAINTEST_CALL
from crisisbrief.tagging.vocabulary import ANY_GROUP, URGENT, cues, read_groups

GROUPS = list(read_groups())
# A feature's scale sets how freely its weight moves: kinds of words carry over to new events, single words less so.
WORD, CUE, PAIR, KIND = 0.4, 1.2, 0.3, 1.0
FEWEST_EVENTS = 3  # that a word must occur in
# Added to the log-odds. The labelled posts hold more near misses than a stream's cues do, and a missed lead costs most.
LEAN = {ANY_GROUP: 0.5, URGENT: 0.5}
UNLABELLED = 0.2  # the weight of a post that nobody judged, in the model of distress
HARD = -1.7  # first-stage log-odds from which the encoder learns from such a post in every epoch
DRAWN = 500  # of the easier ones, in each epoch


def _common_words(judged: pl.DataFrame) -> pl.Series:
    """Words that any event may use: no names, hashtags or slips of the hand, and none that mostly one event uses."""
    spelt, word, event = pl.col("spelt"), pl.col("word"), pl.col("event")
    uses = judged.select("origin", "event", spelt=pl.col("text").str.extract_all(r"[#@]?\w+")).explode("spelt")
    uses = uses.with_columns(word=plain(spelt.str.to_lowercase().str.strip_chars("#@")).str.strip_chars())
    cue_words = {word for phrases in cues().values() for phrase in phrases for word in phrase.split()}
    in_dictionary = word.first().is_in([*AutoTokenizer.from_pretrained(MINILM).get_vocab(), *cue_words])
    is_plain = spelt.str.contains(r"^\p{Ll}")
    fictional = (is_plain & (pl.col("origin") == "written")).sum()
    shared = (pl.len() >= FEWEST_EVENTS) & (event.unique_counts().max() < 0.8 * pl.len())
    widespread = event.filter(is_plain).n_unique() > FEWEST_EVENTS
    is_common = (in_dictionary & (shared | (fictional > 0))) | widespread | (fictional > 1)
    found = uses.group_by("word").agg(kept=is_common & ((is_plain.mean() >= 0.3) | (fictional > 0)))
    return found.filter("kept", word.str.contains("^[a-z]{1,14}$"))["word"].sort()


def fit_distress(judged: pl.DataFrame, vocabulary: pl.Series, embed: Vectors) -> np.ndarray:
    """Write the weights of `weights.distress`, and return each text's score from a model that did not see its event.

    A word's weight is its own part plus a linear function of its vector, so words that no call used are weighed too.
    """
    word = pl.col("word")
    words = judged.select(word=pl.col("plain").str.strip_chars().str.split(" ")).with_row_index("row")
    words = words.with_columns(share=word.list.len() ** -0.5).explode("word").filter(word.is_in(vocabulary.implode()))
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
    urgent, vocabulary = judged.filter(label=URGENT), _common_words(judged.unique("text", keep="first"))
    scores = urgent.select("text", distress=fit_distress(urgent, vocabulary, embed)).unique("text", keep="first")
    judged = judged.join(scores, on="text", how="left", maintain_order="left").with_row_index("row")
    found = features(
        judged["text"], judged["plain"], judged["distress"].fill_null(-9).to_numpy(), cue_lexicon(read_groups())
    )
    feature = pl.col("feature")
    found = found.filter(feature.str.contains(r":|^\d*$") | feature.is_in(vocabulary.implode()))
    cued = judged.join(found, on=["row", "label"], how="semi").sort("row")
    print(f"{cued['holds'].sum():,} of {judged['holds'].sum():,} true labels have a cue; {len(cued):,} examples")
    cued = cued.with_row_index("example").with_columns(detect(cued["text"]))
    return cued, found.join(cued.select("example", "row", "label", "event"), on=["row", "label"])


def design(found: pl.DataFrame, count: int) -> tuple[sparse.csr_array, pl.DataFrame]:
    """The examples' matrix, and its columns' `label`, `feature` and `scale`."""
    feature = pl.col("feature")
    shared = found.filter(pl.col("label") != URGENT, ~feature.str.starts_with("cue:"))
    entries = pl.concat([found, shared.with_columns(label=pl.lit(ANY_GROUP))])
    is_word = ~feature.str.contains(":") & (feature != "")
    scale = (
        pl.when(is_word)
        .then(pl.when(pl.col("label") == URGENT).then(WORD / 2).otherwise(WORD))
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


def fit(matrix, cued: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The weights from all examples, and each example's score from a model that did not see its event."""
    truth, weight = cued["holds"].to_numpy(), cued["weight"].to_numpy()

    def train(rows: np.ndarray) -> np.ndarray:
        model = LogisticRegression(fit_intercept=False, solver="liblinear", random_state=0)
        return model.fit(matrix[rows], truth[rows], weight[rows]).coef_[0]

    unseen = np.zeros(len(cued))
    for seen, left_out in GroupKFold(8).split(truth, groups=cued["event"].to_numpy()):
        unseen[left_out] = matrix[left_out] @ train(seen)
    return train(np.arange(len(cued))), unseen


def show(title: str, cued: pl.DataFrame, odds: np.ndarray) -> None:
    """Among the posts that have a cue. Those that nobody judged count with the labelled ones."""
    given = cued.with_columns(pl.col("origin").replace("assumed", "labelled"), given=odds > 0)
    hits = (pl.col("given") & (pl.col("holds") == 1)).sum()
    figures = given.group_by("origin").agg(precision=hits / pl.sum("given"), recall=hits / pl.sum("holds"))
    for origin, precision, recall in figures.sort("origin").iter_rows():
        print(f"{title:20} {origin:9} precision {precision:.2f}  recall {recall:.2f}")


def fit_first_stage(cued: pl.DataFrame, found: pl.DataFrame) -> np.ndarray:
    """Write its weights, and return each example's log-odds from a model that did not see its event."""
    matrix, columns = design(found, len(cued))
    fitted, unseen = fit(matrix, cued)
    lean = pl.when(pl.col("feature") == "").then(pl.col("label").replace_strict(LEAN, default=0.0)).otherwise(0.0)
    table = columns.select("label", "feature", weight=(pl.col("scale") * pl.Series(fitted) + lean).round(2))
    table.filter((pl.col("weight").abs() >= 0.03) | (pl.col("feature") == "")).write_csv(weights.SPARSE)
    return unseen + cued["label"].replace_strict(LEAN, default=LEAN[ANY_GROUP]).to_numpy()


def fit_group_heads(cued: pl.DataFrame, embed: Vectors) -> None:
    """Each group's head is the one that all share, plus a smaller part of its own."""
    read = cued.filter(language="en")
    vectors = embed(read["text"].to_list())
    inputs, width = np.column_stack([vectors, read["first"], np.ones(len(read))]), vectors.shape[1]
    scales = np.array([np.r_[np.full(width, 1.5), 1, 1], *[np.r_[np.ones(width), 0, 0.3]] * len(GROUPS)])
    masks = [np.ones(len(read)), *(read["label"].to_numpy() == name for name in GROUPS)]
    blocks = [sparse.csr_array(inputs * scale * mask[:, None]) for scale, mask in zip(scales, masks, strict=True)]
    fitted, unseen = fit(sparse.hstack(blocks, format="csr"), read)
    show("groups, both stages", read, unseen + LEAN[ANY_GROUP])
    shared, *own = (fitted.reshape(scales.shape) * scales).astype(np.float32)
    shared[-1] += LEAN[ANY_GROUP]
    np.savez_compressed(weights.HEADS, **{ANY_GROUP: shared, **dict(zip(GROUPS, shared + own, strict=True))})


def tuned(cued: pl.DataFrame) -> tagger_encoder.Reader:
    is_hard = (pl.col("origin") != "assumed") | (pl.col("first") > HARD)
    english = cued.filter(language="en")
    return tagger_encoder.tune(english.filter(is_hard), english.filter(~is_hard), DRAWN)


def check_calls(cued: pl.DataFrame) -> np.ndarray:
    """Each call's log-odds after both stages, from an encoder that did not see its event."""
    odds = cued["first"].to_numpy().copy()
    doubtful = (odds > FAINTEST_CALL) & (cued["language"] == "en").to_numpy()
    for seen, left_out in GroupKFold(3).split(odds, groups=cued["event"].to_numpy()):
        rows = left_out[doubtful[left_out]]
        odds[rows] = calls.combined(odds[rows], tagger_encoder.read(tuned(cued[seen]), cued["text"][rows]))
    return odds


def main(data: Path, check: bool) -> None:
    embed = Vectors()
    cued, found = examples(judgments(data), embed)
    cued = cued.with_columns(first=fit_first_stage(cued, found))
    of_groups, of_calls = cued.filter(pl.col("label") != URGENT), cued.filter(label=URGENT)
    show("groups, first stage", of_groups, of_groups["first"].to_numpy())
    fit_group_heads(of_groups, embed)
    show("calls, first stage", of_calls, of_calls["first"].to_numpy())
    if check:
        show("calls, both stages", of_calls, check_calls(of_calls))
    tuned(of_calls).save(calls.ADAPTER)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--check" in sys.argv[2:])
