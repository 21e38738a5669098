"""Train the head that puts a fact under a lifeline: python training/lifelines.py DATA

DATA is the folder with cases.json. lifelines.csv holds model-labelled posts of CrisisLex (Olteanu et al. 2014, 2015),
IDRISI (Suwaileh et al.), the Haiti text messages (Munro) and the TREC CrisisFACTS pool. lifelines_written.csv adds
model-written posts about fictional events, for the lifelines that these seldom speak of.

A label is the letters of the headings that fit, the best first, by FEMA's components: Safety and security (which has
evacuations, rescues, schools, damage and the hazard itself), Food and shelter, Health (and deaths), Energy,
Communications, Transportation, haZardous materials, Water systems, weather (X), and Other.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

from crisisbrief.models.embedder import minilm
from crisisbrief.situation.lifelines import HEAD, features
from crisisbrief.text import clean, quote

LETTERS = "SFHECTZWXO"  # in the order of `HEADINGS`


def labelled(data: Path, labels: Path) -> pl.DataFrame:
    """The labels, each with its post's `text` as a report would quote it."""
    given = pl.read_csv(labels, infer_schema=False)
    posts = pl.concat(
        pl.read_ndjson(data / file, schema={"id": pl.String, "text": pl.String}).with_columns(file=pl.lit(file))
        for file in given["file"].unique()
    )
    rows = given.join(posts, on=["file", "id"], maintain_order="left").with_columns(text=clean(pl.col("text")))
    return rows.with_columns(text=pl.Series(map(quote, rows["text"])))


def train(rows: pl.DataFrame) -> np.ndarray:
    """A row of weights for each heading, with the intercept last. A post's best heading counts double."""
    shares = [
        (row, LETTERS.index(letter), (1 if rank else 2) / (len(letters) + 1))
        for row, letters in enumerate(rows["lifelines"])
        for rank, letter in enumerate(letters)
    ]
    row, heading, weight = map(np.array, zip(*shares, strict=True))
    inputs = features(rows["text"].to_list(), minilm())[:, :-1]
    model = LogisticRegression(C=3, max_iter=400).fit(inputs[row], heading, weight)
    return np.column_stack([model.coef_, model.intercept_]).astype(np.float32)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    real = labelled(Path(sys.argv[1]), Path(__file__).with_suffix(".csv"))
    written = pl.read_csv(Path(__file__).with_name("lifelines_written.csv"))
    np.save(HEAD, train(pl.concat([real.select(written.columns), written])))
