"""The first page's content, and where each fact is read."""

import pytest

CAUSE = "3 cause fire | Investigators traced the Marlow Fire to a fallen cable on the ridge"
WATER = "3 water fire same=water | A boil water notice is in effect after the Marlow Fire damaged a pump station"
PHONES = "3 phones fire | Cell service is down across the valley after flames toppled a tower"
AREAS = [
    (2, "3 cause fire | Crews mapped the Marlow Fire at {area 800} acres this morning"),
    (8, "3 cause fire | The Marlow Fire has burned {area 2,300} acres of brush"),
]


def told(report):
    return {each.sources[0]: each for each in report.overview.developments}


def test_the_summary_says_since_when_and_how_bad_and_cites_both(report):
    overview = report(
        (1, CAUSE),
        (30, "3 toll fire | At least {dead 4} died and {injured/part 9} nurses were hurt in the Marlow Fire"),
        (31, "3 toll fire | {missing/zero Nobody} is missing in the Marlow Fire"),
    ).overview
    assert [(entry.text, entry.sources) for entry in overview.summary] == [
        ("Marlow Fire has been reported since 4 May 2031.", ("p0",)),
        ("Reports give at least 4 dead and 9 injured (nurses).", ("p1",)),
    ]


def test_developments_are_of_the_whole_incident_in_reading_order_and_the_last_periods_are_new(report):
    found = told(report((1, WATER), (2, CAUSE), (30, PHONES)))
    assert [(post, each.topic, each.new) for post, each in found.items() if post < "p3"] == [
        ("p1", "cause", False),
        ("p0", "lifeline", False),
        ("p2", "lifeline", True),
    ]


def test_a_development_is_told_once_and_a_retelling_is_not_new(report):
    again = "3 water fire same=water | Residents must boil what they drink since the Marlow Fire hit the pumps"
    assert [each.new for post, each in told(report((1, WATER), (30, again))).items() if post < "p2"] == [False]


@pytest.mark.parametrize(
    "line",
    [
        AREAS[0][1],
        "3 evacuation fire | Everyone in {evac.order Penrose} must leave ahead of the Marlow Fire",
        "3 toll fire | Word is going round that {dead/rumour 30} died in the Marlow Fire",
        "3 damage fire | The Quince Fire has gutted the old town hall and the library",
        "2 need fire call=trapped | We are stuck at {addr 5 Dock Road} with the Marlow Fire outside",
        "1 | Thinking of everyone near the Marlow Fire on this long night",
    ],
)
def test_what_is_no_development(report, line):
    lifted = (9, "3 evacuation fire | People may go home to {evac.lifted Penrose} after the Marlow Fire")
    found = told(report((2, line), (3, CAUSE), AREAS[1], lifted))
    assert "p1" in found
    assert "p0" not in found


def test_word_without_a_subject_fills_in_until_a_subject_is_named(report):
    vague = (1, "3 transport fire | Several roads are shut by the Marlow Fire")
    assert {kind: entry.sources for kind, entry in report(vague).overview.unnamed.items()} == {"road": ("p0",)}
    assert not report(vague, (2, "3 transport fire | Marlow Fire shuts {road.closed Highway 41}")).overview.unnamed


def test_the_overviews_groups_count_every_period(report):
    homes = [(hour, f"2 need fire elderly | Marlow Fire: care home {hour} lacks beds") for hour in (1, 30, 60)]
    assert {each.group: each.posts for each in report(*homes).overview.groups if each.posts} == {"elderly": 3}


def test_people_read_each_fact_once_and_nothing_stale(periods):
    days = periods((1, WATER), *AREAS, (30, WATER.replace(" | ", " | Reminder: ")), (31, PHONES))
    shown = {fact.sources[0] for day in days for fact in day.shown_facts()}
    assert shown & {"p0", "p1", "p2", "p3", "p4"} == {"p0", "p4"}


@pytest.mark.parametrize("mark", ["dead", "dead/feared", "dead/rumour"])
def test_a_fact_does_not_bring_back_a_doubted_toll(periods, mark):
    tolls = [(1, f"3 toll fire | Bulletin {name}: {{dead 14}} dead in the Marlow Fire") for name in "ABCD"]
    [day] = periods(*tolls, (9, f"3 toll fire | Some {{{mark} 70}} people died in the Marlow Fire, a driver said"))
    assert [figure.value for figure in day.figures] == [14]
    assert not any("70" in fact.text for fact in day.shown_facts())


@pytest.mark.parametrize(
    ("topic", "lifeline"),
    [("water", "Water Systems"), ("phones", "Communications"), ("power", "Energy"), ("funding", None)],
)
def test_a_fact_stands_under_its_topics_lifeline(periods, topic, lifeline):
    [day] = periods((1, f"3 {topic} fire | The county has issued its evening bulletin on the Marlow Fire"))
    assert [fact.lifeline for fact in day.facts if fact.sources == ("p0",)] == [lifeline]


def test_an_early_total_is_no_development_because_one_place_has_as_many(report):
    found = report(
        (1, "3 damage fire | A barn roof fell in and killed {dead four} as the Marlow Fire spread"),
        (2, "3 toll fire | Marlow Fire: {dead 4} dead in {at Penrose}"),
        (30, "3 toll fire | The Marlow Fire has now killed {dead 31}"),
    )
    assert [(each.value, each.scope) for each in found.periods[-1].parts] == [(4, "Penrose")]
    assert "p0" not in told(found)


def test_a_line_that_trails_off_gives_way_to_a_whole_one(report):
    cut = "3 water fire same=water | Marlow Fire damaged pump station, boil water notice in eff... #fire"
    assert {"p0", "p1"} & set(told(report((1, cut), (2, WATER)))) == {"p1"}


def test_the_summary_dates_a_level_that_is_old(report):
    summary = report(
        (1, "3 toll fire | Marlow Fire leaves {dead 3} dead and {missing 5} missing"), (200, CAUSE)
    ).overview.summary
    assert summary[1].text == "Reports give 3 dead and 5 missing (as of 4 May)."


@pytest.mark.parametrize(
    ("hours", "flags", "is_told"),
    [
        (1, "whole major fleeting", True),
        (60, "whole major fleeting", False),
        (60, "whole major", True),
        (1, "major", False),
    ],
)
def test_a_line_must_be_whole_and_still_true(report, hours, flags, is_told):
    line = f"3 cause fire judged {flags} | Gales are driving the Marlow Fire towards the coast"
    assert ("p0" in told(report((1, line), (1 + hours, PHONES)))) == is_told
