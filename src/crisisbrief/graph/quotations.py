"""Choose the posts that represent each community: as quotations, or as what a language model is shown."""

import heapq
from collections.abc import Collection, Iterable, Sequence

from crisisbrief.tables import SAME_MEANING, Array


def repeats(text: int, chosen: list[int], vectors: Array) -> bool:
    return bool((vectors[chosen] @ vectors[text] >= SAME_MEANING).any())


def best_of_groups(texts: Iterable[int], groups: Sequence[Collection[str]]) -> list[int]:
    """Of texts in falling order, each one that is the first on some group."""
    best: list[int] = []
    for text in texts:
        if set(groups[text]).difference(*(groups[other] for other in best)):
            best.append(text)
    return best


def choose(
    communities: Sequence[Sequence[int]], score: Array, groups: Sequence[Collection[str]], vectors: Array, count: int
) -> list[int]:
    """At most `count` texts, best first. `communities` lists each one's texts.

    Each group's best text is sure of a place. The other places go to the communities in turn: a community's next text
    counts for its score divided by one more than the number that the community has, as under D'Hondt's rule.
    """
    ranked = [sorted(texts, key=lambda text: -score[text]) for texts in communities]
    home = {text: number for number, texts in enumerate(ranked) for text in texts}
    chosen = best_of_groups(sorted(home, key=lambda text: -score[text]), groups)[:count]
    quoted = [sum(home[text] == number for text in chosen) for number in range(len(ranked))]
    queue = [(-score[texts[0]] / (1 + quoted[number]), number) for number, texts in enumerate(ranked) if texts]
    heapq.heapify(queue)
    while queue and len(chosen) < count:
        _, number = heapq.heappop(queue)
        text = ranked[number].pop(0)
        if not repeats(text, chosen, vectors):
            chosen.append(text)
            quoted[number] += 1
        if ranked[number]:
            heapq.heappush(queue, (-score[ranked[number][0]] / (1 + quoted[number]), number))
    return sorted(chosen, key=lambda text: -score[text])
