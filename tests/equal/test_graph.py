"""EQUAL's stages on worked cases."""

import numpy as np
import polars as pl
import pytest

from crisisbrief.graph import communities, expansion, knowledge, quotations
from crisisbrief.graph.communities import Community
from crisisbrief.graph.expansion import Named
from crisisbrief.graph.knowledge import Occurrence
from crisisbrief.models.embedder import minilm
from crisisbrief.models.entities import Entity
from crisisbrief.records import Candidate, Edge, Graph, Node, Query
from crisisbrief.tagging import table10


def entity(text, name, label):
    return Entity(name, label, text.index(name), text.index(name) + len(name))


def graph_of(*tagged, window=100):
    posts = [Candidate(text="", sources=(f"p{n}",)) for n in range(len(tagged))]
    return knowledge.build_graph(posts, tagged, window, boost=1.5)


def node(name, *labels, kind="entity"):
    return Node(id=name, name=name, kind=kind, labels=labels or ("ORG",))


def test_the_sample_takes_news_first_then_the_longest():
    passages = pl.DataFrame({"text": ["a", "bbbb", "cc", "ddd"], "source_type": ["News", None, "news", "Twitter"]})
    assert expansion.priority_sample(passages, 3) == ["cc", "a", "bbbb"]


def test_both_recognisers_entities_are_merged_and_cleaned():
    texts = ["the Tansy Bridge, 40, @Ottery", "#tansy bridge in Quorvale's"]
    one = [
        [entity(texts[0], *found) for found in [("the Tansy Bridge", "FAC"), ("40", "CARDINAL"), ("Ottery", "ORG")]],
        [],
    ]
    other = [[], [entity(texts[1], "#tansy bridge", "LOC"), entity(texts[1], "Quorvale's", "LOC")]]
    assert expansion.corpus_entities(texts, [lambda _: one, lambda _: other]) == [
        Named("Tansy Bridge", tuple(texts)),
        Named("Quorvale", (texts[1],)),
    ]


def test_a_phrase_must_name_an_entity_that_was_offered():
    queries = [Query("a", "Who left?", "evacuated"), Query("b", "Is power out?")]
    mapping = {
        "Evacuated": ["evacuated", "quorvale  evacuation", "Quorvale evacuation", "Paris evacuation"],
        "x": ["y"],
    }
    assert expansion.by_mapping(queries, mapping, ["Quorvale"]) == {
        "a": ["evacuated", "Quorvale evacuation"],
        "b": ["Is power out?"],
    }


def test_similarity_joins_an_entity_to_the_query_that_its_posts_answer():
    queries = [Query("roads", "Which roads are closed?", "closed"), Query("food", "Where is food handed out?", "food")]
    named = [Named("Tansy", ("Police closed the road at Tansy",)), Named("Ottery", ("Free food handed out at Ottery",))]
    assert expansion.by_similarity(queries, named, minilm()) == {
        "roads": ["closed", "Tansy closed"],
        "food": ["food", "Ottery food"],
    }


def test_context_relabels_entities_within_the_window_only():
    text = "Tansy Hall takes elderly people on oxygen, and much further along the coast lies Quorvale"
    named = [entity(text, "Tansy Hall", "FAC"), entity(text, "Quorvale", "GPE")]
    graph = graph_of(knowledge.occurrences(text, named, table10.mentions(text), window=30))
    assert {found.name: found.labels for found in graph.nodes} == {
        "Tansy Hall": ("FAC", "VUL_ELDERLY", "VUL_MEDICAL"),
        "elderly": ("VUL_ELDERLY",),
        "oxygen": ("VUL_MEDICAL",),
        "Quorvale": ("GPE",),
    }


@pytest.mark.parametrize(
    ("first", "second", "gap", "weight"),
    [
        ("GPE", "ORG", 20, 0.8),
        ("VUL_ELDERLY", "RESOURCE_FOOD", 20, 1.8),
        ("RESOURCE_FOOD", "VUL_ELDERLY", 20, 1.8),
        ("VUL_ELDERLY", "VUL_MEDICAL", 50, 0.5),
        ("VUL_ELDERLY", "RESOURCE_FOOD", 100, None),
    ],
)
def test_equations_4_and_5(first, second, gap, weight):
    graph = graph_of([Occurrence("a", first, 0, 5), Occurrence("b", second, 5 + gap, 10 + gap)])
    assert [edge.weight for edge in graph.edges] == ([weight] if weight else [])


def test_mentions_and_weights_add_up_across_posts():
    graph = graph_of(
        [Occurrence("Tansy", "GPE", 0, 5), Occurrence("bus", "RESOURCE_TRANSPORT", 15, 18)],
        [Occurrence("bus", "RESOURCE_TRANSPORT", 0, 3), Occurrence("TANSY", "GPE", 53, 58, frozenset({"VUL_ELDERLY"}))],
    )
    [town] = [found for found in graph.nodes if found.kind == "place"]
    assert (town.mentions, town.labels, town.sources) == (2, ("GPE", "VUL_ELDERLY"), ("p0", "p1"))
    assert [edge.weight for edge in graph.edges] == [0.9 + 0.5 * 2.25]


def test_a_keyword_on_two_lists_does_not_meet_itself():
    graph = graph_of(knowledge.occurrences("a shelter", [], table10.mentions("a shelter"), 50))
    assert (len(graph.nodes), graph.edges) == (2, ())


def test_louvain_splits_two_triangles_and_ranks_by_mentions_alone():
    nodes = (*map(node, "abcdefx"), node("g", "VUL_MEDICAL", kind="group"))
    edges = tuple(Edge(*pair, 0.1 if pair == "cd" else 1) for pair in "ab bc ac cd de ef df".split())
    found = communities.louvain(Graph(nodes, edges), seed=0)
    assert ["".join(member.id for member in one.nodes) for one in found] == ["abc", "def", "g", "x"]
    assert [one.stray for one in found] == [False, False, False, True]


def test_communities_merge_level_by_level_while_their_themes_overlap():
    types = {"a": "GPE", "b": "GPE", "c": "GPE", "d": "DATE"}
    fine = [Community((node(name, label),)) for name, label in types.items()]
    levels = [[sorted(n.id for n in one.nodes) for one in level] for level in communities.hierarchy(fine, 0.3, 1)]
    assert levels[1:] == [[["a", "b"], ["c"], ["d"]], [["a", "b", "c"], ["d"]]]
    assert len(list(communities.hierarchy(fine, 0.3, 4))) == 1


def test_a_text_goes_with_its_group_only_if_groups_come_first():
    town, old = Occurrence("Tansy", "GPE", 0, 5), Occurrence("elderly", "VUL_ELDERLY", 6, 13)
    tagged = [[town], [], [town, town, old]]
    apart = [Community(graph_of([alone]).nodes) for alone in (town, old)]
    assert communities.evidence(apart, tagged, groups_first=True) == [[0], [2]]
    assert communities.evidence(apart, tagged, groups_first=False) == [[0, 2], []]


def test_quotations_cover_groups_share_places_and_skip_repeats():
    worth, vectors = np.array([9, 8.5, 8, 7, 5, 0.1]), np.eye(6)[[0, 0, 2, 3, 4, 5]]
    groups = [[], [], [], [], [], ["elderly"]]
    assert quotations.choose([[0, 1, 2, 3], [4], [5]], worth, groups, vectors, 4) == [0, 2, 4, 5]
