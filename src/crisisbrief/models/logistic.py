"""From log-odds to chances."""

import numpy as np

from crisisbrief.tables import Array


def sigmoid(logits: Array) -> Array:
    """It does not overflow, however low a logit is."""
    return np.exp(-np.logaddexp(0, -logits))
