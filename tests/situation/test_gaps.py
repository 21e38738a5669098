"""Questions that no post answered."""

import pytest

from crisisbrief.records import HAZARDS, Query
from crisisbrief.retrieve.queries import load_queries
from crisisbrief.situation.gaps import ANSWERED_BY, COUNTED


def is_open(query, days):
    return [query in {gap.query for gap in day.gaps} for day in days]


def test_the_table_of_answers_names_only_our_questions():
    assert set(COUNTED) <= set(ANSWERED_BY) <= {query.id for hazard in HAZARDS for query in load_queries(hazard)}


@pytest.mark.parametrize(
    ("query", "answer", "stands"),
    [
        ("dead", "3 toll fire | Marlow Fire claims {dead two}", True),
        ("dead", "3 toll fire | Marlow Fire may have claimed {dead/rumour two}", True),
        ("power", "3 power fire | Marlow Fire leaves {outage 900} in the dark", True),
        ("roads", "3 transport fire | Marlow Fire shuts {road.closed Highway 41}", True),
        ("evacuation-orders", "3 evacuation fire | Marlow Fire empties {evac.order Penrose}", True),
        ("rescue", "2 need - call=trapped | We are stuck at {addr 5 Dock Road}", True),
        ("water", "3 water fire | Marlow Fire fouls the taps", False),
    ],
)
def test_an_answer_closes_a_gap_and_what_the_ledger_holds_keeps_it_closed(periods, query, answer, stands):
    assert is_open(query, periods((25, answer), (49, "still smoky"))) == [True, False, not stands]


@pytest.mark.parametrize(
    "line",
    [
        "3 toll fire | How many people have died or been killed in the Marlow Fire is not known",
        "1 | Drill: {dead/joke 40} dead",
        "3 toll fire | The {event Quince Fire} has left {dead 15} dead",
    ],
)
def test_only_this_incidents_count_answers_how_many(periods, line):
    assert is_open("dead", periods((1, line))) == [True]


def test_the_users_questions_are_answered_by_reports_and_not_by_chatter(periods):
    questions = ["Is there a curfew tonight?", "Is the airport closed?"]
    first, second = periods(
        (1, "3 declaration fire | There is a curfew tonight from eight"),
        (2, "1 | Anyone know, is the airport closed?"),
        (30, "still smoky"),
        queries=questions,
        facts=1,
    )
    assert ([gap.text for gap in first.gaps], [gap.text for gap in second.gaps]) == (questions[1:], questions)


def test_a_users_question_is_read_by_its_own_words_whatever_its_id(periods):
    days = periods((1, "3 water fire | Marlow Fire fouls taps"), queries=[Query("water", "Is the library safe?")])
    assert is_open("water", days) == [True]
