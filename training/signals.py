"""Train the default method's weights: python training/signals.py DATA [--leave-out EVENT ...] [--out FOLDER]

DATA is the folder with cases.json. The labels come from CrisisLex T6 and T26 (Olteanu et al. 2014, 2015; crowd
workers), IDRISI (Suwaileh et al.; crowd workers), the Haiti text messages (Munro; paid and volunteer speakers) and
the TREC CrisisFACTS pool and summaries (NIST's assessors). Lilac, Florence and Maryland are never trained on, so
scores on their streams are held out. grades.csv, beside this file, holds model-labelled grades of posts that the method
picked: 0 is junk to a duty officer (chatter, joke, teaser, appeal, opinion, caption, another event, no statement that
stands by itself), 1 is usable, and 2 is a concrete development. notices.csv adds model-written posts about
fictional events, because the collections have few plain notices about water, gas, phones or hospitals.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from crisisbrief import corpus
from crisisbrief.models.embedder import Embedder, Vectors
from crisisbrief.models.logistic import sigmoid
from crisisbrief.signals import first, second, weights
from crisisbrief.text import stemmed_pairs, words

HELD_OUT = ("lilac", "florence", "maryland")
GRADES = Path(__file__).with_name("grades.csv")
NOTICES = GRADES.with_name("notices.csv")
UNLABELLED = dict.fromkeys(("useful", "topical", "valued"), pl.lit(None))
GRADED = {"usable": pl.col("grade") >= 1, "important": pl.col("grade") == 2}
SAMPLE = {"t6": 4000, "idrisi": 700}  # posts an event, so that no collection outweighs the others
FEWEST_EVENTS = 4  # a word that fewer events use is probably one event's name
T26_USEFUL = {
    "Affected individuals": 1.0,
    "Infrastructure and utilities": 1.0,
    "Caution and advice": 0.85,
    "Other Useful Information": 0.5,
    "Donations and volunteering": 0.3,
}
IDRISI_USEFUL = {
    "rescue_volunteering_or_donation_effort": 0.3,
    "requests_or_urgent_needs": 0.7,
    "caution_and_advice": 0.85,
}


class Event(NamedTuple):
    title: str
    pieces: pl.DataFrame  # with `useful`, a column for each head: between 0 and 1, or null where unlabelled
    vectors: np.ndarray
    summaries: list[str]


def labels(kind: str) -> dict[str, pl.Expr]:
    """Each collection's own labels, as our signals."""
    if kind == "t26":
        informative = pl.col("label_informative") == "Related and informative"
        useful = informative * pl.col("label_type").replace_strict(T26_USEFUL, default=0.05)
        return {"useful": useful, "topical": pl.col("label_informative").str.starts_with("Related")}
    if kind == "t6":
        return {"useful": pl.when(~pl.col("label_on_topic")).then(0), "topical": pl.col("label_on_topic")}
    if kind == "idrisi":
        return {"useful": pl.col("label_type").replace_strict(IDRISI_USEFUL, default=1.0), "topical": pl.lit(1)}
    if kind == "haiti":
        request = pl.col("label_needs").list.contains("request")
        return {"useful": pl.when(request).then(0.7), "topical": pl.when(request).then(1)}
    kept = pl.when("label_useful").then(1)
    return {"useful": kept, "topical": kept, "valued": pl.col("label_useful")}


def grades() -> pl.DataFrame:
    return pl.read_csv(GRADES, schema_overrides={"id": pl.String})


def event_of(title: str, posts: pl.DataFrame, own: dict[str, pl.Expr], summaries: list[str], embed: Embedder) -> Event:
    given = UNLABELLED | own | GRADED
    answers = posts.with_columns(**{name: label.cast(pl.Float64) for name, label in given.items()}).select("id", *given)
    pieces = corpus.split(posts.with_columns(source_type=None)).join(answers, on="id").drop("time")
    pieces = pieces.sort("wording", "usable", "id", nulls_last=True).unique(
        "wording", keep="first", maintain_order=True
    )
    return Event(title, pieces, embed(pieces["text"].to_list()), summaries)


def load(data: Path, embed: Embedder) -> list[Event]:
    events = []
    summaries_2022 = {
        e["title"]: e["nist.summary"] for e in json.loads((data / "crisisfacts/gold-2022.json").read_bytes())
    }
    for case in json.loads((data / "cases.json").read_bytes()):
        posts = pl.read_ndjson(data / case["file"], infer_schema_length=None)
        if named(case["title"], HELD_OUT) or not any(name.startswith("label_") for name in posts.columns):
            continue
        kind = Path(case["file"]).name.split("-")[0]
        posts = posts.join(grades().filter(file=case["file"]), on="id", how="left", maintain_order="left")
        drawn = posts["id"].sample(min(len(posts), SAMPLE.get(kind, len(posts))), seed=0)
        posts = posts.filter(pl.col("id").is_in(drawn.implode()) | pl.col("grade").is_not_null())
        summaries = [*case["references"], *filter(None, [summaries_2022.get(case["title"])])]
        events.append(event_of(case["title"], posts, labels(kind), summaries, embed))
    written = pl.read_csv(NOTICES).with_row_index("id").with_columns(pl.col("id").cast(pl.String), time=None)
    return events + [event_of(posts["title"][0], posts, {}, [], embed) for posts in written.partition_by("title")]


def named(title: str, names: Iterable[str]) -> bool:
    return any(name.lower() in title.lower() for name in names)


def fit(features: np.ndarray | sparse.csr_matrix, chances: np.ndarray, c: float, even: bool = False) -> np.ndarray:
    """Logistic regression on soft labels, leaving out unlabelled rows. The intercept comes last.

    `even` weighs both classes alike: the collections were gathered by keyword, so few of their posts are off topic.
    """
    yes, no = np.flatnonzero(chances > 0), np.flatnonzero(chances < 1)
    rows = np.concatenate([yes, no])
    against = chances[yes].sum() / (1 - chances[no]).sum() if even else 1
    model = LogisticRegression(C=c, max_iter=300, tol=1e-4)
    model.fit(
        features[rows], np.arange(len(rows)) < len(yes), np.concatenate([chances[yes], against * (1 - chances[no])])
    )
    return np.append(model.coef_[0], model.intercept_).astype(np.float32)


def word_weights(pieces: pl.DataFrame, taught: dict[str, np.ndarray]) -> pl.DataFrame:
    """The first stage. It learns half from the labels and half from the encoder's heads, which also fill the gaps."""
    table = first.tokens(pieces["wording"]).with_columns(share=1 / pl.len().over("row").sqrt())
    table = table.with_columns(event=pieces["event"].gather(table["row"]))
    table = table.filter(pl.col("event").n_unique().over("word") >= FEWEST_EVENTS)
    features = sparse.csr_matrix(
        (table["share"], (table["row"], table["word"].rank("dense") - 1)), shape=(len(pieces), table["word"].n_unique())
    )
    targets = {name: (pieces[name].fill_null(pl.Series(soft)).to_numpy() + soft) / 2 for name, soft in taught.items()}
    columns = {name: fit(features, target, c=10) for name, target in targets.items()}
    return pl.DataFrame({"word": [*table["word"].unique().sort(), weights.BIAS], **columns})


def stock_phrases(events: list[Event]) -> pl.DataFrame:
    """The mean rate of each word pair that the summaries of two events share, without names or numbers."""
    texts = [" ".join(event.summaries) for event in events if event.summaries]
    written = Counter(re.findall(r"\w+", " ".join(texts)))
    names = {word.lower() for word, uses in written.items() if uses > 4 * written[word.lower()] or word[0].isdigit()}
    unnamed = [" ".join("0" if word in names else word for word in words(text)) for text in texts]
    table = pl.DataFrame({"pair": stemmed_pairs(unnamed)}).with_row_index("event").explode("pair")
    table = table.with_columns(rate=1 / pl.len().over("event") / len(texts)).filter(~pl.col("pair").str.contains("0"))
    shared = table.group_by("pair").agg(pl.sum("rate"), pl.n_unique("event")).filter(pl.col("event") >= 2)
    return shared.select("pair", pl.col("rate").cast(pl.Float32)).sort("pair")


def train(events: list[Event], embed: Embedder, out: Path) -> None:
    pieces = pl.concat(event.pieces.with_columns(event=pl.lit(event.title.lower())) for event in events)
    vectors = np.concatenate([event.vectors for event in events])
    heads = {name: fit(vectors, pieces[name].to_numpy(), c=3, even=name == "topical") for name in first.SIGNALS}
    real = ~pieces["event"].is_in(pl.read_csv(NOTICES)["title"].str.to_lowercase().implode()).to_numpy()
    taught = {name: sigmoid(second.apply(head, vectors[real])) for name, head in heads.items()}
    features = np.concatenate(
        [
            second.features(e.pieces, e.vectors, embed([e.title])[0], second.apply(heads["useful"], e.vectors))
            for e in events
        ]
    )
    heads["valued"] = fit(features, pieces["valued"].to_numpy(), c=1)
    heads |= {name: fit(features, pieces[name].to_numpy(), c=3) for name in second.GRADES}
    out.mkdir(parents=True, exist_ok=True)
    np.savez(out / "heads.npz", **heads)
    word_weights(pieces.filter(real), taught).write_parquet(out / "words.parquet")
    stock_phrases(events).write_parquet(out / "phrases.parquet")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--leave-out", nargs="+", default=[], metavar="EVENT", help="words of events' titles")
    parser.add_argument("--out", type=Path, default=weights.FOLDER)
    options = parser.parse_args()
    encoder = Vectors()
    train([e for e in load(options.data, encoder) if not named(e.title, options.leave_out)], encoder, options.out)
