"""Pick the facts of the default report: wide coverage, nothing said twice, and no group left out."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from crisisbrief.select.phrases import Coverage
from crisisbrief.tables import SAME_MEANING, Array
from crisisbrief.text.likeness import Claim

ECHO = 0.1  # what is left of a passage's quality once a near copy has been picked
SAME_TOPIC = 0.95  # and once another answer to its query has been
GROUP_SHARE = 4  # at most one fact in this many is there only to cover a group


class Pick(NamedTuple):
    row: int
    copies: list[int]  # near copies that support it


def pick(
    texts: Sequence[str],
    vectors: Array,
    coverage: Coverage,
    *,
    quality: Array,
    groups: Sequence[Collection[str]],
    topics: Array,
    count: int,
) -> list[Pick]:
    """At most `count` texts, in the order picked. The last places go to groups that no pick has covered yet."""
    claim = cache(lambda row: Claim.of(texts[row]))
    quality, free = quality + 1e-9, np.ones(len(texts), dtype=bool)
    uncovered = {group for found in groups for group in found}
    picks: list[Pick] = []
    while len(picks) < count and free.any():
        eligible = free
        if count - len(picks) <= min(len(uncovered), count // GROUP_SHARE):
            covering = free & [not uncovered.isdisjoint(found) for found in groups]
            eligible = covering if covering.any() else free
        gains = np.where(eligible, coverage.gains() * quality, -1)
        row = int(np.argmax(gains))
        coverage.take(row)
        uncovered.difference_update(groups[row])
        free[row] = False
        quality[topics == topics[row]] *= SAME_TOPIC
        likeness = vectors @ vectors[row]
        near = np.flatnonzero(free & (likeness >= SAME_MEANING)).tolist()
        copies = [other for other in near if claim(other).supports(claim(row)) and uncovered.isdisjoint(groups[other])]
        free[copies] = False
        quality[[other for other in near if claim(other).decisive == claim(row).decisive]] *= ECHO
        picks.append(Pick(row, copies))
    return picks
