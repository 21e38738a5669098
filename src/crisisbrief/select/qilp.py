"""Crisis2Sum's query-focused integer programme, Equations 1 to 6."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta
from Stemmer import Stemmer

from crisisbrief.models.entities import SPACY, spacy_entities
from crisisbrief.records import Candidate
from crisisbrief.select.coverage import Concept, Goal, cover
from crisisbrief.select.pool import Weight, by_saliency, relevance, saliency
from crisisbrief.tables import Array
from crisisbrief.text import quote, words

# A candidate counts as at least this salient, or a summary that answers nothing would meet every query's share.
FAINTEST = 1e-3
FEW = 330  # candidates, below which a bigram's frequency says little
FEWEST_HOLDERS = 3  # of so few, for a bigram to count


def bigrams(texts: Sequence[str]) -> list[set[Concept]]:
    """Each text's pairs of stems. Among few texts the rare ones are left out, or they would reward mere length."""
    stem = Stemmer("porter").stemWords
    held = [set(pairwise(stem(words(text)))) for text in texts]
    holders, least = Counter(pair for pairs in held for pair in pairs), FEWEST_HOLDERS if len(texts) < FEW else 1
    return [{pair for pair in pairs if holders[pair] >= least} for pairs in held]


def concept_ratio(candidates: int) -> float:
    """How many times all candidates' saliency all concepts weigh. The paper does not say, so this was measured."""
    return min(3.0, max(0.25, (candidates / FEW) ** 2))


def query_goals(scores: Array, theta: float, penalty: float) -> list[Goal]:
    """Equation 6 multiplied out, for the queries whose shares of `scores` are the largest and sum to at most θ."""
    if not (penalty and scores.any()):
        return []
    totals = scores.sum(axis=0)
    target = scores.sum(axis=1) / totals.sum()
    order = np.argsort(-target, kind="stable")
    salient = order[: max(1, np.count_nonzero(target[order].cumsum() <= theta + 1e-9))]
    scores, totals = scores / totals.max(), totals / totals.max()
    return [Goal(scores[query] - target[query] * totals.clip(FAINTEST), penalty) for query in salient]


@dataclass(frozen=True)
class Qilp:
    """The defaults are the paper's. `beta=0` drops saliency, and `gamma=0` query coverage."""

    alpha: Weight = 1.0
    beta: Weight = 1.0
    gamma: Weight = 5.0
    rho: Weight = 1.0
    theta: Annotated[float, Meta(ge=0, le=1)] = 0.7
    concepts: Literal["bigrams", "entities"] = "bigrams"
    spacy_model: str = SPACY  # finds the entities

    def __call__(self, candidates: Sequence[Candidate], count: int) -> list[Candidate]:
        """At most `count` of the candidates, by falling saliency."""
        if not candidates:
            return []
        salience = saliency(candidates)
        salience /= salience.max()
        concepts = self._concepts([quote(candidate.text) for candidate in candidates])
        frequency: Counter[Concept] = Counter()
        for candidate, held in zip(candidates, concepts, strict=True):
            frequency.update(dict.fromkeys(held, len(candidate.relevance) or 1))  # once in each query's cluster
        unit = concept_ratio(len(candidates)) * salience.sum() / (frequency.total() or 1)
        weights = {concept: self.alpha * unit * times for concept, times in frequency.items()}
        goals = query_goals(relevance(candidates), self.theta, self.gamma * self.rho)
        return by_saliency(candidates[pick] for pick in cover(self.beta * salience, concepts, weights, count, goals))

    def _concepts(self, texts: Sequence[str]) -> list[set[Concept]]:
        if self.concepts == "entities":
            return [{tuple(words(e.text)) for e in found} for found in spacy_entities(self.spacy_model)(texts)]
        return bigrams(texts)
