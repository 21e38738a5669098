"""The sieve against a plain loop, and which passages it lets through."""

import re
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from crisisbrief.claims.labels import TOPICS
from crisisbrief.claims.sieve import LONGEST, SIGNALS, screen
from crisisbrief.claims.survivors import SMALL, survivors
from crisisbrief.files import TRAINED
from crisisbrief.models.encoder import encoder, model_ids
from crisisbrief.text import wording

TEXTS = [
    "Police say 4,100 have left Varesh",
    "help help help, we are trapped at 3 Wick Row",
    "Mi abuela está atrapada en la azotea",
    "地震造成三千五百人受伤",
    "ok",
    "rain and wind " * 60,
]


def plain_logits(text, weights):
    def dense(layer, x):
        return weights[f"{layer}.weight"].astype(float) @ x + weights[f"{layer}.bias"]

    words = re.sub(r"\d[\d ]*\b|\d+", "7 ", text).split(" ")[:LONGEST]
    total = 0
    for word in words:
        for piece in encoder().pieces.encode(word):
            total += np.maximum(dense("pieces", encoder().words[model_ids(np.array(piece))]), 0)
    return dense("output", np.maximum(dense("hidden", np.log1p([*total, len(words)])), 0))


def test_the_sieve_against_a_plain_loop():
    wordings = pl.select(wording(pl.lit(pl.Series(TEXTS)))).to_series()
    with np.load(TRAINED / "sieve.npz") as stored:
        logits = np.array([plain_logits(text, dict(stored)) for text in wordings])
    screened = screen(wordings)
    assert screened.select(SIGNALS).to_numpy() == pytest.approx(expit(logits[:, : len(SIGNALS)]), abs=1e-4)
    assert screened["topic"].to_list() == [TOPICS[at] for at in logits[:, len(SIGNALS) :].argmax(1)]


def test_no_wordings_give_no_rows():
    assert screen(pl.Series([], dtype=pl.String)).shape == (0, len(SIGNALS) + 1)


def passages(*rows):
    """In time order. A signal that a row leaves out has no chance."""
    start, base = datetime(2031, 5, 4, tzinfo=UTC), dict.fromkeys(SIGNALS, 0.0) | {"topic": "cause", "text": "chat"}
    return pl.DataFrame(
        base | {"family": at, "first": start + timedelta(seconds=at), "sources": [str(at)]} | row
        for at, row in enumerate(rows)
    )


def test_all_of_a_small_stream_is_read_and_no_chatter_of_a_larger_one():
    assert [len(survivors(passages(*[{}] * size))) for size in (SMALL, SMALL + 1)] == [SMALL, 0]


def test_every_likely_call_is_read_however_many_there_are():
    assert len(survivors(passages(*[{"call": 0.3}] * 6000))) == 6000


@pytest.mark.parametrize(
    ("signal", "usual", "new"),
    [("count", "the fire is 500 acres", "the fire is 1,850 acres"), ("state", "leave Penrose", "leave Tolliver")],
)
def test_a_new_claim_survives_a_flood_of_others(signal, usual, new):
    flood = [{signal: 0.99, "text": usual}] * 3000
    read = survivors(passages(*flood, {signal: 0.5, "text": new}, *flood))
    assert new in read["text"]
    assert len(read) < 1000


def test_a_rare_group_is_reached_beside_a_common_one():
    assert 6000 in survivors(passages(*[{"children": 0.9}] * 6000, {"homeless": 0.1}))["family"]
