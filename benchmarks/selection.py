"""Time and score QILP's selection alone: python -m benchmarks selection DATA [--alphas 0.33 1] [--exact]

Each case is reranked once. --exact also solves the programme with no candidate fixed and no
limit on nodes, which can take minutes, and says how far short the selection fell. Prints a Markdown table.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import mean
from unittest import mock

from rouge_score.rouge_scorer import RougeScorer

from crisisbrief import Candidate, Extractor, Stream
from crisisbrief.select import coverage, qilp
from crisisbrief.text import quote

STREAMS = ["lilac", "florence", "maryland", "hagupit", "sandyhook"]


def shortfall(select: qilp.Qilp, pool: list[Candidate], count: int) -> float:
    """The share of the optimum's objective that the selection gives up."""
    with mock.patch.object(qilp, "cover", wraps=coverage.cover) as cover:
        select(pool, count)
    values, concepts, weights, _, goals = problem = cover.call_args.args

    def objective() -> float:
        picks = coverage.cover(*problem)
        covered = sum(weights[concept] for concept in set().union(*(concepts[pick] for pick in picks)))
        return values[picks].sum() + covered - sum(g.penalty for g in goals if g.margins[picks].sum() < -1e-6)

    found = objective()
    with mock.patch.multiple(coverage, CORE=len(pool), SEARCH={}):
        return max(0.0, 1 - found / objective())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cases", nargs="+", default=STREAMS, help="file names in cases.json, without extension")
    parser.add_argument("--alphas", nargs="+", type=float, default=[1.0])
    parser.add_argument("--facts", type=int, help="default: the case's own number")
    parser.add_argument("--exact", action="store_true")
    options = parser.parse_args()
    cases = {Path(case["file"]).stem: case for case in json.loads((options.data / "cases.json").read_bytes())}
    scorer = RougeScorer(["rouge2"], use_stemmer=True)
    print("| Case | alpha | Candidates | Facts | Slowest selection, s | ROUGE-2 | Short of the optimum |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in options.cases:
        case, count = cases[name], options.facts or cases[name]["facts"]
        stream = Stream(timezone="UTC").add(options.data / case["file"])
        analysis = stream.analyse(title=case["title"], hazard=case["hazard"], period=case["period"])
        pools = [analysis.task(period).shared(Extractor()) for period in range(len(analysis.spans))]
        for alpha in options.alphas:
            select, facts, slowest = qilp.Qilp(alpha=alpha), [], 0.0
            for pool in pools:
                start = time.perf_counter()
                facts += select(pool, count)
                slowest = max(slowest, time.perf_counter() - start)
            summary = ". ".join(quote(fact.text) for fact in facts)
            rouge = mean(100 * scorer.score(reference, summary)["rouge2"].fmeasure for reference in case["references"])
            gap = f"{max(shortfall(select, pool, count) for pool in pools):.2%}" if options.exact else ""
            print(f"| {name} | {alpha:g} | {max(map(len, pools)):,} | {count} | {slowest:.2f} | {rouge:.1f} | {gap} |")


if __name__ == "__main__":
    main()
