"""Query-focused LexRank (Xu and Lapata 2020)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from crisisbrief.records import Candidate
from crisisbrief.select.pool import saliency, similarity
from crisisbrief.tables import Array


def centrality(steps: Array, prior: Array, damping: float) -> Array:
    """The p for which p = damping · stepsᵀ p + (1 − damping) · prior."""
    return np.linalg.solve(np.eye(len(prior)) - damping * steps.T, (1 - damping) * prior)


@dataclass(frozen=True)
class LexRank:
    damping: Annotated[float, Meta(ge=0, lt=1)] = 0.85
    omega: Annotated[float, Meta(ge=0)] = 4.0  # how much a pick lowers its neighbours
    redundancy: Annotated[float, Meta(ge=0, le=1)] = 0.6  # a higher cosine with a pick rules a candidate out

    def __call__(self, candidates: Sequence[Candidate], count: int) -> list[Candidate]:
        if not candidates:
            return []
        cosines = similarity(candidates)
        steps = cosines / cosines.sum(axis=1, keepdims=True)
        central = centrality(steps, saliency(candidates), self.damping)
        scores = central.copy()
        chosen: list[Candidate] = []
        while len(chosen) < count and np.isfinite(scores).any():
            pick = int(scores.argmax())
            chosen.append(replace(candidates[pick], score=float(scores[pick])))
            scores -= self.omega * steps[:, pick] * central[pick]
            scores[cosines[pick] > self.redundancy] = scores[pick] = -np.inf
        return chosen
