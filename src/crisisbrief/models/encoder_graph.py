"""Build the reader's ONNX graph from the base checkpoint and our trained weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import ModelProto

from crisisbrief.models.bert_graph import Graph
from crisisbrief.tables import Array

STEP = ".step"  # a matrix is stored as whole numbers of steps from the base's, with one step for each row


def tuned(base: Mapping[str, Array], trained: Mapping[str, Array]) -> dict[str, Array]:
    weights = {name: value.astype(np.float32) for name, value in trained.items() if not name.endswith(STEP)}
    for name in (name for name in weights if name + STEP in trained):
        weights[name] = base[name] + weights[name] * trained[name + STEP]
    return {**base, **weights}


def reader(config: Mapping[str, Any], weights: Mapping[str, Array]) -> ModelProto:
    """From tokens' embeddings to the text's vector, each token's logits and the whole text's."""
    graph = Graph(config, weights, int8=True)
    x = graph.norm("states", "embeddings.LayerNorm")
    for layer in range(config["num_hidden_layers"]):
        x = graph.layer(x, f"encoder.layer.{layer}")
    mean, peak = (graph.node(pooling, x, axes=[1], keepdims=0) for pooling in ("ReduceMean", "ReduceMax"))
    whole = graph.exact_dense(graph.node("Concat", mean, peak, axis=1), "post")
    return graph.from_states(graph.exact_dense(mean, "vector"), graph.exact_dense(x, "token"), whole)
