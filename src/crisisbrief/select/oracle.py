"""The extractive upper bound: a greedy search that reads the reference summary."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from crisisbrief.errors import require
from crisisbrief.records import Candidate
from crisisbrief.text import quote


class _Rouge:
    """ROUGE-N F1 of a summary that grows."""

    def __init__(self, reference: Counter[object]) -> None:
        self.unmatched, self.matched, self.length = reference, 0, reference.total()

    def _matches(self, grams: Counter[object]) -> int:
        return sum(min(times, self.unmatched[gram]) for gram, times in grams.items())

    def score_with(self, grams: Counter[object]) -> float:
        return 2 * (self.matched + self._matches(grams)) / (self.length + grams.total() or 1)

    def add(self, grams: Counter[object]) -> None:
        self.matched += self._matches(grams)
        self.length += grams.total()
        self.unmatched -= grams


def closest_to(reference: str, candidates: Sequence[Candidate], count: int) -> list[Candidate]:
    """Append the candidate that most raises the mean of ROUGE-1 and ROUGE-2, for as long as one does."""
    tokenize = require("rouge_score.tokenizers", "research").DefaultTokenizer(use_stemmer=True).tokenize
    wanted = tokenize(reference)
    rouge1, rouge2 = _Rouge(Counter(wanted)), _Rouge(Counter(pairwise(wanted)))
    left = {position: tokenize(quote(candidate.text)) for position, candidate in enumerate(candidates)}
    chosen: list[Candidate] = []
    last: list[str] = []  # the summary's last word, which pairs with the next candidate's first

    def score_with(tokens: list[str]) -> float:
        return rouge1.score_with(Counter(tokens)) + rouge2.score_with(Counter(pairwise(last + tokens)))

    while left and len(chosen) < count:
        pick = max(left, key=lambda position: score_with(left[position]))
        if score_with(tokens := left.pop(pick)) <= score_with([]):
            break
        chosen.append(candidates[pick])
        rouge1.add(Counter(tokens))
        rouge2.add(Counter(pairwise(last + tokens)))
        last = tokens[-1:]
    return chosen
