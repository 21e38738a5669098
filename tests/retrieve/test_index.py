import math
import random
from collections import Counter

import bm25s
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer

from crisisbrief.retrieve.index import Feedback, Index
from crisisbrief.retrieve.terms import term_table, terms
from crisisbrief.retrieve.weighting import dfreeklim

WORDS = "fire road shelter closed open acres wind power bridge school river flood smoke crews homes rescue".split()


@pytest.fixture(scope="module")
def texts():
    draw = random.Random(1)
    return [" ".join(draw.choices(WORDS, k=draw.randint(1, 8))) for _ in range(300)]


def scores(hits):
    return dict(zip(hits.rows.tolist(), hits.scores.tolist(), strict=True))


def test_tokens_follow_terriers_rules():
    text = f"No roads open: I-15 closed; 2017 92028 sooooo {'ab' * 11} café"
    assert terms(text) == ["road", "open", "15", "close", "2017", "caf"]


def test_stems_agree_with_porters_own_program():
    reference = PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS)
    words = "flooded trekking possibly visibly assembly terribly humbly notably meteorology geology apologies os"
    assert terms(words) == [reference.stem(word) for word in words.split()]


@given(st.lists(st.text("abeilsy 1.é", max_size=20), max_size=8))
def test_the_table_holds_each_texts_terms(texts):
    table, vocabulary = term_table(pl.Series(texts, dtype=pl.String))
    expected = [(row, term) for row, text in enumerate(texts) for term in terms(text)]
    assert [(row, vocabulary[term]) for row, term in table.iter_rows()] == expected


@pytest.mark.parametrize("query", ["fire", "roads closed", "open shelters near the river"])
def test_bm25_agrees_with_bm25s(texts, query):
    library = bm25s.BM25(method="robertson", k1=1.2, b=0.75)
    library.index([terms(text) for text in texts], show_progress=False)
    theirs = library.get_scores(terms(query)) * 2.2 / math.log(2)  # it omits k1 + 1, and takes natural logarithms
    expected = {row: theirs[row] for row in np.flatnonzero(theirs)}
    assert scores(Index(texts).search(query, 300)) == pytest.approx(expected, rel=1e-5)


def test_a_term_in_most_texts_scores_below_zero_and_still_matches():
    hits = Index(["fire", "fire", "flood"]).search("fire", 5)
    assert scores(hits) == pytest.approx(dict.fromkeys([0, 1], math.log2(1.5 / 2.5)))


def test_dfreeklim_on_a_worked_case():
    index = Index(["fire fire road bridge", "fire", "shelter open school"])
    first = 2 * math.log2((3 / 5) / (2 / 4)) * math.log2((2 / 4) / (3 / 8))
    assert scores(index.search("fire", 5, dfreeklim)) == pytest.approx({0: first, 1: 0})


def test_bo1_on_a_worked_case():
    texts = ["shelter cots gym", "shelter cots", "cots delivered", "gym floor", *["road closed"] * 6]
    index = Index(texts)

    def bo1(count, frequency):
        return count * math.log2(1 + 10 / frequency) + math.log2(1 + frequency / 10)

    # "gym" is in one feedback text only. "shelter" gains 1, so its weight is 2 before scaling.
    weight = bo1(2, 3) / bo1(2, 2) / 2
    expected = Counter(scores(index.search("shelter", 10)))
    expected.update({row: s * 9 * weight / (8 + weight) for row, s in scores(index.search("cots", 10)).items()})
    assert scores(index.search("shelter", 10, feedback=Feedback())) == pytest.approx(dict(expected))
    assert set(expected) == {0, 1, 2}


def test_query_terms_compete_for_bo1s_places():
    index = Index(["shelter cots", "shelter cots", "cots delivered", *["road closed"] * 6])
    assert index.search("shelter", 10, feedback=Feedback(terms=1)).rows.tolist() == [0, 1]


def test_summed_scores_add_up_the_searches(texts):
    index, queries, expected = Index(texts), ["fire road", "fire fire wind", "fire road", "zebra"], Counter()
    for query in queries:
        expected.update(scores(index.search(query, 300)))
    assert scores(index.summed(queries, 300)) == pytest.approx(dict(expected))


def test_hits_are_the_best_with_ties_in_order(texts):
    index = Index(texts)
    every = scores(index.search("fire", 300))
    assert index.search("fire", 20).rows.tolist() == sorted(every, key=lambda row: (-every[row], row))[:20]


@pytest.mark.parametrize("texts", [[], [""], ["the of"], ["наводнение"], ["flood"]])
@pytest.mark.parametrize("query", ["fire", "", "the"])
def test_nothing_to_find(texts, query):
    assert not len(Index(texts).search(query, 5, feedback=Feedback()).rows)
