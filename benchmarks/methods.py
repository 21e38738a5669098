"""Every method on one small stream: python -m benchmarks methods DATA --llm-url URL --llm-model NAME

Further options go to `crisisbrief compare`. The depths are cut so that a 1.7B model on one core finishes in under an
hour.
"""

import argparse
from pathlib import Path

from crisisbrief import cli

SHALLOW = "rerank_depth=8"
WRITERS = "sum sum-cot select-sum nuggets-concat nuggets-concat-qilp nuggets-fuse nuggets-fuse-qilp"
METHODS = [
    *"brief crisis2sum-extractive baseline-v1 baseline-v2 equal-extractive".split(),
    *(f"{name}:{SHALLOW}" for name in WRITERS.split()),
    *(f"{name}:{SHALLOW},documents=60" for name in ("incremental", "hierarchical")),
    "equal-table5:entities=25,communities=5,community_posts=8,community_entities=10",
    "trec-abstractive:daily=false,query_posts=5",
    "equal-reference",
]
OPTIONS = "--event streams/maryland --facts 32 --llm-context 2048 --llm-reply 256".split()

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    options, further = parser.parse_known_args()
    cases = str(options.data / "cases.json")
    raise SystemExit(cli.main(["compare", "--cases", cases, *OPTIONS, "--methods", *METHODS, *further]))
