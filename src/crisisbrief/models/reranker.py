"""Rerankers: the chance that a text answers a question."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Protocol

import numpy as np

from crisisbrief.errors import require
from crisisbrief.models.hub import loading, model_file
from crisisbrief.models.logistic import sigmoid
from crisisbrief.tables import Array

MINILM = "cross-encoder/ms-marco-MiniLM-L6-v2"
SHORT_NAMES = {"minilm": MINILM, "monot5": "castorini/monot5-large-msmarco-10k"}
MAX_TOKENS = 512
T5_BATCH = 16

Pairs = Sequence[tuple[str, str]]


class Reranker(Protocol):
    def __call__(self, pairs: Pairs) -> Array:
        """A probability for each pair of a question and a text."""


@cache
def load_reranker(name: str) -> Reranker:
    """A short name, a Hub name or a folder. Only MiniLM runs without PyTorch."""
    name = SHORT_NAMES.get(name, name)
    if name == MINILM:
        return _onnx_cross_encoder(name)
    is_t5 = json.loads(model_file(name, "config.json").read_bytes()).get("model_type") in ("t5", "mt5")
    return _mono_t5(name) if is_t5 else _cross_encoder(name)


def _probabilities(logits: Array) -> Array:
    """The sigmoid of one logit, or the softmax of the second of two."""
    margin = logits[:, 0] if logits.shape[1] == 1 else logits[:, 1] - logits[:, 0]
    return sigmoid(margin.astype(np.float64))


def _onnx_cross_encoder(name: str) -> Reranker:
    from crisisbrief.models.bert import Bert

    model = Bert(name, MAX_TOKENS)
    return lambda pairs: _probabilities(np.array(model.run(model.encode(pairs))).reshape(-1, 1))


def _cross_encoder(name: str) -> Reranker:
    library, torch = require("sentence_transformers", "neural"), require("torch", "neural")
    with loading(name):
        model = library.CrossEncoder(name, activation_fn=torch.nn.Identity())

    def rerank(pairs: Pairs) -> Array:
        return _probabilities(np.reshape(model.predict(list(pairs), show_progress_bar=False), (-1, model.num_labels)))

    return rerank


def _mono_t5(name: str) -> Reranker:
    """Nogueira et al. 2020: the odds that the first word written is "true" rather than "false"."""
    transformers, torch = require("transformers", "neural"), require("torch", "neural")
    device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
    with loading(name):
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name).to(device).eval()
    answers = tokenizer.convert_tokens_to_ids(["▁false", "▁true"])

    def rerank(pairs: Pairs) -> Array:
        prompts = [f"Query: {question} Document: {text} Relevant:" for question, text in pairs]
        by_length = sorted(range(len(prompts)), key=lambda place: len(prompts[place]))
        logits = np.zeros((len(prompts), 2))
        for start in range(0, len(prompts), T5_BATCH):
            places = by_length[start : start + T5_BATCH]
            batch = [prompts[place] for place in places]
            inputs = tokenizer(batch, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
            first = torch.full((len(batch), 1), model.config.decoder_start_token_id, device=device)
            with torch.inference_mode():
                logits[places] = model(**inputs.to(device), decoder_input_ids=first).logits[:, 0, answers].tolist()
        return _probabilities(logits)

    return rerank
