"""How many of the subjects that posts give a status for are listed: python benchmarks/statuses_missed.py DATA

From 400 posts drawn at random among those with words such as "closed" and "road", statuses_missed.csv holds each
named area, shelter or road of the incident that is given a status. It is model-labelled. A subject is found if some day
lists one of its kind whose name has all of its words.
"""

import json
import sys
from pathlib import Path

import polars as pl

import crisisbrief
from crisisbrief.situation.statuses.spelling import plain_words


def main(data: Path) -> None:
    told = pl.read_csv(Path(__file__).with_suffix(".csv"), infer_schema=False)
    found = 0
    for case in json.loads((data / "cases.json").read_bytes()):
        wanted = told.filter(stream=Path(case["file"]).stem)
        if wanted.is_empty():
            continue
        report = crisisbrief.report(data / case["file"], title=case["title"], hazard=case["hazard"], timezone="UTC")
        listed = [(s.kind, set(plain_words(s.subject))) for period in report.periods for s in period.statuses]
        for stream, post, kind, subject in wanted.iter_rows():
            if any(kind == sort and words.issuperset(plain_words(subject)) for sort, words in listed):
                found += 1
            else:
                print(f"missed: {stream} {post} {kind} {subject}")
    print(f"{found} of {len(told)} subjects are listed")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
