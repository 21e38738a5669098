"""Plant calls for help and posts about groups once each in a large stream, and see how many are found.

python benchmarks/needles.py STREAM.jsonl
"""

import random
import sys
from pathlib import Path

import polars as pl

import crisisbrief

FILES = ("needles.txt", "needles_second.txt")


def read_needles() -> pl.DataFrame:
    rows = [
        (f"{name}-{number}", name, *line.split("\t"))
        for name in FILES
        for number, line in enumerate(Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines())
        if not line.startswith("#")
    ]
    return pl.DataFrame(rows, schema=["id", "file", "label", "text"], orient="row")


def main(path: Path) -> None:
    needles = read_needles()
    stream = crisisbrief.Stream(timezone="UTC").add(path)
    times = random.Random(0).choices(stream.posts["time"].sort(), k=len(needles))
    analysis = stream.add(needles.select("id", "text", time=pl.Series(times))).analyse()
    report = analysis.report()

    planted = analysis.passages.select("groups", "urgent", id="sources").explode("id").join(needles["id",], on="id")
    tagged = {(id, label) for groups, urgent, id in planted.iter_rows() for label in [*groups, *["urgent"] * urgent]}
    leads = [("urgent", lead) for period in report.periods for lead in period.leads]
    sections = [(section.group, section) for period in report.periods for section in period.groups]
    cited = {(id, label) for label, entry in leads + sections for id in entry.sources}
    doubted = {id for _, lead in leads if lead.doubtful for id in lead.sources}
    read = [lead for _, lead in leads] + [line for _, section in sections for line in section.reports]
    read += [fact for period in report.periods for fact in period.facts if fact.section]
    quoted = {entry.sources[0] for entry in read}

    print(f"{len(stream.posts):,} posts in {len(report.periods)} periods; {len(report.periods[-1].leads):,} leads")
    kind = pl.when(pl.col("label") == "urgent").then(pl.lit("calls")).otherwise(pl.lit("groups"))
    for (file, name), rows in needles.group_by("file", kind.alias("kind"), maintain_order=True):
        wanted = rows["id", "label"].rows()
        print(
            f"{file:19} {name:6} of {len(wanted)}: tagged {sum(pair in tagged for pair in wanted)}, "
            f"cited by their section {sum(pair in cited for pair in wanted)}, "
            f"quoted in the report {sum(id in quoted for id, _ in wanted)}, "
            f"marked doubtful {sum(id in doubted for id, label in wanted if label == 'urgent')}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
