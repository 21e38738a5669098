from itertools import combinations
from math import log2, log10

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer
from sklearn.feature_extraction.text import TfidfVectorizer

from crisisbrief.models.entities import load_spacy
from crisisbrief.records import Candidate
from crisisbrief.select.heuristics import Draw, most_salient, query_leaders
from crisisbrief.select.lexrank import LexRank, centrality
from crisisbrief.select.oracle import closest_to
from crisisbrief.select.pool import saliency, similarity
from crisisbrief.select.qilp import Qilp
from crisisbrief.select.scc import Scc, concepts_of, weigh
from crisisbrief.select.submod import Submod


def candidate(text, **relevance):
    return Candidate(text=text, sources=(text,), score=sum(relevance.values()), relevance=relevance)


POOL = [
    candidate("The Heron fire has burned 900 acres near the ridge", fire=0.9, wind=0.1),
    candidate("The Heron fire has burned 900 acres near the old ridge", fire=0.8),
    candidate("Mill Road is closed at the bridge", roads=0.7),
    candidate("A shelter is open at the Mill school", shelters=0.4, roads=0.1),
    candidate("Strong wind is pushing the fire east", wind=0.3, fire=0.1),
    candidate("Pets are welcome at the fairground shelter", shelters=0.2),
]
POOLS = st.lists(
    st.tuples(
        st.lists(st.sampled_from(["fire", "road", "shut", "9", "…"]), max_size=5),
        st.dictionaries(st.sampled_from("abc"), st.floats(0, 1), min_size=1),
    ),
    max_size=50,
)


def places(chosen):
    return [[c.text for c in POOL].index(pick.text) for pick in chosen]


@pytest.mark.parametrize("select", [Qilp(), Draw(), most_salient, query_leaders, LexRank(redundancy=1), Submod()])
@settings(max_examples=25)
@given(POOLS, st.integers(1, 6))
def test_the_budget_is_filled_with_distinct_candidates_the_same_each_time(select, rows, count):
    candidates = [
        Candidate(text=" ".join(words), sources=(f"p{i}",), score=sum(scores.values()), relevance=scores)
        for i, (words, scores) in enumerate(rows)
    ]
    chosen = select(candidates, count)
    assert len({pick.sources for pick in chosen}) == len(chosen) == min(count, len(candidates))
    assert {(pick.text, pick.sources) for pick in chosen} <= {(c.text, c.sources) for c in candidates}
    assert select(candidates, count) == chosen


def test_the_heuristics():
    assert places(most_salient(POOL[::-1], 3)) == [0, 1, 2]
    assert places(query_leaders(POOL, 6)) == [0, 2, 3, 4, 1, 5]
    assert Draw(seed=1)(POOL, 4) != Draw(seed=2)(POOL, 4)


def test_similarity_agrees_with_scikit_learn():
    vectors = TfidfVectorizer(token_pattern=r"\w+").fit_transform(c.text for c in POOL)
    assert similarity(POOL) == pytest.approx((vectors @ vectors.T).toarray())


def test_centrality_agrees_with_networkx():
    cosines, prior = similarity(POOL), saliency(POOL)
    expected = nx.pagerank(
        nx.from_numpy_array(cosines), personalization=dict(enumerate(prior)), tol=1e-10, max_iter=999
    )
    assert centrality(cosines / cosines.sum(axis=1)[:, None], prior, 0.85) == pytest.approx(list(expected.values()))


def test_lexrank_leaves_out_a_near_copy():
    assert sorted(places(LexRank()(POOL, 6))) == [0, 2, 3, 4, 5]


def test_each_of_submods_terms():
    def only(term):
        return Submod(**dict.fromkeys(["coverage", "salience", "dispersion", "clusters"], 0) | {term: 1})

    cosines = similarity(POOL)
    best_pair = max(combinations(range(6), 2), key=lambda pair: cosines[list(pair)].max(axis=0).sum())
    assert tuple(sorted(places(only("coverage")(POOL, 2)))) == best_pair
    assert places(only("salience")(POOL, 2)) == [0, 1]
    assert places(only("dispersion")(POOL, 2)) == [0, cosines[0].argmin()]
    assert places(only("clusters")(POOL, 2)) == [0, 3]


def test_the_oracle_agrees_with_a_search_by_rouge_score():
    reference = "Mill Road closed at the bridge. Shelters opened at the school as strong winds pushed the fire east."
    scorer = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)

    def rouge(chosen):
        return sum(score.fmeasure for score in scorer.score(reference, " ".join(c.text for c in chosen)).values())

    expected = []
    while rouge(longer := max(([*expected, c] for c in POOL if c not in expected), key=rouge)) > rouge(expected):
        expected = longer
    assert closest_to(reference, POOL, 6) == expected
    assert closest_to(reference, POOL, 2) == expected[:2]


def test_sccs_weights_on_a_worked_case():
    concepts = [{("road",), ("close",), ("road", "close")}] * 6 + [{("road",), ("close",)}] * 4
    weights = weigh([*concepts, *[{("road",)}] * 10, *[{("rare",)}] * 4, *[set()] * 76])
    road, close = (1 + log2(20)) * log10(5), (1 + log2(10)) * log10(10)
    expected = {("road",): 0.5 * road / close, ("close",): 0.5, ("rare",): 0}
    assert weights == pytest.approx(expected | {("road", "close"): 0.3 * 6 / 10 * 6 / 7 * 10 / 11})


def test_scc_covers_each_common_sub_event(spacy_model):
    assert ("road", "close") in concepts_of(load_spacy(spacy_model)("Police closed the road."))
    texts = ["Police closed the road."] * 10 + ["Flames destroyed a barn."] * 10 + ["How lovely."] * 10
    chosen = Scc(spacy_model)([candidate(text, q=1) for text in texts], 2)
    assert {pick.text for pick in chosen} == {texts[0], texts[10]}
