"""Turn a BERT checkpoint into an int8 ONNX graph, without PyTorch.

The graph uses ONNX Runtime's fused transformer operators and reads one unpadded text at a time.
Activations are quantised for each call, so a text's output never depends on which texts came with it.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from crisisbrief.tables import Array

# Seven bits: processors without VNNI add pairs of 8-bit products in 16 bits, which full-range weights overflow.
WEIGHT_RANGE = 63
FUSED = "com.microsoft"


class _Graph:
    """Nodes and constants under construction."""

    def __init__(self, weights: Mapping[str, Array], epsilon: float) -> None:
        self.weights = {name.removeprefix("bert."): value for name, value in weights.items()}
        self.epsilon = epsilon
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | Array, domain: str = "", **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def constant(self, value: Array) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def pair(self, name: str) -> tuple[Array, Array]:
        return self.weights[f"{name}.weight"].astype(np.float32), self.weights[f"{name}.bias"].astype(np.float32)

    def dense(self, x: str, *names: str) -> str:
        """The named linear layers side by side, with one int8 scale for each output."""
        weight, bias = (np.concatenate(parts) for parts in zip(*map(self.pair, names), strict=True))
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-8) / WEIGHT_RANGE
        levels = np.round(weight.T / scale).astype(np.int8)
        return self.node("DynamicQuantizeMatMul", x, levels, scale, "", bias, domain=FUSED)

    def exact_dense(self, x: str, name: str) -> str:
        weight, bias = self.pair(name)
        return self.node("Add", self.node("MatMul", x, weight.T), bias)

    def add_and_norm(self, x: str, skip: str, name: str) -> str:
        return self.node("LayerNormalization", self.node("Add", x, skip), *self.pair(name), epsilon=self.epsilon)

    def lookup(self, table: str, ids: str) -> str:
        rows = self.weights[f"embeddings.{table}_embeddings.weight"].astype(np.float16)
        return self.node("Cast", self.node("Gather", rows, ids), to=TensorProto.FLOAT)

    def layer(self, x: str, name: str, heads: int) -> str:
        projected = self.dense(x, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        parts = [f"{projected}{part}" for part in "qkv"]
        self.nodes.append(helper.make_node("Split", [projected], parts, axis=2))
        attended = self.node("MultiHeadAttention", *parts, domain=FUSED, num_heads=heads)
        x = self.add_and_norm(
            self.dense(attended, f"{name}.attention.output.dense"), x, f"{name}.attention.output.LayerNorm"
        )
        inner = self.node("Gelu", self.dense(x, f"{name}.intermediate.dense"), domain=FUSED)
        return self.add_and_norm(self.dense(inner, f"{name}.output.dense"), x, f"{name}.output.LayerNorm")


def build(config: Mapping[str, Any], weights: Mapping[str, Array]) -> ModelProto:
    """A graph from `ids`, `types` and `positions` to the checkpoint's own kind of output.

    A sequence classifier gives its logits, a token classifier each token's logits, and a bare encoder
    the mean of its token vectors.
    """
    graph = _Graph(weights, config["layer_norm_eps"])
    placed = graph.node("Add", graph.lookup("position", "positions"), graph.lookup("token_type", "types"))
    x = graph.add_and_norm(graph.lookup("word", "ids"), placed, "embeddings.LayerNorm")
    for depth in range(config["num_hidden_layers"]):
        x = graph.layer(x, f"encoder.layer.{depth}", config["num_attention_heads"])
    architecture = config["architectures"][0]
    if architecture.endswith("SequenceClassification"):
        first = graph.node("Gather", x, np.array(0), axis=1)
        x = graph.exact_dense(graph.node("Tanh", graph.exact_dense(first, "pooler.dense")), "classifier")
    elif architecture.endswith("TokenClassification"):
        x = graph.exact_dense(x, "classifier")
    else:
        x = graph.node("ReduceMean", x, axes=[1], keepdims=0)
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, [1, "n"]) for name in ("ids", "types", "positions")
    ]
    output = helper.make_tensor_value_info(x, TensorProto.FLOAT, None)
    return helper.make_model(
        helper.make_graph(graph.nodes, "bert", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
        ir_version=8,
    )
