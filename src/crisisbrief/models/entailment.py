"""Whether one text follows from another, by a small cross-encoder."""

from collections.abc import Sequence
from functools import cache
from typing import Protocol

from crisisbrief.errors import require
from crisisbrief.models.hub import model_file

DEBERTA = "cross-encoder/nli-deberta-v3-small"
FILES = ("config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors")
BATCH = 16


class Judge(Protocol):
    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each premise and claim, the probability that the claim follows."""


class Deberta:
    def __init__(self) -> None:
        self._torch = torch = require("torch", "neural")
        transformers = require("transformers", "neural")
        (folder,) = {model_file(DEBERTA, name).parent for name in FILES}  # no request, once they are on disk
        transformers.logging.disable_progress_bar()
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
        self._model = model.to("cuda" if torch.cuda.is_available() else "cpu").eval()

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        by_length = sorted(set(pairs), key=lambda pair: (len(pair[0]) + len(pair[1]), pair))
        chance: dict[tuple[str, str], float] = {}
        for start in range(0, len(by_length), BATCH):
            batch = by_length[start : start + BATCH]
            premises, claims = map(list, zip(*batch, strict=True))
            tokens = self._tokenizer(
                premises, claims, padding=True, truncation=True, max_length=512, return_tensors="pt"
            )
            with self._torch.inference_mode():
                shares = self._model(**tokens.to(self._model.device)).logits.softmax(-1)
            chance.update(zip(batch, shares[:, self._model.config.label2id["entailment"]].tolist(), strict=True))
        return [chance[pair] for pair in pairs]


@cache
def deberta() -> Judge:
    return Deberta()
