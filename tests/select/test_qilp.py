import random
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest

from crisisbrief.records import Candidate
from crisisbrief.select import coverage
from crisisbrief.select.qilp import Qilp, bigrams, query_goals

WORDS = "fire road camp shut open ash wind gas dam school creek flood smoke crew home help".split()  # their own stems


def pool(seed, size, queries="abcd"):
    draw = random.Random(seed)
    scores = [{q: draw.uniform(0.01, 1) for q in draw.sample(queries, draw.randint(1, 3))} for _ in range(size)]
    return [
        Candidate(
            text=" ".join(draw.choices(WORDS[: 4 + size // 8], k=7)),
            sources=(f"p{i}",),
            score=sum(r.values()),
            relevance=r,
        )
        for i, r in enumerate(scores)
    ]


def objective(qilp, candidates):
    """Equations 1 and 6 as the paper writes them."""

    def pairs(candidate):
        own = pairwise(candidate.text.split())
        return {pair for pair in own if sum(" ".join(pair) in other.text for other in candidates) >= 3}

    def shares(chosen):
        total = sum(c.score for c in chosen)
        return {query: sum(c.relevance.get(query, 0) for c in chosen) / total for query in "abcd"}

    frequency = Counter(pair for c in candidates for _ in c.relevance for pair in pairs(c))
    top, target = max(c.score for c in candidates), shares(candidates)
    unit = min(3, max(0.25, (len(candidates) / 330) ** 2)) * sum(c.score for c in candidates) / top / frequency.total()
    ranked = sorted(target, key=target.get, reverse=True)
    salient = [q for k, q in enumerate(ranked, 1) if k == 1 or sum(map(target.get, ranked[:k])) <= qilp.theta]

    def value(chosen):
        covered = sum(frequency[pair] for pair in set().union(*map(pairs, chosen)))
        missed = sum(shares(chosen)[query] < target[query] for query in salient)
        saliency = sum(c.score for c in chosen) / top
        return qilp.alpha * unit * covered + qilp.beta * saliency - qilp.gamma * qilp.rho * missed

    return value


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("qilp", [Qilp(), Qilp(gamma=0), Qilp(beta=0), Qilp(alpha=0), Qilp(rho=0.05, theta=0.9)])
def test_it_finds_what_brute_force_finds(qilp, seed):
    candidates, count = pool(seed, 11), 1 + seed % 4
    value = objective(qilp, candidates)
    assert value(qilp(candidates, count)) == pytest.approx(max(map(value, combinations(candidates, count))))


@pytest.mark.parametrize("seed", range(3))
def test_narrowing_a_large_pool_loses_little(seed, monkeypatch):
    candidates = pool(seed, 90)
    value, narrowed = objective(Qilp(), candidates), Qilp()(candidates, 5)
    monkeypatch.setattr(coverage, "CORE", 90)
    monkeypatch.setattr(coverage, "SEARCH", {})
    assert len(narrowed) == 5
    assert value(narrowed) >= 0.99 * value(Qilp()(candidates, 5))


def test_rare_bigrams_count_only_among_many_texts():
    texts = ["Roads closed here", "Road closed here", "One road closing"]
    assert bigrams(texts) == [{("road", "close")}] * 3
    assert bigrams(texts + ["rain"] * 400)[2] == {("on", "road"), ("road", "close")}


def test_query_coverage_brings_in_the_second_topic():
    def candidate(text, query, score):
        return Candidate(text=text, sources=(text,), score=score, relevance={query: score})

    fire = [candidate(f"fire {word}", "fire", 1.0) for word in ("grows", "jumps", "slows")]
    roads = [candidate(f"road {word}", "roads", 0.8) for word in ("shut", "open", "icy")]
    rest = [candidate(f"rain {number}", "rain", 0.1) for number in range(20)]
    assert Qilp(gamma=0)([*fire, *roads, *rest], 2)[1] in fire
    assert Qilp(theta=0.8)([*fire, *roads, *rest], 2)[1] in roads


@pytest.mark.parametrize(("theta", "salient"), [(0.0, 1), (0.7, 1), (0.8, 2), (1.0, 3)])
def test_salient_queries_sum_to_at_most_theta(theta, salient):
    assert len(query_goals(np.diag([0.2, 0.5, 0.3]), theta, 5)) == salient


def test_a_text_that_answers_nothing_does_not_meet_the_goals():
    idle = Candidate(text="lovely day", sources=("idle",))
    candidates = [*pool(0, 10), idle]
    assert Qilp(theta=1)(candidates, 1) != [idle]


def test_entities_as_concepts(spacy_model):
    texts = ["Crews reached Denver.", "The fire is still burning near Denver.", "Flights to Boston have stopped."]
    candidates = [Candidate(text=text, sources=(text,), score=3 - rank) for rank, text in enumerate(texts)]
    chosen = Qilp(alpha=12, concepts="entities", spacy_model=spacy_model)(candidates, 2)
    assert chosen == [candidates[0], candidates[2]]
