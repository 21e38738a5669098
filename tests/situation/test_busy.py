"""Among hundreds of posts, some are misread. What one post alone gives needs more before it is shown."""

import pytest

CHATTER = [(at / 100, f"1 | Thinking of you all, says well-wisher {at}") for at in range(600)]


def toll(text, grade=3):
    return f"{grade} toll fire | {text}"


def said_by(voices, hour, text):
    return [(hour + at / 100, toll(f"Desk {'x' * at} reports: {text}")) for at in range(voices)]


@pytest.fixture
def latest(periods):
    return lambda *items, **options: periods(*items, *CHATTER, **options)[-1]


@pytest.mark.parametrize(("grade", "headlines", "unconfirmed"), [(3, [2], []), (2, [], [2])])
def test_a_lone_count_heads_only_from_a_main_report(latest, grade, headlines, unconfirmed):
    day = latest((1, toll("Marlow Fire crew photo, with {missing 2} missing", grade)))
    assert [each.value for each in day.figures] == headlines
    assert [each.value for each in day.feared if each.unconfirmed] == unconfirmed


def test_an_earlier_total_beside_a_place_is_not_that_places_count(latest):
    day = latest(
        *said_by(2, 1, "the Marlow Fire has killed {dead 59}"),
        *said_by(2, 2, "{dead 59} dead as the Marlow Fire nears homes in {at Ashby}"),
        *said_by(2, 9, "the Marlow Fire has killed {dead 80}"),
        *said_by(2, 10, "of the Marlow Fire's victims, {dead 12} died in {at Penrose}"),
    )
    assert [(each.value, each.scope) for each in (*day.figures, *day.parts)] == [(80, ""), (12, "Penrose")]


def test_what_is_no_place_labels_no_count(latest):
    day = latest(
        *said_by(2, 1, "the Marlow Fire has killed {dead 80}"),
        *said_by(2, 9, "hope {at springs} eternal though the Marlow Fire killed {dead 12}"),
    )
    assert not day.parts


@pytest.mark.parametrize(("text", "headline"), [("{dead 23} killed so far", 17), ("Marlow Fire kills {dead 23}", 23)])
def test_a_post_that_does_not_name_the_incident_does_not_raise_a_widely_given_toll(latest, text, headline):
    day = latest(*said_by(25, 1, "the Marlow Fire has killed {dead 17}"), (9, toll(text)))
    assert [each.value for each in day.figures] == [headline]


@pytest.mark.parametrize(("number", "is_open"), [("60", True), ("50,000", False)])
def test_an_absurd_rival_is_not_called_unconfirmed(latest, number, is_open):
    day = latest(
        *said_by(5, 1, "the Marlow Fire has killed {dead 17}"), (2, toll(f"Marlow Fire: {{dead {number}}} dead"))
    )
    assert [rival.unconfirmed for rival in day.figures[0].rivals] == [is_open]


def test_a_stray_word_is_no_evacuation_area(latest):
    day = latest(
        (1, "3 evacuation fire | Everyone out, says the Marlow Fire chief. {evac.order Zxqueue} everywhere"),
        (2, "3 evacuation fire | The Marlow Fire brings an evacuation order for people in {evac.order Penrose}"),
    )
    assert [each.subject for each in day.statuses] == ["Penrose"]


def test_the_first_page_says_which_figure_rests_on_one_post(report):
    items = (*said_by(2, 1, "the Marlow Fire has killed {dead 17}"), (2, toll("Marlow Fire hurts {injured 9}")))
    rows = report(*items, *CHATTER).render("md").decode().splitlines()
    assert ["one post" in row for row in rows if row.startswith(("|Dead", "|Injured"))] == [False, True]


def test_a_development_at_an_unheard_of_place_is_left_out(report):
    ours = [(1, f"3 aid fire | Marlow Fire relief team {'z' * at} has set up in Ashby") for at in range(1, 22)]
    here = (2, "3 health fire | A hospital in Ashby has closed its wards because of smoke")
    far = (2, "3 water fire | A pumping station in Hyderabad has burnt down overnight")
    told = {each.sources[0] for each in report(here, far, *ours).overview.developments}
    assert told & {"p0", "p1"} == {"p0"}
