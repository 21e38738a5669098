from dataclasses import replace

import pytest

from crisisbrief import Candidate, CrisisbriefError, Extractor, Query, Stream
from crisisbrief.models.reranker import load_reranker
from crisisbrief.pipelines import extractor
from crisisbrief.pipelines.table import resolve

QUERIES = [
    Query("roads", "Which roads are closed?", "road closed"),
    Query("shelters", "Where are shelters open?", "shelter open"),
    Query("size", "How many acres have burned?", "acres"),
]
POSTS = [
    ("Twitter", "Mill Road is closed at the bridge because of the Heron fire."),
    ("Facebook", "Mill Road is closed at the bridge because of the Heron fire."),
    ("News", "An evacuation shelter is open at Heron High School for people fleeing the wildfire."),
    ("News", "The Heron fire has burned 900 acres, and a shelter opened on Pine Road."),
    ("Twitter", "my new album is called long road lol, buy it now and follow me"),
    *(("Reddit", f"Thinking of everyone in {town} tonight.") for town in ("Ashby", "Brill", "Corfe", "Dent", "Eyam")),
]


def task_of(rows):
    posts = [{"id": f"p{i}", "source_type": kind, "text": text} for i, (kind, text) in rows]
    return Stream().add(posts).analyse(title="Heron fire", hazard="wildfire", queries=QUERIES, facts=3).task(0)


@pytest.fixture
def task():
    return task_of(enumerate(POSTS))


def test_saliency_is_the_sum_of_the_rerankers_probabilities(task):
    found, questions = task.shared(Extractor()), {query.id: query.text for query in QUERIES}
    for candidate in found:
        chances = load_reranker("minilm")([(questions[query], candidate.text) for query in candidate.relevance])
        assert candidate.score == pytest.approx(chances.sum())
    assert [c.score for c in found] == sorted((c.score for c in found), reverse=True)
    assert {c.sources for c in found[:3]} == {("p0", "p1"), ("p2",), ("p3",)}
    assert [c.sources for c in found if c.doubtful] == [("p4",)]


@pytest.mark.parametrize("options", [{}, {"reranker": "none"}, {"retriever": "dfreeklim"}])
def test_each_query_keeps_its_best(task, options):
    found = task.shared(Extractor(rerank_depth=1, **options))
    leaders = {query: c.sources[0] for c in found for query in c.relevance}
    assert leaders == {"roads": "p0", "shelters": "p2", "size": "p3"}
    assert all(0 < score <= 1 for c in found for score in c.relevance.values())


def test_no_pair_is_scored_twice(task, monkeypatch):
    asked = []
    monkeypatch.setattr(extractor, "load_reranker", lambda n: lambda p: asked.extend(p) or load_reranker(n)(p))
    for method in ("qilp", "greedy", "qilp:retriever=dfreeklim"):
        resolve(method)(task)
    assert len(asked) == len(set(asked)) > 0


def test_one_source_type_includes_its_copies_of_other_posts(task):
    assert [c.sources for c in task.shared(Extractor(source_type="facebook"))] == [("p1",)]


def test_an_empty_result_says_so(task, caplog):
    summary = resolve("qilp:source_type=Radio")(task)
    assert not summary.candidates
    assert "does not mean that nothing happened" in summary.notices[0]
    assert "Facebook, News, Reddit, Twitter" in caplog.text


@pytest.mark.parametrize("reranker", ["minilm", "none"])
def test_nuggets_are_rescored_and_keep_their_sources(task, reranker):
    texts = ["It is Tuesday.", "Crews are tired.", "Mill Road is closed."]
    nuggets = [Candidate(text=text, sources=("p0",), score=9, generated=True) for text in texts]
    first, *others = Extractor(reranker=reranker).rescore(task, nuggets)
    assert (first.text, first.sources, first.generated) == (texts[2], ("p0",), True)
    assert max(first.relevance, key=first.relevance.get) == "roads"
    assert [round(nugget.score, 1) for nugget in others] == [0, 0]
    assert Extractor(reranker=reranker).rescore(task, []) == []


@pytest.mark.parametrize("method", ["qilp", "random", "lead", "greedy", "lexrank", "submod", "baseline-v1"])
def test_the_order_of_the_input_changes_nothing(task, method):
    summary = resolve(method)(task)
    assert len(summary.candidates) == 3
    assert resolve(method)(task_of(list(enumerate(POSTS))[::-1])) == summary


def test_the_tracks_baselines_count_queries_and_keep_copies(task):
    v1, v2 = (resolve(f"baseline-v{number}")(replace(task, count=9)).candidates for number in (1, 2))
    assert [(c.sources[0], c.score) for c in v1] == [("p3", 3), ("p0", 1), ("p1", 1), ("p2", 1), ("p4", 1)]
    assert {c.sources: set(c.relevance) for c in v2} == {c.sources: set(c.relevance) for c in v1}
    assert v2[-1].sources == ("p4",)


def test_the_oracle_needs_a_reference(task):
    with pytest.raises(CrisisbriefError, match="reference summary"):
        resolve("oracle")(task)
    assert [c.sources for c in resolve("oracle")(replace(task, reference=POSTS[2][1])).candidates] == [("p2",)]


@pytest.mark.parametrize("option", ["retriever=tfidf", "rerank_depth=0", "theta=2", "beta=-1", "alpha=nan"])
def test_options_out_of_range_are_refused(option):
    with pytest.raises(CrisisbriefError, match=option.partition("=")[0]):
        resolve(f"qilp:{option}")
