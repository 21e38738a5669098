"""The track's fact matching: comprehensiveness and redundancy, from assessors' judgments of one day."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from crisisbrief.records import Fact
from crisisbrief.text import words

USEFUL = "USEFUL_FACT"
GAINS = {USEFUL: 1.0, "REDUNDANT_FACT": 0.5}  # any other label scores 0


class Judgment(NamedTuple):
    """A reference fact (2022), or a pooled fact with one assessor's label (2023)."""

    fact: str
    label: str | None
    matches: tuple[str, ...]  # the texts, or the quoted posts' ids, of system facts that were judged to state it


def _plain(text: str) -> str:
    return " ".join(words(text))


def _reached(facts: Sequence[Fact], judgments: Iterable[Judgment]) -> list[set[str]]:
    """For each system fact, the judged facts that it matches."""
    stating = defaultdict(set)
    for judgment in judgments:
        for match in (judgment.fact, *judgment.matches):
            stating[_plain(match)].add(judgment.fact)
    return [
        stating[_plain(fact.text)]
        | (stating[_plain(fact.sources[0])] if fact.sources and not fact.generated else set())
        for fact in facts
    ]


def matching_2022(facts: Sequence[Fact], judgments: Sequence[Judgment]) -> dict[str, float | None]:
    """The share of reference facts matched, and distinct matches over all matches: 1 means no repeats."""
    matches = Counter(judged for reached in _reached(facts, judgments) for judged in reached)
    return {
        "comprehensiveness": len(matches) / len({judgment.fact for judgment in judgments}),
        "redundancy": len(matches) / matches.total() if matches else None,
    }


def matching_2023(facts: Sequence[Fact], judgments: Sequence[Judgment]) -> dict[str, float | None]:
    """The share of positive pooled facts reached, and the mean gain of the distinct facts reached."""
    gains: dict[str, float] = defaultdict(float)
    for judgment in judgments:
        gains[judgment.fact] = max(gains[judgment.fact], GAINS.get(judgment.label or "", 0.0))
    positive = {fact for fact, gain in gains.items() if gain}
    each = _reached(facts, judgments)
    reached = set().union(*each)
    return {
        "comprehensiveness": len(reached & positive) / len(positive) if positive else None,
        "redundancy": fmean(gains[fact] for fact in reached) if reached else None,
        "judged": fmean(map(bool, each)) if each else None,
    }
