"""The reader's multilingual encoder on ONNX Runtime.

Its embeddings are the base checkpoint's own, and its layers are ours. One pass gives a text's vector and labels.
"""

import hashlib
import io
import json
import re
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sentencepiece import SentencePieceProcessor

from crisisbrief.errors import CrisisbriefError
from crisisbrief.files import TRAINED
from crisisbrief.models.bert import CORES, session
from crisisbrief.models.cache import stored
from crisisbrief.models.hub import model_file
from crisisbrief.tables import Array

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CHECKSUMS = {
    "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    "sentencepiece.bpe.model": "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
}
FOLDER = "reader-1"  # in the cache
WINDOW = 160  # tokens read at once; a longer text is read in several windows
START, END, UNKNOWN = 0, 2, 3  # the checkpoint's ids; its others are SentencePiece's plus one
SHOUTED = re.compile(r"\b[A-ZÀ-Þ]{4,}\b")


class Tokens(NamedTuple):
    ids: Array
    offsets: list[tuple[int, int]]


class Encoded(NamedTuple):
    """What one pass gives for a text."""

    offsets: list[tuple[int, int]]
    vector: Array  # of unit length
    tokens: Array  # logits, a row for each of `offsets`
    post: Array


def verified(filename: str) -> Path:
    """A file of the base checkpoint, which must be the one that our weights were trained on."""
    path = model_file(BASE, filename)
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() == CHECKSUMS[filename]:
            return path
    raise CrisisbriefError(f"{path} has the wrong checksum for {filename} of {BASE}. Delete it, and run again.")


def base() -> tuple[dict[str, Any], dict[str, Array]]:
    """The base checkpoint's configuration and weights."""
    from safetensors.numpy import load_file

    return json.loads(model_file(BASE, "config.json").read_bytes()), load_file(verified("model.safetensors"))


def _table(name: str) -> Array:
    def make() -> bytes:
        weights, saved = base()[1], io.BytesIO()
        rows = weights[f"embeddings.{name}_embeddings.weight"]
        if name == "position":
            rows = rows + weights["embeddings.token_type_embeddings.weight"][0]
        np.save(saved, rows.astype(np.float16))
        return saved.getvalue()

    return np.asarray(stored(f"{FOLDER}/{name}.npy", make, lambda path: np.load(path, mmap_mode="r")))


class Encoder:
    """A core reads one text at a time, so no text's output depends on those beside it."""

    def __init__(self, weights: Path = TRAINED / "reader.npz") -> None:
        self._weights = weights
        self.words, self._positions = _table("word"), _table("position")
        self.pieces = stored(
            f"{FOLDER}/vocabulary",
            lambda: verified("sentencepiece.bpe.model").read_bytes(),
            lambda path: SentencePieceProcessor(model_file=str(path)),
        )

    @cached_property
    def _graph(self) -> Any:
        def make() -> bytes:
            from crisisbrief.models.encoder_graph import reader, tuned

            config, weights = base()
            with np.load(self._weights) as trained:
                return reader(config, tuned(weights, trained)).SerializeToString()

        return stored(f"{FOLDER}/reader-{zlib.crc32(self._weights.read_bytes()):08x}.onnx", make, session)

    def tokenize(self, texts: Sequence[str]) -> list[Tokens]:
        """Hashtags are read as words, and words in capitals as names: the vocabulary has few of either."""
        plain = [SHOUTED.sub(lambda word: word[0].title(), text.replace("#", " ")) for text in texts]
        found = self.pieces.encode(plain, return_type="offset_mapping", num_threads=CORES) if plain else []
        return [Tokens(model_ids(np.array(each["ids"], dtype=np.int64)), each["offsets"]) for each in found]

    def embeddings(self, ids: Array) -> Array:
        """Of one window's tokens, between its two marks."""
        marked = np.concatenate([[START], ids, [END]])
        return np.add(self.words[marked], self._positions[: len(marked)], dtype=np.float32)

    def load(self) -> None:
        """Open the graph, building it on first use."""
        _ = self._graph

    def __call__(self, texts: Sequence[str]) -> list[Encoded]:
        self.load()
        with ThreadPoolExecutor(CORES) as pool:
            return list(pool.map(self._read, self.tokenize(texts)))

    def _read(self, text: Tokens) -> Encoded:
        windows = [text.ids] if len(text.ids) <= WINDOW else np.array_split(text.ids, -(-len(text.ids) // WINDOW))
        outputs = [self._graph.run(None, {"states": self.embeddings(ids)[None]}) for ids in windows]
        vectors, tokens, posts = zip(*outputs, strict=True)
        vector = np.sum(vectors, axis=0)[0]
        inner = np.concatenate([window[0, 1:-1] for window in tokens])
        return Encoded(text.offsets, vector / np.linalg.norm(vector), inner, np.max(posts, axis=0)[0])


def model_ids(pieces: Array) -> Array:
    return np.where(pieces == 0, UNKNOWN, pieces + 1)


@cache
def encoder() -> Encoder:
    return Encoder()
