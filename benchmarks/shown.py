"""How much of what people are shown is worth reading: python benchmarks/shown.py DATA

Each event of held_out.py's folds is reported by day, with weights that never saw it. The facts under "What is new" and
the lifelines are looked up in training/grades.csv and shown.csv, which are model-labelled.
The shares are of the graded facts.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from held_out import TRAINING, fold_of, train_folds, use_fold

import crisisbrief


def shown(data: Path, folder: str) -> Iterator[dict[str, str]]:
    for case in json.loads((data / "cases.json").read_bytes()):
        if (number := fold_of(case["title"])) is None:
            continue
        use_fold(folder, number)
        report = crisisbrief.report(data / case["file"], title=case["title"], hazard=case["hazard"], timezone="UTC")
        for fact in (fact for period in report.periods for fact in period.shown_facts()):
            yield {"file": case["file"], "id": fact.sources[0], "section": fact.section}


def shares(facts: pl.DataFrame) -> pl.DataFrame:
    grade = pl.col("grade")
    files = (TRAINING / "grades.csv", Path(__file__).with_suffix(".csv"))
    grades = pl.concat(pl.read_csv(file, schema_overrides={"id": pl.String}) for file in files)
    graded = facts.join(grades, on=["file", "id"], how="left")
    both = pl.concat([graded.with_columns(section=pl.lit("all")), graded.filter(section="new")])
    table = both.group_by(pl.col("file").str.extract(r"^\w+", 0).alias("folder"), "section").agg(
        shown=pl.len(), graded=grade.count(), not_junk=(grade >= 1).mean(), important=(grade == 2).mean()
    )
    return table.sort("folder", "section")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as trained:
        train_folds(Path(sys.argv[1]), trained)
        print(shares(pl.DataFrame(shown(Path(sys.argv[1]), trained))))
