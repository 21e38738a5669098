"""From log-odds to chances."""

import numpy as np

from crisisbrief.tables import Array


def sigmoid(logits: Array) -> Array:
    """It does not overflow, however low a logit is."""
    return np.exp(-np.logaddexp(0, -logits))


def softmax(logits: Array) -> Array:
    """Along the last axis."""
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)


def logit(chance: Array) -> Array:
    bounded = np.clip(chance, 1e-4, 1 - 1e-4)
    return np.log(bounded / (1 - bounded))
