"""Whether one text follows from another, by a small cross-encoder."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Protocol

import numpy as np

from crisisbrief.models.hub import model_file

DEBERTA = "cross-encoder/nli-deberta-v3-small"
MAX_TOKENS = 512


class Judge(Protocol):
    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each premise and claim, the probability that the claim follows."""


@cache
def deberta() -> Judge:
    from crisisbrief.models.bert import Bert

    model = Bert(DEBERTA, MAX_TOKENS, int8=False)  # int8 changes one verdict in twenty
    follows = json.loads(model_file(DEBERTA, "config.json").read_bytes())["label2id"]["entailment"]

    def judge(pairs: Sequence[tuple[str, str]]) -> list[float]:
        return [float(1 / np.exp(logits - logits[follows]).sum()) for logits in model.run(model.encode(pairs))]

    return judge
