"""Order passages for a reader, who wants the weightiest first and each thing once."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from crisisbrief.select.diverse import COPY, Pick
from crisisbrief.select.likeness import Claim
from crisisbrief.tables import Array

RELATED = 0.55  # cosine from which one passage takes away from another; a near copy takes all
OPPOSED = 0.5  # the share of that which is taken from one that differs in a decisive word, such as "lifted"


def reading_order(texts: Sequence[str], vectors: Array, merit: Array, least: float) -> Iterator[tuple[Pick, float]]:
    """Each text that still has the `least` merit once those before it are read, with the merit that it has left."""
    claim = cache(lambda row: Claim.of(texts[row]))
    left = np.array(merit, dtype=float)
    while left[row := int(left.argmax())] >= least:
        likeness = vectors @ vectors[row]
        near = [other for other in np.flatnonzero(likeness >= COPY).tolist() if other != row]
        yield Pick(row, [other for other in near if claim(other).supports(claim(row))]), float(left[row])
        taken = np.clip((likeness - RELATED) / (COPY - RELATED), 0, 1)
        taken[[other for other in near if claim(other).decisive != claim(row).decisive]] *= OPPOSED
        left *= 1 - taken
        left[row] = 0
