"""From tokens' logits to spans and claims."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted_reader import ScriptedReader, marked

from crisisbrief.claims.labels import KINDS, POST, TOKEN
from crisisbrief.claims.reader import WIDTH, decode
from crisisbrief.models.encoder import Encoded


def read(pieces, kinds, begins=()):
    """`pieces` has a bar between tokens, and `kinds` gives each one's kind, or its kinds' chances, by its number."""
    lengths = np.array([len(piece) for piece in pieces.split("|")])
    tokens = np.zeros((len(lengths), TOKEN["begins"].stop), dtype=np.float32)
    for at, row in enumerate(tokens):
        chances = {kinds.get(at, ""): 1} if isinstance(kinds.get(at, ""), str) else kinds[at]
        row[TOKEN["kind"]] = np.log([chances.get(kind, 1e-9) for kind in KINDS])
        row[[TOKEN["stance"].start, TOKEN["scope"].start, TOKEN["begins"].start]] = 20, 20, at in begins
    offsets = list(zip((lengths.cumsum() - lengths).tolist(), lengths.cumsum().tolist(), strict=True))
    return decode(pieces.replace("|", ""), Encoded(offsets, np.ones(WIDTH), tokens, np.zeros(POST["flags"].stop)))


ROAD, ORDER = "road.closed", "evac.order"


@pytest.mark.parametrize(
    ("pieces", "kinds", "begins", "spans"),
    [
        ("Mill| Road| shut", {0: ROAD, 1: ROAD}, [0], [(ROAD, "Mill Road")]),
        ("leave| Pen|rose| now", {1: ORDER}, [], [(ORDER, "Penrose")]),
        ("Pen|rose", {0: ORDER, 1: ORDER}, [0, 1], [(ORDER, "Penrose")]),
        ("3|,|200| dead", {0: "dead"}, [], [("dead", "3,200")]),
        ("3|,|200| dead", {0: "dead", 2: "dead"}, [0], [("dead", "3,200")]),
        ("Orley| Tamsin", {0: ORDER, 1: ORDER}, [0, 1], [(ORDER, "Orley"), (ORDER, "Tamsin")]),
        ("Orley|,| Tamsin", {0: ORDER, 2: ORDER}, [], [(ORDER, "Orley"), (ORDER, "Tamsin")]),
        ("Orley| 12", {0: ORDER, 1: "dead"}, [], [(ORDER, "Orley"), ("dead", "12")]),
        ("leave| #|Orley|!", {1: ORDER, 2: ORDER, 3: ORDER}, [], [(ORDER, "Orley")]),
        ("死者|三|千|人", {1: "dead", 2: "dead"}, [1], [("dead", "三千")]),
        ("राम|पुर| खाली", {0: ORDER, 1: ORDER}, [0], [(ORDER, "रामपुर")]),
        ("see| ...", {1: ORDER}, [], []),
        ("12| dead", {0: {"": 0.7, "dead": 0.3}}, [], []),
    ],
)
def test_spans_are_whole_words(pieces, kinds, begins, spans):
    assert [(claim.kind, claim.span) for claim in read(pieces, kinds, begins).claims] == spans


def test_doubt_between_two_states_of_one_subject_lowers_its_confidence_and_does_not_split_it():
    [claim] = read("Mill| Road", {0: {ROAD: 0.9, "road.open": 0.1}, 1: {ROAD: 0.4, "road.open": 0.6}}).claims
    assert (claim.kind, claim.span, claim.confidence) == (ROAD, "Mill Road", pytest.approx(0.65))


@given(st.data(), st.text("ab 12,.#é三-", min_size=1, max_size=30))
def test_any_logits_give_spans_that_point_into_the_text(data, text):
    pieces = re.findall(r".{1,3}", text)
    kinds = data.draw(st.dictionaries(st.integers(0, len(pieces) - 1), st.sampled_from(["dead", ORDER, "at"])))
    reading = read("|".join(pieces), kinds)
    assert all(claim.span and text.startswith(claim.span, claim.start) for claim in reading.claims)
    assert all(role.text == text[role.start : role.end] != "" for role in reading.roles)


def test_a_claim_takes_its_stance_scope_and_the_place_of_its_own_clause():
    line = (
        "3 | {by Police}: {dead 41} died in {at Varesh}, {dead/feared/part six} in {at Orley}; {missing/zero none} lost"
    )
    [reading] = ScriptedReader()([marked(line)])
    assert [(each.quantity.value, each.stance, each.scope, each.speaker) for each in reading.claims] == [
        (41, "asserted", "whole", "Police"),
        (6, "feared", "part", "Police"),
        (0, "asserted", "zero", "Police"),
    ]
    assert [each.place for each in reading.claims[:2]] == ["Varesh", "Orley"]


def test_each_text_is_read_once():
    seen = []

    class Counting(ScriptedReader):
        def read(self, texts):
            seen.extend(texts)
            return super().read(texts)

    reader = Counting()
    first, second = reader(["mud", "rain", "mud"]), reader(["rain", "wind"])
    assert (seen, first[0], first[1]) == (["mud", "rain", "wind"], first[2], second[0])


@pytest.mark.parametrize(("joint", "place"), [(",", "Orley"), (".", "")])
def test_a_count_takes_a_place_only_from_its_own_sentence(joint, place):
    [claim] = read(f"Found in| Orley|{joint}| Three| missing", {1: "at", 3: "missing"}).claims
    assert claim.place == place
