"""Run a BERT model on ONNX Runtime."""

import hashlib
import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from crisisbrief.files import cache_folder, write_whole
from crisisbrief.models.hub import model_file
from crisisbrief.tables import Array

GRAPH_VERSION = 1  # raise it when `bert_graph` changes, so that stored graphs are built again
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _prepared(name: str) -> Path:
    """The folder with the model's graph and tokenizer, built on first use."""
    identity = name
    if Path(name).is_dir():
        weights = model_file(name, "model.safetensors")
        identity = f"{weights.resolve()} {weights.stat().st_mtime_ns}"
    digest = hashlib.sha256(identity.encode()).hexdigest()[:12]
    folder = cache_folder() / "models" / f"{Path(name).name}-{digest}-{GRAPH_VERSION}"
    if not (folder / "model.onnx").exists():
        from safetensors.numpy import load_file

        from crisisbrief.models.bert_graph import build

        config = json.loads(model_file(name, "config.json").read_bytes())
        graph = build(config, load_file(model_file(name, "model.safetensors")))
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(folder / "tokenizer.json", model_file(name, "tokenizer.json").read_bytes())
        write_whole(folder / "model.onnx", graph.SerializeToString())
    return folder


class Bert:
    """A BERT checkpoint, by Hub name or folder. Each core reads one text at a time."""

    def __init__(self, name: str, max_tokens: int) -> None:
        folder = _prepared(name)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(max_tokens)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Higher levels fuse Add and LayerNormalization into a kernel that is several times slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, providers=["CPUExecutionProvider"])

    def encode(self, inputs: Sequence[str] | Sequence[tuple[str, str]]) -> list[Encoding]:
        return self.tokenizer.encode_batch(list(inputs))

    def run(self, encodings: Sequence[Encoding]) -> list[Array]:
        with ThreadPoolExecutor(CORES) as pool:
            return list(pool.map(self._run_one, encodings))

    def _run_one(self, encoding: Encoding) -> Array:
        ids, types = np.array([[encoding.ids], [encoding.type_ids]], dtype=np.int64)
        positions = np.arange(len(encoding), dtype=np.int64)[None]
        return self._session.run(None, {"ids": ids, "types": types, "positions": positions})[0][0]
