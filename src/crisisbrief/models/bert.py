"""Run a BERT model on ONNX Runtime: in int8 on processors, in full precision where it has a CUDA GPU."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import BertWordPieceTokenizer, Encoding, Tokenizer

from crisisbrief.models.cache import stored
from crisisbrief.models.hub import model_file
from crisisbrief.tables import Array

GRAPH_VERSION = 2  # raise it when a graph changes, so that stored graphs are built again
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
CPU, GPU = "CPUExecutionProvider", "CUDAExecutionProvider"
GPU_BATCH = 128


def _tokenizer(name: str, vocabulary: bool) -> bytes:
    if not vocabulary:
        return model_file(name, "tokenizer.json").read_bytes()
    lowercase = json.loads(model_file(name, "tokenizer_config.json").read_bytes()).get("do_lower_case", True)
    return BertWordPieceTokenizer(str(model_file(name, "vocab.txt")), lowercase=lowercase).to_str().encode()


def _folder(name: str) -> str:
    """Where in the cache the model's graphs and tokenizer are."""
    identity = name
    if Path(name).is_dir():
        weights = model_file(name, "model.safetensors")
        identity = f"{weights.resolve()} {weights.stat().st_mtime_ns}"
    digest = hashlib.sha256(identity.encode()).hexdigest()[:12]
    return f"{Path(name).name}-{digest}-{GRAPH_VERSION}"


def _prepared(name: str, provider: str, *, int8: bool) -> onnxruntime.InferenceSession:
    """The model's graph, built on first use."""

    def make() -> bytes:
        from safetensors.numpy import load_file

        from crisisbrief.models.bert_graph import Graph
        from crisisbrief.models.deberta_graph import DebertaGraph

        config = json.loads(model_file(name, "config.json").read_bytes())
        tensors = load_file(model_file(name, "model.safetensors"))
        kind = DebertaGraph if config["model_type"] == "deberta-v2" else Graph
        return kind(config, tensors, int8).model().SerializeToString()

    graph = f"{_folder(name)}/{'int8' if int8 else 'float'}.onnx"
    return stored(graph, make, lambda path: session(path, provider))


def session(graph: Path, provider: str = CPU) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Higher levels fuse Add and LayerNormalization into a kernel that is several times slower.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    return onnxruntime.InferenceSession(graph, options, providers=[provider])


class Bert:
    """A BERT or DeBERTa checkpoint, by Hub name or folder. No text's output depends on those beside it.

    Set `vocabulary` for an older checkpoint, which has a vocab.txt in place of a tokenizer.json. Clear `int8`
    for one that needs full precision on processors too.
    """

    def __init__(self, name: str, max_tokens: int, *, vocabulary: bool = False, int8: bool = True) -> None:
        self._on_gpu = GPU in onnxruntime.get_available_providers()
        if self._on_gpu:
            self._session = _prepared(name, GPU, int8=False)
            self._on_gpu = GPU in self._session.get_providers()  # a GPU build also installs where there is no GPU
        if not self._on_gpu:
            self._session = _prepared(name, CPU, int8=int8)
        self.tokenizer = stored(
            f"{_folder(name)}/tokenizer.json",
            lambda: _tokenizer(name, vocabulary),
            lambda path: Tokenizer.from_file(str(path)),
        )
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(max_tokens)

    def encode(self, inputs: Sequence[str] | Sequence[tuple[str, str]]) -> list[Encoding]:
        return self.tokenizer.encode_batch(list(inputs))

    def run(self, encodings: Sequence[Encoding]) -> list[Array]:
        """Each encoding's output. A core reads one text at a time, and a GPU many of one length."""
        size, workers = (GPU_BATCH, 1) if self._on_gpu else (1, CORES)
        by_length = defaultdict(list)
        for place, encoding in enumerate(encodings):
            by_length[len(encoding)].append(place)
        batches = [same[start : start + size] for same in by_length.values() for start in range(0, len(same), size)]
        with ThreadPoolExecutor(workers) as pool:
            results = list(pool.map(self._run_batch, ([encodings[place] for place in batch] for batch in batches)))
        outputs = dict(zip(chain(*batches), chain(*results), strict=True))
        return [outputs[place] for place in range(len(encodings))]

    def _run_batch(self, batch: Sequence[Encoding]) -> Array:
        ids = np.array([encoding.ids for encoding in batch], dtype=np.int64)
        types = np.array([encoding.type_ids for encoding in batch], dtype=np.int64)
        positions = np.indices(ids.shape, dtype=np.int64)[1]
        return self._session.run(None, {"ids": ids, "types": types, "positions": positions})[0]
