"""The encoder's layers and heads in PyTorch, their targets and their loss."""

import random
from functools import cache

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from crisisbrief.claims import labels
from crisisbrief.claims.labels import POST, TOKEN
from crisisbrief.models.encoder import Tokens
from crisisbrief.models.encoder_graph import STEP
from training.reader.examples import Example

IGNORED = -100
STEPS = 15  # either side of the base's weight: five bits, which the int8 graph's own rounding hides
SPAN_WEIGHT = 1.6
DROPOUT = 0.1
POST_WEIGHTS = {"grade": 0.5, "topic": 0.3, "hazard": 0.2, "need": 0.3}
FLAG_WEIGHTS = torch.tensor(
    [{"me": 0.3, **dict.fromkeys(labels.OF_A_LINE, 0.7)}.get(flag, 1.5) for flag in labels.FLAGS]
)
MISSED = torch.tensor(
    [3.0 if flag in labels.GROUPS else 2.0 if flag == "call" else 1.0 for flag in labels.FLAGS]
)  # costly to miss


def _position(options: tuple[str, ...], words: tuple[str, ...], default: int) -> int:
    return next((options.index(word) for word in words if word in options), default)


def token_targets(example: Example, tokens: Tokens) -> np.ndarray:
    """A row for each token and the two marks: kind, stance, scope, and whether it begins its span."""
    targets = np.full((len(tokens.ids) + 2, 4), IGNORED)
    starts, ends = np.array(tokens.offsets).reshape(-1, 2).T
    targets[1:-1, 0] = 0
    lower = example.text.lower()
    for mark in example.marks:  # a name is marked once, however often the post has it
        name, at = lower[mark.start : mark.end], -1
        while mark.kind not in labels.COUNTS and len(name) > 3 and (at := lower.find(name, at + 1)) >= 0:
            targets[1:-1, 0][(starts < at + len(name)) & (ends > at)] = IGNORED
    for mark in example.marks:
        rows = 1 + np.flatnonzero((starts < mark.end) & (ends > mark.start))
        targets[rows, 0], targets[rows, 3] = labels.KINDS.index(mark.kind), np.arange(len(rows)) == 0
        if mark.kind not in labels.ROLES:
            targets[rows, 1] = _position(labels.STANCES, mark.modifiers, 0)
            targets[rows, 2] = _position(labels.SCOPES, mark.modifiers, 0)
    return targets


def post_targets(example: Example) -> list[int]:
    """Grade, topic, hazard and need, and then each flag."""
    header = example.header
    needs = tuple(word.removeprefix("call=") for word in header if word.startswith("call="))
    flags = {flag: int(flag in header) for flag in labels.FLAGS} | {"call": int(bool(needs))}
    if not example.has(labels.COUNTS + labels.STATES):
        flags["me"] = IGNORED
    if "judged" not in header:
        flags |= dict.fromkeys(labels.OF_A_LINE, IGNORED) | ({"major": 0} if header[0] < "2" else {})
    choices = (labels.TOPICS, header), (labels.HAZARDS, header), (labels.NEEDS, needs)
    return [int(header[0]), *(_position(*choice, IGNORED) for choice in choices), *flags.values()]


@cache
def _kept(dtype: torch.dtype) -> torch.Tensor:
    """Dropout's factors, drawn once, so that no batch has to draw its own."""
    return ((torch.rand(2**22, generator=torch.Generator().manual_seed(0)) >= DROPOUT) / (1 - DROPOUT)).to(dtype)


class Network(nn.Module):
    def __init__(self, config: dict, base: dict[str, np.ndarray]) -> None:
        super().__init__()
        self.config, self.base, width = config, base, config["hidden_size"]
        self.layers = [f"encoder.layer.{depth}" for depth in range(config["num_hidden_layers"])]
        start = {
            name: torch.tensor(value)
            for name, value in base.items()
            if name.startswith(("encoder.layer.", "embeddings.LayerNorm."))
        }
        generator = torch.Generator().manual_seed(0)
        for head, shape in (("token", (TOKEN["begins"].stop, width)), ("post", (POST["flags"].stop, 2 * width))):
            start |= {f"{head}.weight": 0.01 * torch.randn(shape, generator=generator)}
            start |= {f"{head}.bias": torch.zeros(shape[0])}
        start["token.bias"][0], start["post.bias"][POST["flags"]] = 5, -3.5
        start |= {"vector.weight": torch.eye(width), "vector.bias": torch.zeros(width)}
        self.weights = {name: nn.Parameter(value) for name, value in start.items()}
        self.registered = nn.ParameterList(self.weights.values())

    def _dense(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return functional.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def _norm(self, x: torch.Tensor, name: str) -> torch.Tensor:
        scale, shift = self.weights[f"{name}.LayerNorm.weight"], self.weights[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(x, scale.shape, scale, shift, self.config["layer_norm_eps"])

    def _dropped(self, x: torch.Tensor) -> torch.Tensor:
        if not self.training:
            return x
        start = random.randrange(len(_kept(x.dtype)) - x.numel())
        return x * _kept(x.dtype)[start : start + x.numel()].view(x.shape)

    def _added(self, x: torch.Tensor, inner: torch.Tensor, name: str) -> torch.Tensor:
        return self._norm(x + self._dropped(self._dense(inner, f"{name}.dense")), name)

    def _attended(self, x: torch.Tensor, padding: torch.Tensor, layer: str) -> torch.Tensor:
        """Written out, because the gradient of PyTorch's fused attention is six times as slow in bfloat16."""
        parts = (self._dense(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
        heads = self.config["num_attention_heads"]
        query, key, value = (part.unflatten(2, (heads, -1)).transpose(1, 2).contiguous() for part in parts)
        scores = padding.add(query @ key.mT, alpha=query.shape[-1] ** -0.5)
        return (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)

    def forward(self, x: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """Vectors, token logits and post logits, from padded embeddings."""
        x, padding = self._dropped(self._norm(x, "embeddings")), (-1e4 * ~mask[:, None, None]).to(x.dtype)
        for layer in self.layers:
            x = self._added(x, self._attended(x, padding, layer), f"{layer}.attention.output")
            x = self._added(x, functional.gelu(self._dense(x, f"{layer}.intermediate.dense")), f"{layer}.output")
        mean = (x * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        peak = x.masked_fill(~mask[..., None], -1e4).amax(1)
        inputs = {"vector": mean, "token": x, "post": torch.cat([mean, peak], 1)}
        return tuple(self._dense(states, head).float() for head, states in inputs.items())

    def resume(self, weights: dict[str, np.ndarray], share: float = 1) -> None:
        """Move this `share` of the way to those weights."""
        with torch.no_grad():
            for name, weight in self.weights.items():
                weight.lerp_(torch.from_numpy(weights[name]), share)

    def stored(self) -> dict[str, np.ndarray]:
        """The weights in the form that `encoder_graph.tuned` reads."""
        arrays = {}
        for name, weight in self.weights.items():
            value = weight.detach().numpy()
            if value.ndim == 2 and name in self.base:
                change = value - self.base[name]
                step = np.abs(change).max(axis=1, keepdims=True).clip(1e-8) / STEPS
                arrays |= {name: np.round(change / step).astype(np.int8), name + STEP: step}
            else:
                arrays[name] = value.astype(np.float16)
        return arrays


def _choice(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    return functional.cross_entropy(logits.movedim(-1, 1), targets, reduction="none")


def _yes_or_no(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    losses = functional.binary_cross_entropy_with_logits(logits, targets.clip(0).float(), reduction="none")
    return losses * (targets != IGNORED)


def loss(tokens: torch.Tensor, post: torch.Tensor, of_tokens: torch.Tensor, of_post: torch.Tensor) -> torch.Tensor:
    """Each example's loss. A span's first token weighs more than its others, so short spans count as much as long."""
    kind, stance, scope, begins = of_tokens.unbind(-1)
    is_role = kind > len(labels.COUNTS) + len(labels.STATES)
    weight = torch.where(begins == 1, 1.0, 0.4) * torch.where(is_role, 0.6, 1.0)
    spans = _choice(tokens[..., TOKEN["kind"]], kind) * torch.where(kind > 0, weight, 0.5)
    details = _choice(tokens[..., TOKEN["stance"]], stance) + 0.6 * _choice(tokens[..., TOKEN["scope"]], scope)
    spans = spans + weight * (details + 0.4 * _yes_or_no(tokens[..., TOKEN["begins"].start], begins))
    whole = sum(
        share * _choice(post[:, POST[name]], of_post[:, at]) for at, (name, share) in enumerate(POST_WEIGHTS.items())
    )
    held = of_post[:, len(POST_WEIGHTS) :]
    flags = _yes_or_no(post[:, POST["flags"]], held) * FLAG_WEIGHTS * torch.where(held == 1, MISSED, 1.0)
    return SPAN_WEIGHT * spans.sum(1) + whole + flags.sum(1)
