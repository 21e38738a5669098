"""Check the hiding of contact details on real streams: python -m benchmarks privacy DATA

In the benchmark data, most phone numbers were replaced with ones that hold 555-01xx, and e-mail addresses with ones at
example.org. Those stand-ins are the answers here.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import polars as pl

from crisisbrief.render.contacts import hide_contacts
from crisisbrief.render.help_lines import private_numbers
from crisisbrief.render.phones import find_phones

STAND_IN = re.compile(r"555\W{0,2}01\d\d")


def privacy(folder: Path) -> None:
    streams = [pl.read_ndjson(path, schema={"text": pl.String}) for path in sorted(folder.glob("streams/*.jsonl"))]
    counts: Counter[str] = Counter()
    for text in pl.concat(streams)["text"].drop_nulls().unique():
        counts["distinct posts"] += 1
        counts["addresses"] += text.count("@example.org")
        counts["addresses left"] += "@example.org" in text and hide_contacts(text).count("@example.org")
        phones, stand_ins = find_phones(text, lead=False), [match.start() for match in STAND_IN.finditer(text)]
        counts["stand-in numbers"] += len(stand_ins)
        counts["stand-in numbers found"] += sum(any(start <= at < end for start, end in phones) for at in stand_ins)
        counts["numbers found in all"] += len(phones)
        counts["kept as help lines"] += len(phones) - len([*private_numbers(text, phones, lead=False)])
    print(*(f"{name}: {number:,}" for name, number in counts.items()), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    privacy(parser.parse_args().data)
