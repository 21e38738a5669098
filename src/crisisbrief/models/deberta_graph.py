"""DeBERTa-v3 (He et al. 2021) as an ONNX graph: a BERT whose attention also weighs the distance between tokens."""

from functools import cached_property

import numpy as np

from crisisbrief.models.bert_graph import FUSED, Graph
from crisisbrief.tables import Array


def buckets(count: int, longest: int) -> Array:
    """The row of the table of distances, for each from 1 - longest to longest - 1. Far ones share rows."""
    distances, near = np.arange(1 - longest, longest), count // 2
    far = near + np.ceil(np.log(abs(distances).clip(near) / near) / np.log((longest - 1) / near) * (near - 1))
    return count + np.where(abs(distances) <= near, distances, np.sign(distances) * far).astype(np.int64)


class DebertaGraph(Graph):
    PREFIX, POOLING = "deberta.", ("Gelu", FUSED)
    PROJECTIONS = ("query_proj", "key_proj", "value_proj")

    def embed(self) -> str:
        return self.lookup("word", "ids")

    def attend(self, layer: str, query: str, key: str, value: str) -> str:
        """Content to content, plus content to position and position to content."""
        heads = self.config["num_attention_heads"]
        scale = (3 * self.config["hidden_size"] / heads) ** -0.5
        asked, offered, _ = (f"{layer}.attention.self.{part}" for part in self.PROJECTIONS)
        asking = self.node("Shape", query, start=1, end=2)  # every token, or the first alone
        rows = self.node("Slice", self._distances[0], np.array([0]), asking, np.array([0]))
        forward = self._by_distance(query, offered, rows, scale)
        backward = self._by_distance(key, asked, self.node("Transpose", rows), scale)
        bias = self.node("Add", forward, self.node("Transpose", backward, perm=[0, 1, 3, 2]))
        return self.node(
            "MultiHeadAttention", query, key, value, "", "", bias, domain=FUSED, num_heads=heads, scale=scale
        )

    @cached_property
    def _distances(self) -> tuple[str, str]:
        """For each pair of tokens, its place among the table's rows that the text can use; and those rows."""
        longest = self.config["max_position_embeddings"]
        places = self.node("Gather", "positions", np.array([0]))
        apart = self.node("Sub", self.node("Transpose", self.node("Add", places, np.array(longest - 1))), places)
        rows = self.node("Gather", buckets(self.config["position_buckets"], longest), apart)
        first, last = (self.node(extreme, rows, keepdims=0) for extreme in ("ReduceMin", "ReduceMax"))
        used = self.node("Range", first, self.node("Add", last, np.array(1)), np.array(1))
        return self.node("Sub", rows, first), used

    def _by_distance(self, x: str, projection: str, rows: str, scale: float) -> str:
        """Each head's product of each token with the projected distance to each other token."""
        heads = self.config["num_attention_heads"]
        table = self.norm(self.constant(self.weights["encoder.rel_embeddings.weight"]), "encoder.LayerNorm")
        table = self.node("Mul", self.exact_dense(table, projection), np.array(scale, dtype=np.float32))
        used = self.node("Reshape", self.node("Gather", table, self._distances[1]), np.array([0, heads, -1]))
        tokens = self.node("Transpose", self.node("Reshape", x, np.array([0, 0, heads, -1])), perm=[0, 2, 1, 3])
        products = self.node("MatMul", tokens, self.node("Transpose", used, perm=[1, 2, 0]))
        shape = self.node("Concat", self.node("Shape", products, end=3), np.array([1]), axis=0)
        return self.node("GatherElements", products, self.node("Expand", rows, shape), axis=3)
