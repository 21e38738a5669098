"""Train the sieve on the reader's labels."""

import numpy as np
import polars as pl
import torch
from torch import nn
from torch.nn import functional

from crisisbrief import text
from crisisbrief.claims.labels import COUNTS, GROUPS, STATES, TOPICS
from crisisbrief.claims.sieve import SIGNALS, as_words
from crisisbrief.models.encoder import Encoder, model_ids
from training.reader.examples import Example
from training.reader.network import IGNORED

WIDTH, HIDDEN = 64, 128
BATCH, EPOCHS = 128, 12
DROPPED = 0.15  # of the pieces, so that no one word carries a post
WRITTEN = 0.7  # the weight of a written example beside a real one: calls are far commoner among them
CALL = 3.0  # and of a call, which costs most to miss


def targets(example: Example) -> list[int]:
    header = example.header
    signals = {
        "topical": header[0] >= "1",
        "useful": header[0] >= "2",
        "main": header[0] == "3",
        "count": example.has(COUNTS),
        "state": example.has(STATES),
        "call": example.is_call,
        "outcome": "safe" in header or "died" in header,
    } | {group: group in header for group in GROUPS}
    topic = next((TOPICS.index(word) for word in header if word in TOPICS), IGNORED)
    return [*(signals[name] for name in SIGNALS), topic]


def train(examples: list[Example], encoder: Encoder) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    texts = pl.Series([example.text for example in examples])
    words = as_words(pl.select(text.wording(pl.lit(texts))).to_series())
    pieces = [model_ids(np.array(ids, dtype=np.int64)) for ids in encoder.pieces.encode(words.list.join(" ").to_list())]
    lengths = torch.tensor(words.list.len().to_list()).float().log1p()[:, None]
    wanted = torch.tensor([targets(example) for example in examples])
    weights = torch.tensor([1.0 if example.origin.endswith(".jsonl") else WRITTEN for example in examples])
    weights *= torch.where(wanted[:, SIGNALS.index("call")] == 1, CALL, 1.0)
    layers = nn.ModuleDict(
        {
            "pieces": nn.Linear(encoder.words.shape[1], WIDTH),
            "hidden": nn.Linear(WIDTH + 1, HIDDEN),
            "output": nn.Linear(HIDDEN, len(SIGNALS) + len(TOPICS)),
        }
    )
    with torch.no_grad():  # few pieces set off each feature, and rare labels start out rare
        layers["pieces"].bias.fill_(-0.8)
        layers["output"].bias[: len(SIGNALS)] = wanted[:, :-1].float().mean(0).logit(1e-3)
    scale = float(encoder.words[::50].astype(np.float32).std())
    batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(examples)).split(BATCH)]
    optimiser = torch.optim.AdamW(layers.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=len(batches), pct_start=0.1)
    for rows in batches:
        chosen = [pieces[row] for row in rows]
        ids, places = np.unique(np.concatenate(chosen), return_inverse=True)
        features = layers["pieces"](torch.from_numpy(encoder.words[ids]).float() / scale).relu()
        starts = torch.tensor(np.cumsum([0, *map(len, chosen[:-1])]))
        kept = (torch.rand(len(places)) > DROPPED) / (1 - DROPPED)
        sums = functional.embedding_bag(torch.from_numpy(places), features, starts, mode="sum", per_sample_weights=kept)
        logits = layers["output"](layers["hidden"](torch.cat([sums.log1p(), lengths[rows]], 1)).relu())
        signals = functional.binary_cross_entropy_with_logits(
            logits[:, : len(SIGNALS)], wanted[rows, :-1].float(), reduction="none"
        )
        emphasis = torch.tensor([{"call": 10.0, "state": 2.0}.get(name, 1 + 2 * (name in GROUPS)) for name in SIGNALS])
        topics = functional.cross_entropy(logits[:, len(SIGNALS) :], wanted[rows, -1], reduction="none")
        optimiser.zero_grad()
        ((signals @ emphasis + 0.3 * topics) * weights[rows]).mean().backward()
        optimiser.step()
        schedule.step()
    stored = {name: value.numpy() for name, value in layers.state_dict().items()}
    stored["pieces.weight"] /= scale
    return {name: value.astype(np.float16) for name, value in stored.items()}
