"""Callers supply their own reader, embedder and reranker."""

import numpy as np
import pytest
from scripted_reader import ScriptedReader, marked

from crisisbrief import CrisisbriefError, Summary, compare, report, tag
from crisisbrief.pipelines.task import candidates

TEXTS = ("The Mill Road bridge is closed by the flood.", "Quarry Lane is closed for a parade of tractors.")
ONE = {"queries": ["What is closed?"], "facts": 1}


@pytest.mark.parametrize("wanted", TEXTS)
def test_a_reranker_takes_the_default_ones_place(posts, wanted):
    def reranker(pairs):
        return [0.9 if text == wanted else 0.1 for _, text in pairs]

    made = report(posts(*TEXTS), method="greedy", reader=ScriptedReader(), reranker=reranker, **ONE)
    assert [fact.text for fact in made.periods[0].facts] == [wanted]


def test_logits_are_refused_unless_the_method_reranks_nothing(posts):
    given = {"reader": ScriptedReader(), "reranker": lambda pairs: [-3.0] * len(pairs), **ONE}
    with pytest.raises(CrisisbriefError, match="probability"):
        report(posts(*TEXTS), method="greedy", **given)
    assert report(posts(*TEXTS), method="greedy:reranker=none", **given).periods[0].facts


def test_an_embedder_may_have_any_width_and_length(posts):
    found = []

    def spy(task):
        found.append(task.embed(TEXTS))
        return Summary(candidates(task.passages))

    compare(posts(*TEXTS), methods=spy, reader=ScriptedReader(), embedder=lambda texts: [[3, 4]] * len(texts))
    assert found[0] == pytest.approx(np.array([[0.6, 0.8]] * 2))
    with pytest.raises(CrisisbriefError, match="a row for each"):
        report(posts(*TEXTS), method=spy, reader=ScriptedReader(), embedder=lambda texts: [1, 2])


def test_tags_come_from_the_callers_reader(posts):
    text = marked("2 elderly | The blue kettle sings on a quiet shelf")
    assert tag(posts(text), reader=ScriptedReader())["groups"].to_list() == [["elderly"]]
