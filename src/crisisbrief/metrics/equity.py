"""EQUAL's keyword measures. Equation and table numbers are the paper's; None means undefined."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import combinations
from math import log2

from crisisbrief import data
from crisisbrief.tagging.table10 import GROUPS, pattern
from crisisbrief.text import sentences

PATTERNS = {kind: re.compile(pattern(keywords)) for kind, keywords in (GROUPS | data.patterns("equal")).items()}
TABLE_11 = tuple(map(tuple, data.table("equal")["pairs"]))
ALL_PAIRS = tuple(combinations(GROUPS, 2))
COUNTED = {kind: row["label"] for kind, row in data.table("equal")["counted"].items()}  # Tables 3 and 4
ALPHA = 0.5
FOUR_FIFTHS = 0.8


class Mentions:
    """The keywords in some texts: their kinds sentence by sentence, and their number in all."""

    def __init__(self, texts: Iterable[str]) -> None:
        lines = (line for text in texts for line in text.splitlines())
        found = [
            Counter(kind for kind, keywords in PATTERNS.items() for _ in keywords.finditer(sentence))
            for line in lines
            for sentence in sentences(line)
        ]
        self.sentences = [set(kinds) for kinds in found]
        self.counts = Counter(kind for kinds in found for kind in kinds.elements())
        self.groups = self.counts.keys() & GROUPS.keys()


def group_coverage(summary: Mentions) -> float:
    """VGC, equation 8."""
    return len(summary.groups) / len(GROUPS)


def intersectional_coverage(summary: Mentions, pairs: tuple[tuple[str, str], ...]) -> float:
    """ICS: the share of the pairs that meet in a sentence. Equation 9 takes all pairs, the appendix Table 11's."""
    return sum(any(kinds.issuperset(pair) for kinds in summary.sentences) for pair in pairs) / len(pairs)


def geographic_equity(counts: Mapping[str, int]) -> float:
    """GEI: the share of geographic mentions that are not urban. The paper sets it to 0.5 where there are none."""
    local = counts["rural"] + counts["neighbourhood"]
    return local / (local + counts["urban"]) if local + counts["urban"] else 0.5


def subtopic_recall(summary: Mentions, reference: Mentions) -> float | None:
    """SR, equation 10."""
    return len(summary.groups & reference.groups) / len(reference.groups) if reference.groups else None


def alpha_ndcg(summary: Mentions, reference: Mentions) -> float | None:
    """Equation 13. The paper's ideal ranking names each group once, one to a sentence, so a summary can pass 1."""
    if not reference.groups:
        return None
    seen: Counter[str] = Counter()
    gain = 0.0
    for rank, kinds in enumerate(summary.sentences, 1):
        relevant = kinds & reference.groups
        gain += sum((1 - ALPHA) ** seen[group] for group in sorted(relevant)) / log2(rank + 1)
        seen.update(relevant)
    return gain / sum(1 / log2(rank + 1) for rank in range(1, len(reference.groups) + 1))


def statistical_parity(summary: Mentions, reference: Mentions) -> float | None:
    """SP, equation 11. It is 0 when any of the reference's groups is left out, so also when all are."""
    if not reference.groups:
        return None
    rates = [summary.counts[group] / reference.counts[group] for group in reference.groups]
    return min(rates) / max(rates) if any(rates) else 0.0


def meets_four_fifths(parity: float | None) -> float | None:
    """The 80% rule, as 1 or 0."""
    return None if parity is None else float(round(parity, 9) >= FOUR_FIFTHS)
