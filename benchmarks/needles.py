"""Plant calls for help, once each, among 550,000 posts, and count those found: python -m benchmarks needles DATA

A call is found if a lead of the latest period cites it. The stream is the one that `speed` generates.
"""

import argparse
import random
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from timing.inputs import HAZARD, Inputs

import crisisbrief


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--size", type=int, default=550_000, help="posts")
    parser.add_argument("--folder", type=Path, help="where the generated stream is kept, as for `speed`")
    options = parser.parse_args()
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    calls = {f"planted-{number}": line for number, line in enumerate(lines) if not line.startswith("#")}
    with TemporaryDirectory() as temporary:
        inputs = Inputs(options.data.resolve().parent, options.folder or Path(temporary), options.size)
        stream = crisisbrief.Stream(timezone="UTC").add(inputs.stream)
    times = pl.Series(
        random.Random(0).choices(stream.posts["time"].sort(), k=len(calls)), dtype=stream.posts["time"].dtype
    )
    stream.add(pl.DataFrame({"id": list(calls), "text": list(calls.values()), "time": times}))
    analysis = stream.analyse(hazard=HAZARD)
    leads = analysis.report().periods[-1].leads

    read = {source for passage in analysis.read for source in passage.sources}
    found = calls.keys() & {source for lead in leads for source in lead.sources}
    quoted = found & {lead.sources[0] for lead in leads}
    firm = found & {source for lead in leads if lead.is_open and not lead.doubtful for source in lead.sources}
    for post, text in calls.items():
        if post not in found:
            print(f"Missed {'after the reader saw it' if post in read else 'by the sieve'}: {text}")
    print(
        f"{len(found)} of {len(calls)} calls found among {len(stream.posts):,} posts, in {len(leads):,} leads: "
        f"{len(quoted)} quoted, {len(firm)} open and not doubtful"
    )


if __name__ == "__main__":
    main()
