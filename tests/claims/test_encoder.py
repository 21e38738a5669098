"""The encoder's graph against PyTorch on the same weights, and the training command."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel

from crisisbrief.claims.labels import COUNTS, FLAGS, HAZARDS, KINDS, NEEDS, SCOPES, STANCES, TOKEN, TOPICS
from crisisbrief.errors import CrisisbriefError
from crisisbrief.files import TRAINED
from crisisbrief.models import encoder as module
from crisisbrief.models.encoder import END, START, WINDOW, base, encoder
from crisisbrief.models.encoder_graph import tuned
from training.reader import examples
from training.reader.network import Network

TEXTS = [
    "Police say 41 died in Varesh, and Route 8 stays shut #KiteFire",
    "Mi abuela está atrapada en la azotea de Calle Olmo 3, necesitamos ayuda",
    "地震造成三千五百人受伤",
    "lunch was good",
]


def cosines(ours, theirs):
    return torch.cosine_similarity(torch.as_tensor(ours), theirs, dim=-1)


@torch.no_grad()
def test_the_graph_and_the_training_network_agree_with_transformers():
    config, weights = base()
    with np.load(TRAINED / "reader.npz") as trained:
        weights = tuned(weights, trained)
    bert, network = BertModel(BertConfig(**config), add_pooling_layer=False).eval(), Network(config, weights).eval()
    bert.load_state_dict({name: torch.from_numpy(weights[name]) for name in bert.state_dict()})
    network.resume(weights)
    head = [torch.from_numpy(weights[f"token.{part}"]) for part in ("weight", "bias")]
    for tokens, ours in zip(encoder().tokenize(TEXTS), encoder()(TEXTS), strict=True):
        states = bert(torch.tensor([[START, *tokens.ids, END]])).last_hidden_state[0]
        padded = torch.nn.functional.pad(torch.from_numpy(encoder().embeddings(tokens.ids)), (0, 0, 0, 3))[None]
        vector, logits, post = (each[0] for each in network(padded, torch.arange(padded.shape[1])[None] < len(states)))
        logits = logits[: len(states)]
        assert torch.allclose(logits, torch.nn.functional.linear(states, *head), atol=0.05)
        assert cosines(ours.vector, vector) > 0.98
        assert cosines(ours.post, post) > 0.98
        assert cosines(ours.tokens, logits[1:-1]).min() > 0.95
        assert (ours.tokens[:, TOKEN["kind"]].argmax(1) == logits[1:-1, TOKEN["kind"]].argmax(1).numpy()).mean() > 0.8


def test_a_texts_output_does_not_depend_on_those_beside_it():
    [alone], beside = encoder()(TEXTS[:1]), encoder()(TEXTS[::-1])[-1]
    assert all(np.array_equal(one, other) for one, other in zip(alone, beside, strict=True))


def test_a_long_text_is_read_to_its_end_with_offsets_in_characters():
    text = "Año tras año, #LLUVIA 洪水. " * 40 + "The end"
    [found] = encoder()([text])
    assert len(found.tokens) == len(found.offsets) > 2 * WINDOW
    assert text[slice(*found.offsets[-1])].strip() == "end"


@pytest.mark.parametrize("filename", module.CHECKSUMS)
def test_another_checkpoint_is_refused(filename, tmp_path, monkeypatch):
    (tmp_path / filename).write_bytes(b"other weights")
    monkeypatch.setattr(module, "BASE", str(tmp_path))
    with pytest.raises(CrisisbriefError, match=f"wrong checksum for {filename}.*Delete it"):
        module.verified(filename)


def test_the_written_examples_use_only_the_guides_labels():
    header = {*"0123", *TOPICS, *HAZARDS, *FLAGS, "judged", *(f"call={need}" for need in NEEDS)}
    written = examples.written()
    assert {word for each in written for word in each.header} <= header
    assert {word for each in written for mark in each.marks for word in mark.modifiers} <= {*STANCES, *SCOPES}
    assert set(COUNTS) <= {mark.kind for each in written for mark in each.marks} <= set(KINDS)


def test_a_tiny_training_run_writes_weights_like_the_shipped_ones(tmp_path):
    command = [sys.executable, "-m", "training.reader", "--sample", "200", "--epochs", "1", "--out", tmp_path]
    subprocess.run(command, check=True, cwd=Path(__file__).parents[2])
    for name in ("reader.npz", "sieve.npz"):
        with np.load(tmp_path / name) as made, np.load(TRAINED / name) as shipped:
            assert {key: made[key].shape for key in made} == {key: shipped[key].shape for key in shipped}
            assert all(np.isfinite(made[key]).all() for key in made)
    with np.load(tmp_path / "reader.npz") as made:
        assert made["encoder.layer.0.output.dense.weight"].any()  # its steps from the base's weights
