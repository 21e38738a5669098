"""The three selectors that read no text."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from crisisbrief.records import Candidate
from crisisbrief.select.pool import by_saliency


@dataclass(frozen=True)
class Draw:
    """A random sample, the same for the same seed."""

    seed: int = 0

    def __call__(self, candidates: Sequence[Candidate], count: int) -> list[Candidate]:
        return Random(self.seed).sample(candidates, min(count, len(candidates)))


def most_salient(candidates: Sequence[Candidate], count: int) -> list[Candidate]:
    return by_saliency(candidates)[:count]


def query_leaders(candidates: Sequence[Candidate], count: int) -> list[Candidate]:
    """Each query's best candidate, the most relevant first. While there is room, each one's second best, and so on."""
    places = []
    for query in {query for candidate in candidates for query in candidate.relevance}:
        cluster = sorted((-c.relevance[query], at) for at, c in enumerate(candidates) if query in c.relevance)
        places += [(rank, *member) for rank, member in enumerate(cluster)]
    return [candidates[at] for at in dict.fromkeys(at for *_, at in sorted(places))][:count]
