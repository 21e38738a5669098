import json
import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import poisson

import crisisbrief
from crisisbrief.read import EXAMPLE
from crisisbrief.select import phrases
from crisisbrief.text import words

POSTS = [json.loads(line) for line in EXAMPLE.read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="module")
def stream():
    return crisisbrief.Stream(timezone="UTC").add(POSTS)


@settings(max_examples=6)
@given(st.integers(1, 40), st.sampled_from(["day", "all", "12h"]))
def test_budgets_hold_and_every_citation_resolves(stream, count, period):
    report = stream.analyse(facts=count, period=period).report()
    texts = {post["id"]: post["text"] for post in POSTS}
    assert sum(period.posts for period in report.periods) == len(POSTS)
    for period in report.periods:
        importances = [fact.importance for fact in period.facts]
        assert 0 < len(importances) <= count
        assert importances == sorted(importances, reverse=True)
        assert all(entry.sources and set(entry.sources) <= set(texts) for entry in period.entries())
        for fact in period.facts:
            assert len(fact.text) <= 200
            assert set(words(fact.text)) <= set(words(texts[fact.sources[0]]))


def test_neither_order_nor_batches_nor_adding_twice_changes_the_report(stream):
    shuffled = random.Random(1).sample(POSTS, len(POSTS))
    other = crisisbrief.Stream(timezone="UTC").add(shuffled[:100]).add(shuffled[50:]).add(shuffled)
    assert other.analyse().report().render("json") == stream.analyse().report().render("json")


def test_a_refresh_encodes_nothing_again(stream):
    stream.analyse().report()
    encoded = len(stream.tagger.reader)
    stream.add(POSTS).analyse().report()
    assert len(stream.tagger.reader) == encoded > 0


def test_a_late_post_reaches_a_period_that_was_already_reported(posts):
    early, late = posts((1, NEWS[0]), (30, NEWS[1])), {**posts((2, NEWS[2]))[0], "id": "late"}
    stream = crisisbrief.Stream(timezone="UTC").add(early)
    stream.analyse(title="Osprey Fire").report()
    first, _ = stream.add([late]).analyse(title="Osprey Fire").report().periods
    assert {fact.sources[0] for fact in first.facts} == {"p0", "late"}


def test_the_facts_cover_every_group_with_evidence(stream):
    (period,) = stream.analyse(period="all").report().periods
    with_evidence = {section.group for section in period.groups if section.sources}
    assert len(with_evidence) >= 4
    assert with_evidence <= {group for fact in period.facts for group in fact.groups}


def test_the_users_questions_steer_the_facts(stream):
    (period,) = stream.analyse(period="all", facts=3, queries=["Where is the power out?"]).report().periods
    assert all({"power", "outage", "outages", "electricity"} & set(words(fact.text)) for fact in period.facts)


NEWS = [
    "The Osprey Fire has destroyed a church and the post office in Alder Valley, officials said.",
    "Strong winds of 50 mph are expected to push the Osprey Fire toward the reservoir overnight.",
    "The governor has declared a state of emergency for Alder County because of the fire.",
]
NOISE = [
    "Gift cards are here! Ask your bartender, 20% off all weekend",
    "This new album is straight fire, I can't stop playing it",
    "A crew member rests beside a truck on Thursday. (Photo by staff)",
    "Accident, left lane blocked on I-9 NB at Exit 4, stop and go traffic back to Elm Blvd, delay of 12 mins #traffic",
    "I heard the fire was started by the government to clear land, anyone know if that's true?",
    "Photos: see the damage that the Osprey Fire has done to homes in Alder Valley",
    "Here is a list of road closures and evacuation shelters for the Osprey Fire",
    "If my homework burns in the Osprey Fire I would honestly be so happy",
    "Temp 71F, humidity 9%, wind 24 mph NE, barometer 29.91 and falling",
    "The number of homes that have lost power because of the Osprey Fire and the wind in Alder County is now up to…",
]


def test_noise_is_never_shown_even_when_there_is_room(posts):
    (period,) = crisisbrief.report(posts(*NEWS, *NOISE), title="Osprey Fire").periods
    shown = {fact.sources[0] for fact in period.shown_facts()}
    assert {"p1", "p2"} <= shown <= {"p0", "p1", "p2"}


def test_a_concrete_development_comes_before_a_longer_general_remark(posts):
    remark = (
        "Firefighters from across the region continue to work hard on the Osprey Fire as windy, dry weather lingers."
    )
    (period,) = crisisbrief.report(posts(remark, "Osprey Fire kills 3 in Alder Valley."), title="Osprey Fire").periods
    assert [fact.sources for fact in period.facts] == [("p1",), ("p0",)]


def test_a_notice_that_never_mentions_the_hazard_is_shown_and_other_local_news_is_not(posts):
    notice, other = "Do not drink the tap water in Ashby until further notice.", "Ashby won the match 3-1 on Saturday."
    (period,) = crisisbrief.report(posts(*NEWS, notice, other), title="Osprey Fire").periods
    assert {fact.text for fact in period.shown_facts()} & {notice, other} == {notice}


def test_an_earlier_toll_in_unusual_words_is_not_shown_beside_the_headline(posts):
    items = posts(
        (1, "Casualties from the Alder earthquake are now 20+ according to the provincial authorities"),
        (2, "Officials report possible fatalities in the Alder earthquake, with no confirmation yet on the number"),
        (5, "Two more bodies were recovered in the quake-hit villages of Alder; deaths at 73"),
        (9, "The death toll from the Alder earthquake has risen to 83, officials said."),
    )
    (period,) = crisisbrief.report(items, title="Alder earthquake", period="all").periods
    assert [figure.value for figure in period.figures] == [83]
    assert not {fact.sources[0] for fact in period.shown_facts()} & {"p0", "p1", "p2"}


def test_a_near_copy_corroborates_but_an_order_never_merges_with_a_warning(posts):
    area = "for all homes north of Quarry Road and east of the Alder River because of the Osprey Fire"
    items = posts(
        f"Evacuation order issued {area}.",
        f"An evacuation order has been issued {area}",
        f"Evacuation warning issued {area}.",
    )
    (period,) = crisisbrief.report(items, title="Osprey Fire").periods
    assert sorted(sorted(fact.sources) for fact in period.facts) == [["p0", "p1"], ["p2"]]


@given(st.lists(st.sets(st.sampled_from("abcdefgh"), min_size=1), min_size=2, max_size=6))
def test_gains_add_up_to_the_expected_overlap_with_poisson_counts(texts):
    seen = Counter(pair for text in texts for pair in text)
    coverage = phrases.Coverage([sorted(text) for text in texts], np.ones(len(texts)), {})
    total = 0.0
    for row in range(len(texts)):
        total += coverage.gains()[row]
        coverage.take(row)
    counts = np.arange(2000)
    rates = {pair: phrases.FROM_POSTS * uses / seen.total() for pair, uses in seen.items()}
    expected = sum(np.minimum(counts, seen[pair]) @ poisson.pmf(counts, rate) for pair, rate in rates.items())
    assert math.isclose(total, expected, rel_tol=1e-6)
