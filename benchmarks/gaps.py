"""How well the gaps match what posts left unanswered: python benchmarks/gaps.py DATA [tuning]

gaps.csv says whether a day's posts answered a question. One day was drawn from each of 36 streams, and for each day
seven vital questions and three others. The labels are model-labelled, from the four passages that words and vectors
found likeliest. Unclear cases are left out, and so are questions that a section answers from an earlier day.
The streams that were set aside are scored, unless the `tuning` ones are asked for.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import polars as pl

import crisisbrief


def listed(data: Path, files: set[str]) -> Iterator[tuple[str, str, str]]:
    for case in json.loads((data / "cases.json").read_bytes()):
        if case["file"] in files:
            report = crisisbrief.report(data / case["file"], title=case["title"], hazard=case["hazard"], timezone="UTC")
            for period in report.periods:
                day = str(period.start.date()) if period.start else ""
                yield from ((case["file"], day, gap.query) for gap in period.gaps)


def main(data: str, chosen: str = "aside") -> None:
    labels = (
        pl.read_csv(Path(__file__).with_suffix(".csv")).filter(set=chosen).with_columns(pl.col("day").fill_null(""))
    )
    gaps = set(listed(Path(data), set(labels["file"])))
    is_listed = pl.Series([row in gaps for row in labels.select("file", "day", "query").iter_rows()])
    right = (is_listed & ~labels["answered"]).sum()
    print(f"Listed gaps that no post answered: {right} of {is_listed.sum()}")
    print(f"Unanswered questions that are listed: {right} of {(~labels['answered']).sum()}")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
