"""Plant 100 urgent and group posts once each in a large stream, and see how many are found.

python benchmarks/needles.py STREAM.jsonl
"""

import random
import sys
from pathlib import Path

import polars as pl

import crisisbrief


def main(path: Path) -> None:
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    needles = {f"needle-{number}": line.split("\t") for number, line in enumerate(lines) if not line.startswith("#")}
    stream = crisisbrief.Stream(timezone="UTC").add(path)
    times = random.Random(0).choices(stream.posts["time"].sort(), k=len(needles))
    stream.add([{"id": id, "time": time, "text": needles[id][1]} for id, time in zip(needles, times, strict=True)])
    analysis = stream.analyse()
    report = analysis.report()

    planted = analysis.passages.select("groups", "urgent", id="sources").explode("id")
    planted = planted.filter(pl.col("id").is_in(list(needles)))
    tagged = {(id, label) for groups, urgent, id in planted.iter_rows() for label in [*groups, *["urgent"] * urgent]}
    leads = [("urgent", lead) for period in report.periods for lead in period.leads]
    sections = [(section.group, section) for period in report.periods for section in period.groups]
    cited = {(id, label) for label, entry in leads + sections for id in entry.sources}
    read = [lead for _, lead in leads] + [line for _, section in sections for line in section.reports]
    read += [fact for period in report.periods for fact in period.facts if fact.section]
    quoted = {entry.sources[0] for entry in read}

    print(f"{len(stream.posts):,} posts in {len(report.periods)} periods; {len(leads):,} lines of leads")
    for kind in ("urgent", "groups", "all"):
        wanted = [
            (id, label)
            for id, (label, _) in needles.items()
            if kind == "all" or (label == "urgent") == (kind == "urgent")
        ]
        print(
            f"{kind:7} of {len(wanted):3}: tagged {sum(pair in tagged for pair in wanted)}, "
            f"cited by their section {sum(pair in cited for pair in wanted)}, "
            f"quoted in the report {sum(id in quoted for id, _ in wanted)}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
