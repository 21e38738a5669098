"""Each trap that streams set for figures and novelty, through the whole default report."""

import random

import pytest

import crisisbrief

VOICES = ["Officials:", "Update:", "Just in:", "Sheriff says", "Radio reports", "News at six:", "So sad,", "Wow,"]


def many(hour, text):
    return [(hour + at / 20, f"{voice} {text}") for at, voice in enumerate(VOICES)]


def figures(period):
    return {figure.label: figure for figure in period.figures}


def shown(period):
    return {figure.label: figure.display for figure in period.figures}


def test_another_incidents_figures_stay_out(periods):
    [day] = periods(
        (1, "#MarlowFire 300 acres, 0% contained. #QuinceFire 12.5K acres, 10% contained"),
        (2, "Quince fire in Brook County: 90,000 acres burned, 400 homes destroyed"),
        (3, "The blaze near Tolliver and Penrose roads scorched 700 acres and is 40% contained."),
        (4, "In 2019 the fire on the same hill killed 15 people."),
    )
    assert shown(day) == {"Area burned": "300 acres", "Containment": "0%"}
    assert not any(figure.rivals for figure in day.figures)


def test_a_sentence_that_never_names_the_incident_counts(periods):
    [day] = periods(
        (1, "#MarlowFire is 500 acres"),
        (2, "The Quince Fire has burned 90,000 acres"),
        (9, "The blaze had burned 2,100 acres by evening, officials said."),
    )
    assert shown(day) == {"Area burned": "2,100 acres"}


STALE = [*many(1, "#MarlowFire is 0% contained"), (9, "The Marlow Fire is now 92% contained")]


def test_the_newest_claim_beats_the_stale_majority(periods):
    [day] = periods(*STALE, *many(10, "the Marlow Fire has 0% containment"))
    figure = figures(day)["Containment"]
    assert (figure.display, figure.trend, figure.time.hour) == ("92%", "rising", 9)
    assert [claim.value for claim in figure.history] == [0, 92]


def test_without_times_a_figure_is_a_range(periods):
    [whole] = periods(*STALE, timed=False)
    figure = figures(whole)["Containment"]
    assert (figure.display, figure.trend) == ("0% to 92%", None)
    assert {"p2", "p10"} <= set(figure.sources)


def test_a_late_repost_neither_lowers_nor_refreshes_a_figure(periods):
    old = "#MarlowFire has burned 800 acres and 9,000 customers are without power"
    _, second = periods(
        (1, old),
        (8, "#MarlowFire has burned 2,300 acres and 5,400 customers are without power"),
        *[(30 + at, f"RT @user{at}: {old}") for at in range(9)],
    )
    assert shown(second) == {"Area burned": "2,300 acres", "Without power": "5,400 customers"}
    assert all(figure.carried and figure.time.hour == 8 for figure in second.figures)


def test_a_total_that_falls_is_doubted_until_it_is_corrected(periods):
    first, second = periods(
        *many(1, "14 dead in the Marlow Fire"),
        (12, "6 dead in the Marlow Fire"),
        (30, "The coroner has revised the Marlow Fire death toll to 11"),
    )
    assert (shown(first)["Dead"], [rival.value for rival in figures(first)["Dead"].rivals]) == ("14", [6])
    assert (shown(second)["Dead"], figures(second)["Dead"].trend) == ("11", "falling")


@pytest.mark.parametrize(
    "text",
    ["#MarlowFire has killed 500", "2 firefighters killed in the Marlow Fire", "Marlow Fire: 3 dead in Penrose"],
)
def test_one_voice_or_one_part_does_not_displace_a_corroborated_total(periods, text):
    [day] = periods(*many(1, "14 dead in the Marlow Fire"), (9, text))
    assert shown(day) == {"Dead": "14"}


def test_one_towns_count_says_so(periods):
    [day] = periods((1, "Marlow Fire: 4,000 customers without power in Sacramento"))
    assert shown(day) == {"Without power": "4,000 customers (in Sacramento)"}


def test_the_missing_can_be_found(periods):
    first, second = periods(
        (1, "Four people are missing in the Marlow Fire"), (30, "Marlow Fire: no one remains missing")
    )
    assert (shown(first), shown(second)) == ({"Missing": "4"}, {"Missing": "0"})


def test_animals_noise_and_cut_numbers_give_no_figure(periods):
    cut = "Crews worked through the night on the Marlow Fire and the sheriff says the death toll has risen to 1…"
    [day] = periods(
        (1, "Marlow Fire kills 46 horses, and 20 more are unaccounted for"),
        (2, "Heard a rumor that 30 people died in the #MarlowFire"),
        (3, "My new album has 12 killer tracks, special price"),
        (4, cut),
    )
    assert shown(day) == {}


def test_the_newest_claim_survives_a_flood_of_others(periods):
    rng = random.Random(0)
    flood = [(1 + at / 200, f"#MarlowFire is 500 acres, says neighbour {rng.randrange(10**6)}") for at in range(1500)]
    [day] = periods(*flood, (12, "The Marlow Fire has grown to 1,850 acres"))
    assert shown(day) == {"Area burned": "1,850 acres"}


def test_people_read_each_thing_once_and_nothing_stale(periods):
    water = "A boil water notice is in effect for Ashby after the Marlow Fire damaged a pump station"
    first, second = periods(
        (1, water),
        (2, "The Marlow Fire has burned 800 acres"),
        (8, "The Marlow Fire has burned 2,300 acres"),
        (30, f"Reminder: {water}"),
        (31, "Cell service is down in Ashby after the Marlow Fire burned a tower"),
    )
    facts = {fact.sources[0]: fact for period in (first, second) for fact in period.facts}
    assert [facts[post].section for post in ("p2", "p3", "p4", "p5", "p6")] == ["new", None, None, None, "new"]
    assert (facts["p2"].lifeline, facts["p6"].lifeline) == ("Water Systems", "Communications")


def test_a_lower_toll_is_no_fall_unless_it_is_a_revision(periods):
    _, second = periods(*many(1, "70 dead in the Marlow Fire")[:3], *many(30, "39 dead in the Marlow Fire"))
    dead = figures(second)["Dead"]
    assert (dead.value, dead.trend, [rival.value for rival in dead.rivals]) == (39, None, [70])


def test_a_part_that_outnumbers_the_total_stands_beside_it(periods):
    [day] = periods(
        (1, "2 people injured in the Marlow Fire"),
        (5, "Three civilians trying to flee were injured in the Marlow Fire"),
    )
    [figure] = day.figures
    assert (figure.display, [(rival.display, rival.unconfirmed) for rival in figure.rivals]) == (
        "2",
        [("3 civilians", True)],
    )


def test_a_whole_countrys_old_toll_is_not_shown_as_news(periods):
    old = "Radio is reporting at least 10 fire-related deaths in the US from the Marlow Fire"
    [day] = periods(*many(9, "39 dead in the Marlow Fire"), (10, old))
    assert [fact.section for fact in day.facts if fact.text == old] == [None]


def test_a_first_guess_gives_way_when_posts_go_over_to_a_real_count(periods):
    [day] = periods(*many(1, "60 dead in the Marlow Fire"), *many(9, "12 confirmed dead in the Marlow Fire"))
    assert shown(day) == {"Dead": "12"}
    assert not any(rival.unconfirmed for rival in figures(day)["Dead"].rivals)


def test_a_round_number_does_not_replace_the_exact_count_that_posts_still_give(periods):
    [day] = periods(*many(1, "Marlow Fire death toll at 246"), (1.2, "Marlow Fire death toll now at least 250"))
    assert shown(day) == {"Dead": "246"}


@pytest.mark.parametrize(
    "text",
    [
        "As many as 70 people may have died in the Marlow Fire, the Ashby ambulance director says",
        "Some 70 people, including 10 firefighters, died in the Marlow Fire, the mayor of Ashby told reporters",
    ],
)
def test_a_fact_does_not_bring_back_a_doubted_toll(periods, text):
    [day] = periods(*many(1, "14 dead in the Marlow Fire"), (9, text))
    assert shown(day) == {"Dead": "14"}
    assert not any("70" in fact.text for fact in day.shown_facts())


def test_the_toll_does_not_crowd_out_the_other_news(posts):
    tolls = [
        f"{voice} {count} people killed, dozens injured as train derails near Ashby station{tail}"
        for voice in VOICES
        for count in ("4", "four")
        for tail in ("", " on Sunday morning", ", police say", " in the county's worst rail crash")
    ]
    cause = "Investigators say the Ashby train was going 82 mph in a 30 mph curve before it derailed"
    service = "Rail service between Ashby and Penrose is suspended until Friday after the derailment"
    [whole] = crisisbrief.report(posts(*tolls, cause, service), title="Ashby train crash", facts=4).periods
    assert len(whole.facts) == 4
    assert {cause, service} <= {fact.text for fact in whole.shown_facts()}
    assert all(fact.section for fact in whole.further)


def test_one_households_dead_are_no_toll(periods):
    [day] = periods((1, "4 dead, 1 survivor needs help at Ashby 48"), (2, "We have 4 dead here in Ashby, come quickly"))
    assert shown(day) == {}


def test_counts_that_are_joined_share_their_place(periods):
    [day] = periods((1, "Marlow Fire update: officials say 15 dead and 20 injured in Sacramento"))
    assert shown(day) == {"Dead": "15 (in Sacramento)", "Injured": "20 (in Sacramento)"}


def test_a_passing_remark_does_not_raise_a_well_known_toll_but_an_official_does(periods):
    first, second = periods(
        *many(1, "14 dead in the Marlow Fire"),
        (9, "17 dead in the Marlow Fire, how awful"),
        (30, "The coroner says the Marlow Fire death toll is now 16"),
    )
    assert (shown(first), shown(second)) == ({"Dead": "14"}, {"Dead": "16"})
