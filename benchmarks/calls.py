"""Score `tag` on real calls for help in Haitian Creole: python -m benchmarks calls DATA

The posts are the `original` texts of every second row of streams/haiti-sms-test.jsonl, from the second on, which no
training saw. `calls_labels.tsv` says of each (model-labelled, from its English translation and by
training/labels/GUIDE.md) whether it is a call. Some originals are in French or English. The translations are scored
too, which shows how much is lost to the language.
"""

import argparse
from pathlib import Path

import polars as pl

import crisisbrief


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    schema = dict.fromkeys(("id", "text", "original"), pl.String)
    rows = pl.read_ndjson(parser.parse_args().data / "streams/haiti-sms-test.jsonl", schema=schema)[1::2]
    labels = pl.read_csv(Path(__file__).with_name("calls_labels.tsv"), separator="\t", infer_schema=False)
    wanted = set(labels.filter(call="1")["id"])
    if set(labels["id"]) != set(rows["id"]):
        parser.error("the rows of streams/haiti-sms-test.jsonl are not those that were labelled")
    for name, column in (("originals", "original"), ("translations", "text")):
        found = set(crisisbrief.tag(rows.select("id", text=column), timezone="UTC").filter("urgent")["id"])
        right = len(found & wanted)
        print(
            f"{len(rows)} {name}: precision {right / max(len(found), 1):.2f} ({right} of {len(found)}), "
            f"recall {right / len(wanted):.2f} ({right} of {len(wanted)})"
        )


if __name__ == "__main__":
    main()
