"""Choose the posts that tell each community: as quotations, or as what a language model is shown."""

import heapq
from collections.abc import Collection, Sequence

from crisisbrief.tables import Array

REPEAT = 0.8  # the cosine from which a text repeats one that was chosen


def repeats(text: int, chosen: list[int], vectors: Array) -> bool:
    return bool((vectors[chosen] @ vectors[text] >= REPEAT).any())


def choose(
    communities: Sequence[Sequence[int]], worth: Array, groups: Sequence[Collection[str]], vectors: Array, count: int
) -> list[int]:
    """At most `count` texts, best first. `communities` lists each one's texts.

    Each group's best text is sure of a place. The other places go to the communities in turn: a community's next text
    counts for its worth divided by one more than the number that the community has, as seats do under D'Hondt's rule.
    """
    ranked = [sorted(texts, key=lambda text: -worth[text]) for texts in communities]
    home = {text: number for number, texts in enumerate(ranked) for text in texts}
    chosen: list[int] = []
    for text in sorted(home, key=lambda text: -worth[text]):
        if len(chosen) < count and set(groups[text]).difference(*(groups[other] for other in chosen)):
            chosen.append(text)
    seats = [sum(home[text] == number for text in chosen) for number in range(len(ranked))]
    queue = [(-worth[texts[0]] / (1 + seats[number]), number) for number, texts in enumerate(ranked) if texts]
    heapq.heapify(queue)
    while queue and len(chosen) < count:
        _, number = heapq.heappop(queue)
        text = ranked[number].pop(0)
        if not repeats(text, chosen, vectors):
            chosen.append(text)
            seats[number] += 1
        if ranked[number]:
            heapq.heappush(queue, (-worth[ranked[number][0]] / (1 + seats[number]), number))
    return sorted(chosen, key=lambda text: -worth[text])
