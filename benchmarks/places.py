"""Score place-name finding on the IDRISI labels.

    python -m benchmarks places DATA

A name is right if it equals a label of the same post, ignoring case and punctuation. The rules were tuned on the
`TUNING` events; the figure to quote is that of the others. Rows without `label_places` are unlabelled and skipped.
"""

import argparse
import json
import re
import time
from pathlib import Path

import polars as pl

from crisisbrief.api.stream import Stream
from crisisbrief.tagging.places import Atlas
from crisisbrief.text import clean

TUNING = ("california", "ecuador", "florence", "maria", "italy", "maryland", "pakistan")


def spelling(name: str) -> str:
    return re.sub(r"\W+", " ", name.replace(".", "").casefold()).strip()


def score(path: Path, title: str) -> dict[str, float]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    analysis = Stream().add([{"id": row["id"], "text": row["text"]} for row in rows]).analyse(title=title)
    labelled = [row for row in rows if "label_places" in row]
    texts = pl.select(clean(pl.lit(pl.Series([row["text"] for row in labelled])))).to_series()
    start = time.process_time()
    atlas = Atlas(analysis.passages, analysis.posts, title)
    found = [{spelling(place.name) for place in atlas.places(text)} for text in texts]
    seconds = time.process_time() - start
    wanted = [set(map(spelling, row["label_places"])) for row in labelled]
    right = sum(len(ours & theirs) for ours, theirs in zip(found, wanted, strict=True))
    return {
        "right": right,
        "found": sum(map(len, found)),
        "wanted": sum(map(len, wanted)),
        "posts": len(texts),
        "seconds": seconds,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    cases = [case for case in json.loads((data / "cases.json").read_bytes()) if "idrisi" in case["file"]]
    events = pl.DataFrame(
        {"event": case["title"], "tuning": any(word in case["file"] for word in TUNING)}
        | score(data / case["file"], case["title"])
        for case in cases
    ).sort("tuning", "event")
    totals = (
        events.group_by("tuning", maintain_order=True).agg(pl.exclude("event").sum()).with_columns(event=pl.lit("all"))
    )
    right = pl.col("right")
    table = pl.concat([events, totals], how="diagonal").select(
        "event",
        "tuning",
        precision=right / pl.col("found"),
        recall=right / pl.col("wanted"),
        f1=2 * right / (pl.col("found") + pl.col("wanted")),
        ms_a_post=1000 * pl.col("seconds") / pl.col("posts"),
    )
    with pl.Config(tbl_rows=-1, float_precision=3, fmt_str_lengths=40):
        print(table)


if __name__ == "__main__":
    main()
