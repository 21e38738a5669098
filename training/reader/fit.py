"""Fine-tune the encoder's layers."""

import copy
import random
import re
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from crisisbrief.models.bert import CORES
from crisisbrief.models.encoder import WINDOW, Encoder, Tokens
from training.reader.examples import Example
from training.reader.network import IGNORED, Network, loss, post_targets, token_targets
from training.reader.variants import Variants, share

BATCH = 1536  # tokens
HEAD_RATE = 5  # times the top layer's learning rate
LOWER_RATE = 0.9  # of the rate of the layer above
WARM_UP = 0.03  # of the steps
# One batch in this many also keeps its vectors near the base checkpoint's, with this weight.
TAUGHT_EVERY, VECTOR_WEIGHT = 8, 12.0
# Four times as fast where the processor has instructions for it, and far slower elsewhere.
PRECISION = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32

Batch = list[tuple[Example, Tokens]]


def batches(examples: list[Example], encoder: Encoder, epochs: float, rng: random.Random) -> Iterator[Batch]:
    """Texts of like length together. An example's showings are spread evenly over the run."""
    variants, drawn = Variants(examples), []
    for example in examples:
        times = int(share(example) * epochs + rng.random())
        drawn += [((turn + rng.random()) / times, variants.draw(example, rng)) for turn in range(times)]
    ordered = [example for _, example in sorted(drawn, key=lambda pair: pair[0])]
    for start in range(0, len(ordered), 3000):
        block = ordered[start : start + 3000]
        pairs = zip(block, encoder.tokenize([example.text for example in block]), strict=True)
        made: list[Batch] = [[]]
        for pair in sorted((pair for pair in pairs if len(pair[1].ids) <= WINDOW), key=lambda pair: len(pair[1].ids)):
            if (len(made[-1]) + 1) * (len(pair[1].ids) + 2) > BATCH:
                made.append([])
            made[-1].append(pair)
        yield from rng.sample(made, len(made))


def _rate(name: str, layers: int) -> float:
    if name.startswith(("token", "post")):
        return HEAD_RATE
    depth = re.search(r"\d+", name)
    return LOWER_RATE ** (layers - 1 - int(depth[0]) if depth else layers * name.startswith("embeddings"))


def _losses(network: Network, teacher: Network | None, encoder: Encoder, batch: Batch) -> torch.Tensor:
    states = [torch.from_numpy(encoder.embeddings(tokens.ids)) for _, tokens in batch]
    mask = pad_sequence([torch.ones(len(each), dtype=torch.bool) for each in states], batch_first=True)
    padded = pad_sequence(states, batch_first=True).to(PRECISION)
    of_tokens = pad_sequence([torch.from_numpy(token_targets(*pair)) for pair in batch], True, IGNORED)
    vectors, tokens, post = network(padded, mask)
    losses = loss(tokens, post, of_tokens, torch.tensor([post_targets(example) for example, _ in batch]))
    if teacher:
        return losses + VECTOR_WEIGHT * (1 - functional.cosine_similarity(vectors, teacher(padded, mask)[0]))
    return losses


def fit(network: Network, teacher: Network, encoder: Encoder, plan: list[Batch], rate: float) -> None:
    """Each core works on a batch of its own and waits for no other, so other jobs slow it only by their share."""
    torch.set_num_threads(1)
    teacher.eval().requires_grad_(False).to(PRECISION)
    layers = len(network.layers)
    groups = [{"params": [weight], "lr": rate * _rate(name, layers)} for name, weight in network.weights.items()]
    optimiser = torch.optim.AdamW(groups, rate, (0.9, 0.99), weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * len(plan)), 1, 1.3 * (1 - step / len(plan)))
    )
    for weight in network.parameters():
        weight.grad = torch.zeros_like(weight)
    lock, own, means, began = threading.Lock(), threading.local(), [], time.monotonic()

    def step(number: int, batch: Batch) -> None:
        if not hasattr(own, "network"):
            own.network = copy.deepcopy(network, {id(network.base): network.base}).to(PRECISION)
        losses = _losses(own.network, None if number % TAUGHT_EVERY else teacher, encoder, batch)
        means.append(losses.mean().item())
        gradients = torch.autograd.grad(losses.sum() / 50, list(own.network.parameters()), materialize_grads=True)
        with lock, torch.no_grad():
            for weight, gradient in zip(network.parameters(), gradients, strict=True):
                weight.grad.copy_(gradient)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 10.0, foreach=True)
            optimiser.step()
            schedule.step()
            for copied, weight in zip(own.network.parameters(), network.parameters(), strict=True):
                copied.copy_(weight)
        if number % 100 == 0:
            print(f"step {number} of {len(plan)}: loss {np.mean(means[-100:]):.3f}, {time.monotonic() - began:.0f} s")

    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(step, range(len(plan)), plan))
