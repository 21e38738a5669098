"""Order passages for a reader, who wants the weightiest first and each thing once."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from crisisbrief.select.diverse import Pick
from crisisbrief.tables import SAME_MEANING, Array
from crisisbrief.text.likeness import Claim

RELATED = 0.5  # the cosine from which one passage takes away from another's merit
OPPOSED = 0.5  # the share of that which is taken from one that differs in a decisive word, such as "lifted"


def reading_order(texts: Sequence[str], vectors: Array, merit: Array, least: float) -> Iterator[tuple[Pick, float]]:
    """Each text that still has the `least` merit once those before it are read, with the merit that it has left."""
    claim = cache(lambda row: Claim.of(texts[row]))
    left = np.array(merit, dtype=float)
    while left[row := int(left.argmax())] >= least:
        likeness = vectors @ vectors[row]
        near = [other for other in np.flatnonzero(likeness >= SAME_MEANING).tolist() if other != row]
        copies = [other for other in near if claim(other).supports(claim(row))]
        yield Pick(row, copies), float(left[row])
        taken = np.clip((likeness - RELATED) / (SAME_MEANING - RELATED), 0, 1)
        taken[[other for other in near if claim(other).decisive != claim(row).decisive]] *= OPPOSED
        left *= 1 - taken
        left[row] = 0
