"""On each stream of cases.json, check that the default report covers every group that has evidence.

python benchmarks/group_coverage.py DATA_DIR

Evidence is counted twice: by the tagger, and independently by the posts of groups.jsonl that occur in the stream.
"""

import json
import sys
from pathlib import Path

import polars as pl

import crisisbrief


def main(data: Path) -> None:
    labelled = [json.loads(line) for line in (data / "groups.jsonl").open(encoding="utf-8")]
    labels = {post["text"]: set(post["labels"]) - {"urgent"} for post in labelled}
    totals = {"tagged": [0, 0], "labelled": [0, 0]}
    for case in json.loads((data / "cases.json").read_text(encoding="utf-8")):
        if not case["file"].startswith("streams/"):
            continue
        stream = crisisbrief.Stream(timezone="UTC").add(data / case["file"])
        analysis = stream.analyse(title=case["title"], hazard=case["hazard"], period="all")
        sections = analysis.report().periods[0].groups
        covered = {section.group for section in sections if section.reports}
        on_topic = analysis.passages.filter(pl.col("topical") >= 0.5, ~pl.col("foreign"))
        evidence = {
            "tagged": set(on_topic["groups"].explode().drop_nulls()),
            "labelled": {label for text in stream.posts["text"] for label in labels.get(text, ())},
        }
        for kind, groups in evidence.items():
            totals[kind][0] += len(groups & covered)
            totals[kind][1] += len(groups)
        missed = sorted((evidence["tagged"] | evidence["labelled"]) - covered)
        print(f"{case['file']:55} {len(covered)} covered", *(f"MISSED {group}" for group in missed), flush=True)
    for kind, (hit, count) in totals.items():
        print(f"Groups with {kind} evidence that the report covers: {hit} of {count}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
