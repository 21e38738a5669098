"""Fine-tune the encoder's upper layers."""

import copy
import random
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from crisisbrief.claims.labels import COUNTS, GROUPS, STATES
from crisisbrief.models.bert import CORES
from crisisbrief.models.encoder import WINDOW, Encoder, Tokens
from training.reader.examples import Example, Variants, is_clause, joined
from training.reader.network import IGNORED, Network, loss, post_targets, token_targets

BATCH = 640  # tokens
HEAD_RATE = 8  # times the layers' learning rate
WARM_UP = 0.04  # of the steps
# One batch in this many also keeps its vectors near the base checkpoint's, with this weight.
TAUGHT_EVERY, VECTOR_WEIGHT = 6, 12.0
JOINED = 0.1  # posts made of two short examples, for each example shown
JOINTS = (". ", ". ", "; ", ", ", ", and ", " and ", ", but ", " while ", " - ")

Batch = list[tuple[Example, Tokens]]


def share(example: Example) -> float:
    """How often an epoch shows an example: most real posts are chatter, and one is much like the next."""
    is_real = example.origin.endswith(".jsonl")
    if example.has(STATES) or example.is_call or set(example.header) & set(GROUPS) - {"children"}:
        return 2.0 if is_real else 1.4
    if example.has(COUNTS) or not is_real or set(example.header) & {*GROUPS, "safe", "died"}:
        return 1.0
    return 0.7 if example.header[0] >= "2" else 0.5


def batches(examples: list[Example], encoder: Encoder, epochs: float, rng: random.Random) -> Iterator[Batch]:
    """Texts of like length together. After its first showing, an example mostly comes with other names and numbers."""
    vary, drawn = Variants(examples, rng), []
    for example in examples:
        times = int(share(example) * epochs + rng.random())
        for turn in range(times):
            varied = vary(example) if turn and rng.random() < 0.7 else example
            drawn.append(((turn + rng.random()) / times, varied))
    clauses = [example for example in examples if is_clause(example)]
    states = [example for example in clauses if example.has(STATES)]
    for _ in range(int(JOINED * len(drawn)) if states else 0):
        pair = [vary(rng.choice(states)), vary(rng.choice(rng.choice((states, clauses))))]
        drawn.append((rng.random(), joined(*rng.sample(pair, 2), rng.choice(JOINTS))))
    ordered = [example for _, example in sorted(drawn, key=lambda pair: pair[0])]
    for start in range(0, len(ordered), 1500):
        block = ordered[start : start + 1500]
        pairs = zip(block, encoder.tokenize([example.text for example in block]), strict=True)
        made: list[Batch] = [[]]
        for pair in sorted((pair for pair in pairs if len(pair[1].ids) <= WINDOW), key=lambda pair: len(pair[1].ids)):
            if (len(made[-1]) + 1) * (len(pair[1].ids) + 2) > BATCH:
                made.append([])
            made[-1].append(pair)
        yield from rng.sample(made, len(made))


def fit(network: Network, teacher: Network, encoder: Encoder, plan: list[Batch], rate: float) -> None:
    """Each core works on a batch of its own and waits for no other, so other jobs slow it only by their share."""
    torch.set_num_threads(1)
    heads = [weight for name, weight in network.weights.items() if name.startswith(("token", "post"))]
    layers = [weight for name, weight in network.weights.items() if not name.startswith(("token", "post"))]
    optimiser = torch.optim.AdamW(
        [{"params": layers}, {"params": heads, "lr": HEAD_RATE * rate}], rate, (0.9, 0.99), weight_decay=0, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * len(plan)), 1, 1.5 * (1 - step / len(plan)))
    )
    lock, own, losses, began = threading.Lock(), threading.local(), [], time.monotonic()

    def step(number: int, batch: Batch) -> None:
        if not hasattr(own, "network"):
            own.network = copy.deepcopy(network, {id(network.base): network.base})
        states = [torch.from_numpy(encoder.lower(tokens.ids)[0]) for _, tokens in batch]
        mask = pad_sequence([torch.ones(len(each), dtype=torch.bool) for each in states], batch_first=True)
        padded = pad_sequence(states, batch_first=True)
        of_tokens = pad_sequence([torch.from_numpy(token_targets(*pair)) for pair in batch], True, IGNORED)
        vectors, tokens, post = own.network(padded, mask)
        total = loss(tokens, post, of_tokens, torch.tensor([post_targets(example) for example, _ in batch]))
        losses.append(total.mean().item())
        if number % TAUGHT_EVERY == 0:
            with torch.no_grad():
                wanted = teacher(padded, mask)[0]
            total = total + VECTOR_WEIGHT * (1 - functional.cosine_similarity(vectors, wanted))
        gradients = torch.autograd.grad(total.sum() / 20, list(own.network.parameters()), allow_unused=True)
        with lock, torch.no_grad():
            for weight, gradient in zip(network.parameters(), gradients, strict=True):
                weight.grad = gradient
            torch.nn.utils.clip_grad_norm_(network.parameters(), 15.0, foreach=True)
            optimiser.step()
            schedule.step()
            for copied, weight in zip(own.network.parameters(), network.parameters(), strict=True):
                copied.copy_(weight)
        if number % 100 == 0:
            print(f"step {number} of {len(plan)}: loss {np.mean(losses[-100:]):.3f}, {time.monotonic() - began:.0f} s")

    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(step, range(len(plan)), plan))
