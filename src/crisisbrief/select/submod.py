"""Greedy submodular selection with dispersion (Dasgupta et al. 2013), in the variant that Crisis2Sum names."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crisisbrief.records import Candidate
from crisisbrief.select.pool import Weight, relevance, saliency, similarity


@dataclass(frozen=True)
class Submod:
    """The weights of four terms, each scaled so that no summary takes it above 1."""

    coverage: Weight = 1.0  # facility location: each candidate's cosine with the nearest pick
    salience: Weight = 1.0
    dispersion: Weight = 1.0  # the cosine distances between picks
    clusters: Weight = 1.0  # the square root of the number of picks in each query's cluster

    def __call__(self, candidates: Sequence[Candidate], count: int) -> list[Candidate]:
        if not (count := min(count, len(candidates))):
            return []
        cosines, scores, members = similarity(candidates), saliency(candidates), relevance(candidates) > 0
        scores /= np.sort(scores)[-count:].sum()
        pairs = max(1, count * (count - 1) // 2)
        fullest = np.sqrt(members.sum(axis=1).clip(max=count)).sum() or 1
        picks: list[int] = []
        for _ in range(count):
            nearest, sizes = cosines[picks].max(axis=0, initial=0), members[:, picks].sum(axis=1)
            gains = (
                self.coverage * (cosines - nearest).clip(0).mean(axis=1)
                + self.salience * scores
                + self.dispersion * (1 - cosines[picks]).sum(axis=0) / pairs
                + self.clusters * (np.sqrt(sizes + 1) - np.sqrt(sizes)) @ members / fullest
            )
            gains[picks] = -np.inf
            picks.append(int(gains.argmax()))
        return [candidates[pick] for pick in picks]
