"""Questions that no post answered."""

from pathlib import Path

import polars as pl
import pytest

from crisisbrief.records import HAZARDS, Query
from crisisbrief.retrieve.queries import load_queries
from crisisbrief.situation import gaps


def test_gaps_are_what_neither_a_post_nor_a_section_answers(periods):
    questions = ["How many people have died?", "Is there a curfew?", "Is the airport closed?"]
    first, second = periods(
        (1, "Two people were killed in the Marlow Fire"),
        (2, "The sheriff has set a curfew for the Marlow Fire zone from 8 pm"),
        (3, "Is the airport closed by the #MarlowFire?"),
        (30, "The Marlow Fire is still burning near Ashby"),
        queries=questions,
        facts=1,
    )
    assert [gap.text for gap in first.gaps] == questions[2:]
    assert [gap.text for gap in second.gaps] == questions[1:]


def test_no_gap_asks_what_a_section_answers(periods):
    questions = ["What happened at the scene?", "Which areas must evacuate?", "Is the airport closed?"]
    [day] = periods((1, "#MarlowFire: Penrose is under a mandatory evac order"), queries=questions)
    assert [gap.text for gap in day.gaps] == questions[2:]


def test_each_of_our_questions_has_the_words_of_an_answer():
    ours = {query.id for hazard in HAZARDS for query in load_queries(hazard)}
    assert set(pl.read_csv(Path(gaps.__file__).with_name("answers.csv"))["query"]) == ours


@pytest.mark.parametrize(
    ("query", "mention", "answer"),
    [
        (
            "water",
            "Helicopters drop water on the Marlow Fire to keep homes safe",
            "Marlow Fire: boil water notice in Ashby",
        ),
        ("power", "The Marlow Fire could cause power outages in Ashby", "Marlow Fire: the power is out in Ashby"),
        ("injured", "Condolences to all who were injured in the Marlow Fire", "Marlow Fire: several residents hurt"),
        ("fuel", "Heavy fuels are feeding the Marlow Fire in Ashby", "Marlow Fire: crews report a gas leak in Ashby"),
        (
            "fuel",
            "Heavy fuels are feeding the Marlow Fire in Ashby",
            "Incendio Marlow: fuga de gas en Ashby, 30 evacuados",
        ),
    ],
)
def test_a_mention_or_a_forecast_leaves_a_gap_and_an_answer_closes_it(periods, query, mention, answer):
    first, second = periods((1, mention), (30, answer))
    assert [query in {gap.query for gap in day.gaps} for day in (first, second)] == [True, False]


def test_a_users_question_is_read_by_its_own_words_whatever_its_id(periods):
    [day] = periods(
        (1, "The Marlow Fire has burned the library in Ashby"), queries=[Query("water", "Is the library safe?")]
    )
    assert not day.gaps
