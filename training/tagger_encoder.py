"""Tune the encoder to tell a call for help from what only looks like one. `tagger.py` runs it.

Low-rank adaptation (Hu et al. 2021): the checkpoint stays as it is, and each linear layer gains two thin matrices.
"""

import random
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
import torch
from transformers import AutoModel, AutoTokenizer

from crisisbrief.models.embedder import MINILM, WIDTH
from crisisbrief.tagging.calls import TOKENS, as_read
from crisisbrief.text import quote

LAYERS = 4  # of the checkpoint's six
RANK = 8
EPOCHS, BATCH, RATE = 4, 32, 2e-3
# Real posts are cluttered and seldom calls. Unless fictional ones are cluttered too, the clutter is what gets learnt.
CLUTTERED = 0.25  # the chance of each kind of clutter
AMID_NEWS, ASIDE = 0.45, 90  # the chance of a line from an ordinary post beside it, and its characters
SHARING = (
    "RT",
    "Please RT",
    "PLS RT!!",
    "pls share",
    "Please spread",
    "via",
    "(cont)",
    "…",
    "Thanks!",
    "FYI",
    "UPDATE:",
)
SLIPS = 0.01  # the share of labels taken to be wrong, which bounds its confidence
TERM = re.compile(r"#?\w+")


class Reader(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(MINILM)
        self.bert = AutoModel.from_pretrained(MINILM).requires_grad_(False)
        del self.bert.encoder.layer[LAYERS:]
        self.head = torch.nn.Linear(WIDTH, 1)
        self.pairs = torch.nn.ModuleList()
        self.adapted = []
        for name, layer in self.bert.encoder.named_modules(prefix="encoder"):
            if isinstance(layer, torch.nn.Linear):
                down = torch.nn.Linear(layer.in_features, RANK, bias=False)
                up = torch.nn.Linear(RANK, layer.out_features, bias=False)
                torch.nn.init.zeros_(up.weight)
                pair = torch.nn.Sequential(down, up)
                layer.register_forward_hook(lambda _, inputs, output, pair=pair: output + pair(inputs[0]))
                self.pairs.append(pair)
                self.adapted.append(f"{name}.weight")

    def forward(self, texts: Sequence[str]) -> torch.Tensor:
        batch = self.tokenizer(list(texts), padding=True, truncation=True, max_length=TOKENS, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            tokens = self.bert(**batch).last_hidden_state
        mask = batch["attention_mask"].unsqueeze(-1)
        return self.head((tokens.float() * mask).sum(1) / mask.sum(1))[:, 0]

    def save(self, path: Path) -> None:
        """In the layout that `models.bert.Bert` takes as an adapter, with the head beside it."""
        parts = {"head": torch.cat([self.head.weight[0], self.head.bias])}
        for name, (down, up) in zip(self.adapted, self.pairs, strict=True):
            parts |= {f"{name}.down": down.weight, f"{name}.up": up.weight}
        np.savez_compressed(path, layers=LAYERS, **{name: part.detach().half().numpy() for name, part in parts.items()})


def _own_terms(calls: pl.DataFrame) -> list[str]:
    """Hashtags and names that mostly one event uses."""
    term, lower = pl.col("term"), pl.col("term").str.to_lowercase()
    terms = calls.filter(pl.col("origin") != "written").select(
        "event", term=pl.col("text").str.extract_all(TERM.pattern)
    )
    is_own = (pl.len() >= 3) & (pl.col("event").unique_counts().max() >= 0.8 * pl.len())
    is_name = (term.str.starts_with("#") | (term != lower)).mean() > 0.6
    found = terms.explode("term").drop_nulls().group_by(lower.alias("own")).agg(kept=is_own & is_name)
    return sorted(found.filter("kept")["own"])


class Disguise:
    """Changes what is beside the point in a text, so that the encoder cannot learn to go by it."""

    def __init__(self, calls: pl.DataFrame, others: pl.DataFrame, draw: random.Random) -> None:
        self.draw, own = draw, _own_terms(pl.concat([calls, others]))
        self.own = set(own)
        self.tags, self.names = ([term for term in own if term.startswith("#") == is_tag] for is_tag in (True, False))
        self.asides = [quote(text, ASIDE) for text in others["text"]]

    def __call__(self, text: str, origin: str, holds: int) -> str:
        draw, pick = self.draw, self.draw.choice
        clutter = []
        if origin == "written":
            phone = pick(["0{}{}{}", "{}-{}-{}", "+{} {} {}"]).format(*draw.sample(range(100, 2000), 3))
            kinds = (pick(self.tags), pick(self.tags), pick(self.names), pick(SHARING), phone)
            clutter = [kind for kind in kinds if draw.random() < CLUTTERED]
        if (origin == "written" or holds) and draw.random() < AMID_NEWS:
            clutter.append(pick(self.asides))
        for part in clutter:
            text = f"{text} {part}" if draw.random() < 2 / 3 else f"{part} {text}"
        return TERM.sub(self._swap, text)

    def _swap(self, term: re.Match[str]) -> str:
        """Another event's name or hashtag in place of this one's."""
        word, pick = term[0].lower(), self.draw.choice
        if word.startswith("#rescue"):
            return pick(["#rescue", "#sos", f"{pick(self.tags)}rescue", f"#rescue{pick(self.names)}"])
        return pick(self.tags if word[0] == "#" else self.names) if word in self.own else term[0]


def tune(calls: pl.DataFrame, others: pl.DataFrame, drawn: int) -> Reader:
    """Each epoch reads all of `calls`, and `drawn` fresh rows of the `others`."""
    torch.manual_seed(0)
    draw, reader = random.Random(0), Reader()
    disguise = Disguise(calls, others, draw)
    batches = []
    for epoch in range(EPOCHS):
        rows = pl.concat([calls, others.sample(drawn, seed=epoch)]).sample(fraction=1, shuffle=True, seed=epoch)
        texts = pl.Series([disguise(*row) for row in rows.select("text", "origin", "holds").iter_rows()])
        rows = rows.with_columns(text=as_read(pl.lit(texts)))
        alike = list(rows.sort(pl.col("text").str.len_chars() // 12, maintain_order=True).iter_slices(BATCH))
        batches += draw.sample(alike, len(alike))  # a batch of one length needs little padding
    optimiser = torch.optim.AdamW([part for part in reader.parameters() if part.requires_grad], RATE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, len(batches), pct_start=0.1, cycle_momentum=False)
    for batch in batches:
        truth = batch["holds"].cast(pl.Float32).to_torch()
        loss = torch.nn.BCEWithLogitsLoss(weight=1 + truth)  # calls are the fewer, and count double
        loss(reader(batch["text"]), truth.clamp(SLIPS, 1 - SLIPS)).backward()
        torch.nn.utils.clip_grad_norm_(reader.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    return reader


@torch.no_grad()
def read(reader: Reader, texts: pl.Series) -> np.ndarray:
    texts = pl.select(as_read(pl.lit(texts))).to_series()
    order = texts.str.len_chars().arg_sort()
    odds = np.zeros(len(texts))
    odds[order] = torch.cat([reader(batch["text"]) for batch in texts[order].to_frame("text").iter_slices(BATCH)])
    return odds
