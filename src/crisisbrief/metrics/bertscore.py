"""BERTScore F1 (Zhang et al. 2020), from its authors' library with its defaults."""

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
        library = require("bert_score", "research")
        with loading(f"{self.model} up to layer {self.layer}"):
            self._scorer = library.BERTScorer(model_type=self.model, num_layers=self.layer)
        # Some checkpoints' tokenizers state no limit, and the library then overflows.
        tokenizer = self._scorer._tokenizer
        self.tokens = min(
            tokenizer.model_max_length, getattr(self._scorer._model.config, "max_position_embeddings", 512)
        )
        tokenizer.model_max_length = self.tokens

    def __call__(self, summary: str, reference: str) -> float:
        if not summary.strip():  # the library means to score this 0, but fails on it with transformers 5
            return 0.0
        _precision, _recall, f1 = self._scorer.score([summary], [reference])
        return float(f1[0])
