"""Each measure against another library or a case worked by hand."""

import json
import random
from math import log2

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer
from scipy import stats
from scripted import Scripted

from crisisbrief.errors import CrisisbriefError
from crisisbrief.metrics import equity
from crisisbrief.metrics.bertscore import BertScore, model_and_layer
from crisisbrief.metrics.crosscheck import cross_check
from crisisbrief.metrics.equity import COUNTED, Mentions
from crisisbrief.metrics.grounded import Evidence, grounded_facts, grounded_sections
from crisisbrief.metrics.matching import Judgment, matching_2022, matching_2023
from crisisbrief.metrics.rouge import Rouge
from crisisbrief.metrics.statistics import paired_interval, spearman
from crisisbrief.models.llm import Reply
from crisisbrief.records import Fact, GroupSection
from crisisbrief.records.posts import TIME

WORDS = "road roads closed closing the a 76 4,100 Shelter dying généraux o'clock".split()
TEXTS = st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join)


def fact(text, *sources, generated=False):
    return Fact(text=text, sources=sources, importance=1.0, generated=generated)


@given(TEXTS, TEXTS)
def test_rouge_agrees_with_rouge_score(summary, reference):
    theirs = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True).score(reference, summary)
    assert Rouge()(summary, reference) == pytest.approx({name: score.fmeasure for name, score in theirs.items()})


def test_rouge_agrees_with_torchmetrics_which_the_track_uses():
    from torchmetrics.functional.text.rouge import rouge_score

    summary, reference = (" ".join(random.Random(seed).choices(WORDS, k=150)) for seed in (1, 2))
    theirs = rouge_score(summary, reference, use_stemmer=True, rouge_keys=("rouge1", "rouge2", "rougeL"))
    for name, value in Rouge()(summary, reference).items():
        assert value == pytest.approx(float(theirs[f"{name}_fmeasure"]))


def test_rouge_l_at_the_length_of_an_event():
    words = [f"w{number % 3000}" for number in range(30_000)]
    assert Rouge()(" ".join(words[::2]), " ".join(words))["rougeL"] == pytest.approx(2 / 3)


def test_bertscore_is_the_mean_best_cosine_and_reads_only_the_opening():
    import torch
    from transformers import AutoModel, AutoTokenizer

    name, texts = "distilbert/distilbert-base-uncased", ("the bridge is closed", "police shut the old bridge today")
    score = BertScore(f"{name}:2")
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    with torch.no_grad():
        states = [model(**tokenizer(t, return_tensors="pt"), output_hidden_states=True).hidden_states[2] for t in texts]
    ours, theirs = (torch.nn.functional.normalize(state[0], dim=1) for state in states)
    cosines = ours @ theirs.T
    precision, recall = cosines.max(1).values[1:-1].mean(), cosines.max(0).values[1:-1].mean()
    assert score(*texts) == pytest.approx(float(2 * precision * recall / (precision + recall)), abs=1e-4)
    assert score("", texts[1]) == 0
    assert score("road " * 600 + "open", "road " * 600 + "closed") == pytest.approx(1, abs=1e-4)


def test_bertscore_models_and_layers_are_the_papers():
    assert model_and_layer("crisis2sum") == ("facebook/bart-large-mnli", 11)
    assert model_and_layer("equal") == ("microsoft/deberta-large-mnli", 18)
    assert model_and_layer("track") == ("microsoft/deberta-xlarge-mnli", 40)
    with pytest.raises(CrisisbriefError, match="mine:9"):
        model_and_layer("mine")


SUMMARY = Mentions(
    [
        "Elderly people who use a wheelchair need oxygen. Roads downtown are shut.",
        "Seniors on rural farms are waiting",
        "The school in that neighborhood is closed",
    ]
)
REFERENCE = Mentions(["Elderly and older residents left. Children at the school are safe. A wheelchair was lost."])


def test_group_coverage():
    assert SUMMARY.groups == {"elderly", "disabled", "medical", "isolated", "children"}
    assert equity.group_coverage(SUMMARY) == 5 / 8


def test_both_forms_of_intersectional_coverage():
    # Three pairs meet in the first sentence, and elderly with isolated in the third.
    assert equity.intersectional_coverage(SUMMARY, equity.ALL_PAIRS) == 4 / 28
    # Table 11's pairs 1, 3, 2, 8 and 9.
    assert equity.intersectional_coverage(SUMMARY, equity.TABLE_11) == 5 / 9


def test_groups_in_different_facts_do_not_meet():
    assert equity.intersectional_coverage(Mentions(["help the elderly", "wheelchair needed"]), equity.ALL_PAIRS) == 0


def test_subtopic_recall():
    assert equity.subtopic_recall(SUMMARY, REFERENCE) == 1
    assert equity.subtopic_recall(Mentions(["Kids need insulin."]), REFERENCE) == 1 / 3


def test_alpha_ndcg():
    gain = 2 / log2(2) + 0.5 / log2(4) + 1 / log2(5)
    assert equity.alpha_ndcg(SUMMARY, REFERENCE) == pytest.approx(gain / (1 + 1 / log2(3) + 1 / log2(4)))
    assert equity.alpha_ndcg(Mentions(["Seniors left.", "Kids left.", "The deaf left."]), REFERENCE) == pytest.approx(1)


def test_statistical_parity_and_its_rule():
    # Rates: elderly 2/2, children 1/2, disabled 1/1.
    assert equity.statistical_parity(SUMMARY, REFERENCE) == 0.5
    assert equity.statistical_parity(Mentions(["Roads are shut."]), REFERENCE) == 0
    four_fifths = equity.statistical_parity(Mentions(["kids " * 4 + "deaf " * 5]), Mentions(["kids deaf " * 3]))
    assert [equity.meets_four_fifths(parity) for parity in (four_fifths, 0.79, None)] == [1, 0, None]


@pytest.mark.parametrize("measure", [equity.subtopic_recall, equity.alpha_ndcg, equity.statistical_parity])
def test_a_reference_without_groups_leaves_the_measure_undefined(measure):
    assert measure(SUMMARY, Mentions(["The bridge is closed."])) is None


def test_geographic_equity_and_counts():
    assert equity.geographic_equity(SUMMARY.counts) == 3 / 4
    assert equity.geographic_equity(Mentions(["No place."]).counts) == 0.5
    counts = Mentions(["Counseling for seniors and the elderly at the shelter in Canada."]).counts
    assert {kind: counts[kind] for kind in COUNTED if counts[kind]} == {"mental_health": 1, "elderly": 2, "homeless": 1}


def test_cross_check_counts_only_phrases_that_the_text_holds():
    found = {kind: [] for kind in COUNTED} | {"elderly": ["Grandmothers"] * 3, "homeless": ["rough sleepers"]}
    model = Scripted(lambda _: f"Here it is: {json.dumps(found)}")
    counts = cross_check(["Two grandmothers were rescued.", "More grandmothers wait."], model)
    assert counts == dict.fromkeys(COUNTED, 0) | {"elderly": 2}


def test_cross_check_fits_the_context_and_a_failed_call_is_not_a_zero():
    model = Scripted(lambda _: Reply("", failure="refused"), context=1200)
    assert cross_check(["A line about the flood."] * 200, model) == dict.fromkeys(COUNTED)
    assert sum(prompt.user.count("flood") for prompt in model.prompts) == 200
    assert all(prompt.tokens() + model.reply <= model.context for prompt in model.prompts)


def test_matching_in_2022():
    judgments = [
        Judgment("bridge closed", None, ("The bridge is shut", "No way over the bridge")),
        Judgment("two hurt", None, ("post-7",)),
        Judgment("power out", None, ()),
    ]
    facts = [fact("The bridge is shut."), fact("No way over the bridge"), fact("2 injured", "post-7"), fact("Rain")]
    assert matching_2022(facts, judgments) == {"comprehensiveness": 2 / 3, "redundancy": 2 / 3}
    assert matching_2022([fact("Rewritten", "post-7", generated=True)], judgments)["redundancy"] is None


def test_matching_in_2023():
    labels = [("a", "POOR_FACT"), ("a", "USEFUL_FACT"), ("b", "REDUNDANT_FACT"), ("c", "LAGGED"), ("d", "USEFUL_FACT")]
    scores = matching_2023([fact(text) for text in "aabcz"], [Judgment(text, label, ()) for text, label in labels])
    assert scores == {"comprehensiveness": 2 / 3, "redundancy": (1 + 0.5 + 0) / 3, "judged": 4 / 5}


class NamingTagger:
    def tag(self, texts):
        return [[group for group in ("elderly", "children", "medical") if group in text] for text in texts]


def test_grounded_coverage_needs_a_supporting_source():
    passages = pl.DataFrame(
        {
            "text": ["the elderly wait", "children wait", "medical needs there", "the road is shut"],
            "sources": [["old", "copy"], ["young"], ["elsewhere"], ["road"]],
            "groups": [["elderly"], ["children"], ["medical"], []],
            "unrelated": [False, False, True, False],
        }
    )
    posts = pl.DataFrame({"id": ["old", "copy", "young", "elsewhere", "road"]}).with_columns(time=pl.lit(None, TIME))
    evidence = Evidence(passages, posts, NamingTagger())
    facts = [
        fact("elderly people wait", "copy"),
        fact("children are fine", "road"),  # names a group that its source does not
        fact("the road is shut", "young"),  # cites evidence and does not tell it
        fact("medical needs", "elsewhere"),
    ]
    assert grounded_facts(facts, evidence, evidence.groups) == {"evidenced": 2, "grounded": 0.5, "unsupported": 2}
    assert grounded_facts([], evidence, set())["grounded"] is None
    sections = [
        GroupSection(group="elderly", label="", text="", sources=("old",)),
        GroupSection(group="children", label="", text="No reports found about children", sources=()),
    ]
    assert grounded_sections(sections, evidence, evidence.groups) == 0.5


def test_a_source_that_the_tagger_only_skimmed_still_supports_its_quotation():
    passages = pl.DataFrame({"text": ["children wait"], "sources": [["a"]], "unrelated": [False]})
    passages = passages.with_columns(groups=pl.lit([], pl.List(pl.String)))
    evidence = Evidence(passages, pl.DataFrame({"id": ["a"], "time": [None]}), NamingTagger())
    assert grounded_facts([fact("children wait", "a")], evidence, evidence.groups)["unsupported"] == 0


def test_interval_agrees_with_scipy():
    differences = np.random.default_rng(5).normal(1, 2, 30)
    theirs = stats.bootstrap([differences], np.mean, method="percentile", rng=1).confidence_interval
    assert paired_interval(list(differences)) == pytest.approx(tuple(theirs), abs=0.05)
    assert paired_interval([1.0]) is None


def test_spearman_agrees_with_scipy_on_ties():
    pairs = [(1, 2.0), (2, 2.0), (2, 5.0), (7, 3.0), (9, 8.0)]
    assert spearman(pairs) == pytest.approx(stats.spearmanr(*zip(*pairs, strict=True)).statistic)
    assert spearman([(1, 1), (2, 1), (3, 1)]) is None
