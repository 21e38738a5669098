"""BERTScore F1 (Zhang et al. 2020), from its authors' library with its defaults."""

from collections import defaultdict
from pathlib import PurePath

from crisisbrief.errors import CrisisbriefError, require
from crisisbrief.models.hub import loading

MODELS = {
    "track": "microsoft/deberta-xlarge-mnli",
    "crisis2sum": "facebook/bart-large-mnli",
    "equal": "microsoft/deberta-large-mnli",
}


def model_and_layer(choice: str) -> tuple[str, int]:
    """The model for a name in `MODELS`, a Hub name or `MODEL:LAYER`. Without a layer, the library's tuned one."""
    name, _, layer = choice.rpartition(":")
    if name and layer.isdecimal():
        return MODELS.get(name, name), int(layer)
    name, tuned = MODELS.get(choice, choice), require("bert_score.utils", "research").model2layers
    if (known := tuned.get(name, tuned.get(PurePath(name).name))) is None:
        raise CrisisbriefError(
            f"BERTScore knows no layer for {name}. Name one, as in {name}:9, or choose from: {', '.join(MODELS)}."
        )
    return name, known


class BertScore:
    def __init__(self, choice: str) -> None:
        self.model, self.layer = model_and_layer(choice)
        # The library's `BERTScorer` hides its tokenizer, whose limit must be set, so its parts are used here.
        self._library, torch = require("bert_score.utils", "research"), require("torch", "research")
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        with loading(f"{self.model} up to layer {self.layer}"):
            self._tokenizer = self._library.get_tokenizer(self.model)
            self._network = self._library.get_model(self.model, self.layer).to(self._device)
        # Some checkpoints' tokenizers state no limit, and the library then overflows.
        positions = getattr(self._network.config, "max_position_embeddings", 512)
        self.tokens = self._tokenizer.model_max_length = min(self._tokenizer.model_max_length, positions)

    def __call__(self, summary: str, reference: str) -> float:
        if not summary.strip():  # the library means to score this 0, but fails on it with transformers 5
            return 0.0
        weights = defaultdict(lambda: 1.0, {self._tokenizer.sep_token_id: 0, self._tokenizer.cls_token_id: 0})
        [(_precision, _recall, f1)] = self._library.bert_cos_score_idf(
            self._network, [reference], [summary], self._tokenizer, weights, device=self._device
        )
        return float(f1)
