"""Each trap that streams set for figures, statuses, novelty and gaps, through the whole default report."""

import random

import polars as pl
import pytest

import crisisbrief
from crisisbrief.situation.lifelines import lifelines
from crisisbrief.situation.statuses.subjects import notices

BACKGROUND = [(0, "#MarlowFire is burning near Ashby"), (0.1, "Smoke from the Marlow Fire is thick over Ashby")]
VOICES = ["Officials:", "Update:", "Just in:", "Sheriff says", "Radio reports", "News at six:", "So sad,", "Wow,"]


def many(hour, text):
    return [(hour + at / 20, f"{voice} {text}") for at, voice in enumerate(VOICES)]


@pytest.fixture
def periods(posts):
    def report(*items, timed=True, **options):
        items = [*BACKGROUND, *items]
        made = posts(*(items if timed else [text for _, text in items]))
        return crisisbrief.report(made, title="Marlow Fire", hazard="wildfire", timezone="UTC", **options).periods

    return report


def figures(period):
    return {figure.label: figure for figure in period.figures}


def shown(period):
    return {figure.label: figure.display for figure in period.figures}


def statuses(period):
    return {status.subject: status.status for status in period.statuses}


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


SHELTERS = [
    (1, "#MarlowFire shelters are open at Ashby High School, Penrose Community Center and Tolliver Fairgrounds"),
    (5, "The Ashby HS shelter has closed because of smoke #MarlowFire"),
    (6, "#MarlowFire: the shelter at Penrose Community Centre is full"),
    (7, "#MarlowFire: the Tolliver Fairgrounds shelter has moved to Brook College"),
]
LATEST = {"Ashby High School": "closed", "Tolliver Fairgrounds": "moved", "Brook College": "open"}


def test_a_shelter_has_its_latest_status_and_keeps_it(periods):
    first, second = periods(*SHELTERS, (30, f"RT @county: {SHELTERS[0][1]}"))
    assert statuses(first) == statuses(second) == LATEST | {"Penrose Community Center": "full"}
    closed = next(status for status in second.statuses if status.status == "closed")
    assert (closed.time.hour, closed.carried, closed.conflicting) == (5, True, False)


def test_without_times_statuses_conflict(periods):
    [whole] = periods(*SHELTERS, timed=False)
    closed = next(status for status in whole.statuses if status.subject == "Ashby High School")
    assert (closed.status, closed.conflicting, [other.status for other in closed.others]) == ("closed", True, ["open"])


def test_an_order_is_never_merged_with_a_warning(periods):
    [whole] = periods(
        (1, "#MarlowFire evacuation order for: South of Mill Road, North of Kiln Avenue"),
        (2, "#MarlowFire evacuation warning for: South of Mill Rd., North of Kiln Ave."),
        timed=False,
    )
    [order] = whole.statuses
    assert (order.status, order.sources, order.conflicting) == ("order", ("p2",), True)
    assert [(other.status, other.sources) for other in order.others] == [("warning", ("p3",))]


@pytest.mark.parametrize(
    ("later", "status"),
    [
        ("The evacuation order for Penrose has been lifted.", "lifted"),
        ("Se levantó la orden de evacuación para Penrose.", "lifted"),
        ("The evacuation order for Penrose has been downgraded to an evacuation warning.", "warning"),
        ("The evacuation order for parts of Penrose has been lifted.", "partly lifted"),
        ("Evacuation warning for Penrose.", "order"),
        ("The evacuation warning for Penrose has been lifted.", "order"),
        ("The evacuation order for Penrose has not been lifted.", "order"),
        ("The evacuation order for Penrose will be lifted tomorrow.", "order"),
        ("Has the evacuation order for Penrose been lifted?", "order"),
        ("Evacuation order lifted for Tolliver but remains in place for Penrose.", "order"),
        ("Evacuation orders remain for Penrose, while those for Tolliver were lifted.", "order"),
    ],
)
def test_only_word_of_the_order_itself_ends_it(periods, later, status):
    [day] = periods((1, "#MarlowFire: Penrose is under a mandatory evacuation order"), (9, f"{later} #MarlowFire"))
    assert statuses(day)["Penrose"] == status


@pytest.mark.parametrize(
    ("later", "status"),
    [
        ("SR-41 has reopened", "reopened"),
        ("One lane of Hwy 41 has reopened", "partly reopened"),
        ("Highway 41 has reopened between Tolliver and Brook", "partly reopened"),
        ("Highway 41 will reopen on Friday", "closed"),
        ("Highway 41 has not reopened", "closed"),
    ],
)
def test_a_road_is_matched_across_spellings(periods, later, status):
    [day] = periods(
        (1, "Highway 41 is closed between Mill Road and Kiln Avenue #MarlowFire"), (9, f"{later} #MarlowFire")
    )
    assert [(road.kind, road.status) for road in day.statuses] == [("road", status)]


def test_everyday_closures_and_openings_are_no_status(periods):
    [day] = periods(
        (1, "Accident, all lanes closed on I-805 at Plaza Blvd #citytraffic"),
        (2, "The shelter at Ashby Community Center is open for adoptions"),
    )
    assert not day.statuses


def test_a_long_list_says_what_it_leaves_off(periods):
    [day] = periods(*[(1 + at / 10, f"Highway {at + 10} is closed by the #MarlowFire") for at in range(20)])
    assert len(day.statuses) == 15
    assert any("5 older" in notice for notice in day.notices)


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


def test_lifting_all_orders_ends_each(periods):
    [day] = periods(
        (1, "#MarlowFire evacuation order for Penrose and Oak Hill"),
        (9, "All evacuation orders have been lifted. #MarlowFire"),
    )
    assert statuses(day) == {"Penrose": "lifted", "Oak Hill": "lifted"}


def test_a_cut_off_or_denied_notice_gives_no_status(periods):
    cut = "#MarlowFire news from the county at noon today: the mandatory evacuation order for Penrose has been lif…"
    [day] = periods((1, cut), (2, "Shelters are open elsewhere, so Ashby High School will not be used #MarlowFire"))
    assert statuses(day) == {}


@pytest.mark.parametrize(
    "text",
    [
        "Food, water and shelter needed at Ashby School",
        "One person has died at the shelter set up at Ashby High School",
        "Ashby Animal Shelter is accepting donations",
        "Most shelters have closed, except for Ashby High School",
        "Damaged road near the ford is closed",
        "See our page for State Highway road closures",
        "The storm closes Wall Street",
        "Several cafes on Kiln Avenue are open",
        "Evacuation orders lifted for Marlow fire",
        "Mandatory evacuation in Ashby - Zone A",
        "Those under mandatory evacuation orders packed the shelters",
        "900 under evacuation orders: Nine aircraft are fighting the fire",
    ],
)
def test_a_mention_is_no_status(text):
    assert notices(text) == []


def test_a_stranger_adds_no_subject_but_updates_a_known_one(periods):
    [day] = periods(
        (1, "Highway 41 is closed by the #MarlowFire"),
        (2, "Fire crews say Interstate 8 near Ocotillo was shut down by high winds"),
        (3, "Fire crews say Highway 41 has reopened, according to Dana Whitlock"),
    )
    assert statuses(day) == {"Highway 41": "reopened"}


def test_parts_of_a_county_are_listed_once(periods):
    [day] = periods(
        (1, "#MarlowFire prompts mandatory evacuations in Brook County"),
        (2, "Mandatory evacuations in parts of Brook. #MarlowFire"),
    )
    assert statuses(day) == {"Parts of Brook County": "order"}


def test_a_lower_toll_is_no_fall_unless_it_is_a_revision(periods):
    _, second = periods(*many(1, "70 dead in the Marlow Fire")[:3], *many(30, "39 dead in the Marlow Fire"))
    dead = figures(second)["Dead"]
    assert (dead.value, dead.trend, [rival.value for rival in dead.rivals]) == (39, None, [70])


def test_a_part_that_outnumbers_the_total_replaces_it(periods):
    [day] = periods(
        (1, "2 people injured in the Marlow Fire"),
        (5, "Three civilians trying to flee were injured in the Marlow Fire"),
    )
    assert shown(day) == {"Injured": "3 civilians"}


def test_a_whole_countrys_old_toll_is_not_shown_as_news(periods):
    old = "Radio is reporting at least 10 fire-related deaths in the US from the Marlow Fire"
    [day] = periods(*many(9, "39 dead in the Marlow Fire"), (10, old))
    assert [fact.section for fact in day.facts if fact.text == old] == [None]


def test_no_gap_asks_what_a_section_answers(periods):
    questions = ["What happened at the scene?", "Which areas must evacuate?", "Is the airport closed?"]
    [day] = periods((1, "#MarlowFire: Penrose is under a mandatory evac order"), queries=questions)
    assert [gap.text for gap in day.gaps] == questions[2:]


@pytest.mark.parametrize(
    ("text", "lifeline"),
    [
        ("A powerful gale tore through the barns, killing an estimated 25 horses", None),
        ("Saturday's races are cancelled after the deaths of several horses", None),
        ("Drop-off is at 12 Reservoir Road, Crestview", None),
        ("Trained spotter sees a tornado outbreak, fueled by the storm", "Weather"),
        ("Two people and their dog died", "Health and Medical"),
        ("Residents are told to shelter in place", "Safety and Security"),
    ],
)
def test_a_lifeline_needs_a_whole_word_that_means_it(text, lifeline):
    assert lifelines(pl.Series([text])) == [lifeline]
