"""Turn a BERT checkpoint into an ONNX graph, without PyTorch.

The graph uses ONNX Runtime's fused transformer operators and reads unpadded texts of one length. The int8 graph
quantises its activations for each call: give it one text at a time, and no text's output depends on another.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from crisisbrief.tables import Array

# Seven bits: processors without VNNI add pairs of 8-bit products in 16 bits, which full-range weights overflow.
WEIGHT_RANGE = 63
FUSED = "com.microsoft"


class Graph:
    """A BERT's nodes and constants, under construction."""

    PREFIX, POOLING = "bert.", ("Tanh", "")  # of the weights' names; the pooler's operator and its domain
    PROJECTIONS = ("query", "key", "value")

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Array], int8: bool) -> None:
        self.config, self.int8 = config, int8
        self.weights = {name.removeprefix(self.PREFIX): value for name, value in weights.items()}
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

    def split(self, x: str, count: int) -> list[str]:
        parts = [f"{x}.{part}" for part in range(count)]
        self.nodes.append(helper.make_node("Split", [x], parts, axis=2))
        return parts

    def pair(self, *names: str) -> tuple[Array, Array]:
        """The weights and the biases of the named layers, side by side."""
        weight, bias = ([self.weights[f"{name}.{part}"] for name in names] for part in ("weight", "bias"))
        return np.concatenate(weight, dtype=np.float32), np.concatenate(bias, dtype=np.float32)

    def dense(self, x: str, *names: str) -> str:
        """The named linear layers side by side, with one int8 scale for each output."""
        if not self.int8:
            return self.exact_dense(x, *names)
        weight, bias = self.pair(*names)
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-8) / WEIGHT_RANGE
        levels = np.round(weight.T / scale).astype(np.int8)
        return self.node("DynamicQuantizeMatMul", x, levels, scale, "", bias, domain=FUSED)

    def exact_dense(self, x: str, *names: str) -> str:
        weight, bias = self.pair(*names)
        return self.node("Add", self.node("MatMul", x, weight.T), bias)

    def norm(self, x: str, name: str) -> str:
        return self.node("LayerNormalization", x, *self.pair(name), epsilon=self.config["layer_norm_eps"])

    def lookup(self, table: str, ids: str) -> str:
        rows = self.weights[f"embeddings.{table}_embeddings.weight"].astype(np.float16)
        return self.node("Cast", self.node("Gather", rows, ids), to=TensorProto.FLOAT)

    def embed(self) -> str:
        placed = self.node("Add", self.lookup("position", "positions"), self.lookup("token_type", "types"))
        return self.node("Add", self.lookup("word", "ids"), placed)

    def attend(self, layer: str, query: str, key: str, value: str) -> str:
        heads = self.config["num_attention_heads"]
        return self.node("MultiHeadAttention", query, key, value, domain=FUSED, num_heads=heads)

    def layer(self, x: str, name: str, *, first_token_only: bool = False) -> str:
        query, key, value = (f"{name}.attention.self.{part}" for part in self.PROJECTIONS)
        if first_token_only:
            every, x = x, self.node("Gather", x, np.array([0]), axis=1)
            parts = [self.dense(x, query), *self.split(self.dense(every, key, value), 2)]
        else:
            parts = self.split(self.dense(x, query, key, value), 3)
        attended = self.dense(self.attend(name, *parts), f"{name}.attention.output.dense")
        x = self.norm(self.node("Add", attended, x), f"{name}.attention.output.LayerNorm")
        inner = self.node("Gelu", self.dense(x, f"{name}.intermediate.dense"), domain=FUSED)
        return self.norm(self.node("Add", self.dense(inner, f"{name}.output.dense"), x), f"{name}.output.LayerNorm")

    def output(self) -> str:
        """A text classifier's logits, a token classifier's for each token, or a bare encoder's mean token vector."""
        x = self.norm(self.embed(), "embeddings.LayerNorm")
        architecture, layers = self.config["architectures"][0], self.config["num_hidden_layers"]
        classifies_text = architecture.endswith("SequenceClassification")
        for depth in range(layers):  # a text classifier reads nothing but the last layer's first token
            x = self.layer(x, f"encoder.layer.{depth}", first_token_only=classifies_text and depth == layers - 1)
        if classifies_text:
            first = self.exact_dense(self.node("Gather", x, np.array(0), axis=1), "pooler.dense")
            return self.exact_dense(self.node(self.POOLING[0], first, domain=self.POOLING[1]), "classifier")
        if architecture.endswith("TokenClassification"):
            return self.exact_dense(x, "classifier")
        return self.node("ReduceMean", x, axes=[1], keepdims=0)

    def model(self) -> ModelProto:
        """The whole graph, from `ids`, `types` and `positions` to the checkpoint's own kind of output."""
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "tokens"])
            for name in ("ids", "types", "positions")
        ]
        return self._finished(inputs, self.output())

    def from_states(self, *outputs: str) -> ModelProto:
        """A part of the model, whose input is `states`: a vector for each token."""
        shape = ["texts", "tokens", self.config["hidden_size"]]
        return self._finished([helper.make_tensor_value_info("states", TensorProto.FLOAT, shape)], *outputs)

    def _finished(self, inputs: list[ValueInfoProto], *outputs: str) -> ModelProto:
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        return helper.make_model(
            helper.make_graph(self.nodes, "bert", inputs, results, self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
            ir_version=8,
        )
