"""How often a fact stands under a lifeline that fits it: python benchmarks/lifelines.py DATA

lifelines.csv holds 250 facts, drawn at random from those that reports showed on events left out of training. The
headings that fit each are model-labelled, in the letters that training/lifelines.py explains.
"""

import runpy
import sys
from pathlib import Path

import polars as pl

from crisisbrief.models.embedder import minilm
from crisisbrief.situation.lifelines import HEADINGS, lifelines

TRAINING = runpy.run_path(str(Path(__file__).parents[1] / "training/lifelines.py"))


def scores(data: Path) -> pl.DataFrame:
    facts = TRAINING["labelled"](data, Path(__file__).with_suffix(".csv"))
    given = lifelines(facts["text"].to_list(), minilm())
    letters = dict(zip(HEADINGS, TRAINING["LETTERS"], strict=True))
    right = [letters[heading] in fitting for heading, fitting in zip(given, facts["lifelines"], strict=True)]
    judged = pl.DataFrame({"heading": [heading or "Other" for heading in given], "right": right})
    both = pl.concat([judged, judged.with_columns(heading=pl.lit("all"))])
    return both.group_by("heading").agg(pl.sum("right"), shown=pl.len()).sort("shown", "heading")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with pl.Config(tbl_rows=-1):
        print(scores(Path(sys.argv[1])))
