"""What stands for each evacuation area, shelter, road and service."""

import pytest


def news(text, flags=""):
    return f"3 evacuation fire {flags} | {text} #MarlowFire"


def says(mark, subject="Penrose", flags=""):
    """Each mark has words of its own, or the posts would be copies."""
    return news(f"{{{mark} {subject}}} is now {mark.replace('.', ' ').replace('/', ' ')}", flags)


def statuses(period):
    return {status.subject: status.status for status in period.statuses}


ORDER = (1, says("evac.order"))
PAIRS = [
    ("evac.order", "evac.lifted", "order", "lifted"),
    ("evac.order", "evac.warning", "order", "warning"),
    ("evac.order", "evac.lifted/part", "order", "partly lifted"),
    ("evac.stay", "evac.lifted", "shelter in place", "lifted"),
    ("road.closed", "road.open", "closed", "reopened"),
    ("road.closed", "road.open/part", "closed", "partly reopened"),
    ("shelter.closed", "shelter.open", "closed", "open"),
    ("shelter.full", "shelter.open", "full", "open"),
    ("service.down", "service.up", "down", "restored"),
]


@pytest.mark.parametrize(("worse", "better", "before", "after"), PAIRS)
def test_good_news_needs_more_than_one_private_voice_and_bad_news_does_not(periods, worse, better, before, after):
    days = periods(
        (1, says(worse)),
        (25, news(f"yay {{{better} Penrose}}", "me")),
        (49, says(better)),
        (73, news(f"oh no {{{worse} Penrose}}", "me")),
    )
    assert [statuses(day)["Penrose"] for day in days] == [before, before, after, before]


def test_word_that_is_not_believed_stands_beside_the_status(periods):
    [day] = periods(ORDER, (9, says("evac.lifted", flags="me")))
    [status] = day.statuses
    assert (status.status, status.sources, status.conflicting) == ("order", ("p0",), True)
    assert [(other.status, other.sources) for other in status.others] == [("lifted", ("p1",))]


@pytest.mark.parametrize("earlier", [[], [(1, says("road.closed", "Mill Road"))]])
def test_one_private_voice_opens_no_road_however_often_it_is_reposted(periods, earlier):
    reposts = [(5 + at, news(f"RT @user{at}: i think {{road.open Mill Road}} is fine", "me")) for at in range(8)]
    [day] = periods(*earlier, *reposts)
    assert "reopened" not in statuses(day).values()


@pytest.mark.parametrize("stance", ["feared", "rumour", "denied", "past", "joke", "other"])
def test_only_an_assertion_starts_or_ends_an_order(periods, stance):
    [day] = periods(ORDER, (9, says(f"evac.lifted/{stance}")), (10, says(f"evac.order/{stance}", "Tolliver")))
    assert statuses(day) == {"Penrose": "order"}


def test_a_denial_withdraws_an_all_clear(periods):
    [day] = periods(ORDER, (5, says("evac.lifted")), (6, says("evac.lifted/denied")))
    assert statuses(day) == {"Penrose": "order"}


def test_a_denial_withdraws_a_rumoured_order(periods):
    [day] = periods(
        (1, says("evac.order", flags="me")), (5, news("{by Police}: {evac.order/denied Penrose} is under no order"))
    )
    assert statuses(day) == {}


def test_a_private_denial_ends_no_order(periods):
    [day] = periods(ORDER, (5, says("evac.order/denied", flags="me")))
    assert statuses(day) == {"Penrose": "order"}


SHELTERS = [
    (1, news("Shelters are open at {shelter.open Ashby High School} and {shelter.open Penrose Community Center}")),
    (5, news("The {shelter.closed Ashby HS} shelter has closed because of smoke")),
    (6, news("{by The county} says that {shelter.full Penrose Community Centre} is full")),
]


def test_a_shelter_has_its_latest_status_and_a_repost_does_not_reopen_it(periods):
    first, second = periods(*SHELTERS, (30, SHELTERS[0][1].replace(" | ", " | RT @county: ")))
    assert statuses(first) == statuses(second) == {"Ashby High School": "closed", "Penrose Community Center": "full"}
    full, closed = second.statuses
    assert (closed.time.hour, closed.carried, closed.conflicting, full.speaker) == (5, True, False, "The county")


@pytest.mark.parametrize("better", ["warning", "lifted"])
@pytest.mark.parametrize("step", [1, -1])
def test_without_times_the_worse_state_stands_and_the_conflict_shows(periods, better, step):
    [whole] = periods(*[ORDER, (2, says(f"evac.{better}"))][::step], timed=False)
    [status] = whole.statuses
    assert (status.status, status.conflicting, [other.status for other in status.others]) == ("order", True, [better])


def test_a_road_keeps_its_key_across_spellings(periods):
    days = periods((1, says("road.closed", "Highway 41")), (30, says("road.open", "SR-41")))
    assert [[(road.key, road.status) for road in day.statuses] for day in days] == [
        [("road:41", "closed")],
        [("road:41", "reopened")],
    ]


ALL_LIFTED = "{evac.lifted/all All} evacuation orders have been lifted"


@pytest.mark.parametrize(
    ("later", "penrose", "tolliver"),
    [
        (news(ALL_LIFTED), "lifted", "lifted"),
        (news(f"{ALL_LIFTED} except for {{evac.order Tolliver}}"), "lifted", "order"),
        (news(f"{ALL_LIFTED} in Tolliver"), "order", "order"),
        (news(ALL_LIFTED, "me"), "order", "order"),
        (news("{evac.lifted/all/feared All} orders may be lifted soon"), "order", "order"),
    ],
)
def test_word_on_all_orders(periods, later, penrose, tolliver):
    [day] = periods(ORDER, (2, says("evac.order", "Tolliver")), (9, later), (12, says("evac.order", "Oak Hill")))
    assert statuses(day) == {"Penrose": penrose, "Tolliver": tolliver, "Oak Hill": "order"}


def test_word_that_all_are_over_reaches_each_shelter_and_road(periods):
    [day] = periods(
        (1, news("A shelter is open at {shelter.open Ashby High School}. {road.closed Highway 41} is closed.")),
        (9, news("{shelter.closed/all All} shelters are now closed. {road.open/all Every} road has reopened.")),
    )
    assert statuses(day) == {"Ashby High School": "closed", "Highway 41": "reopened"}


def test_in_a_wide_disaster_all_may_mean_one_countys(periods):
    [day] = periods(ORDER, (9, news(ALL_LIFTED)), title="Marlow floods", hazard="flood")
    assert statuses(day) == {"Penrose": "order"}


@pytest.mark.parametrize(
    "line",
    [
        "3 evacuation fire | {event Quince Fire}: the order for {evac.lifted Penrose} and {evac.order Zandrow} is over",
        "3 transport crash | A pile-up has closed {road.closed Interstate 8}",
    ],
)
def test_another_incidents_word_changes_nothing(periods, line):
    others = [(2 + at, f"2 cause fire | The Marlow Fire has crossed ridge number {at}") for at in range(9)]
    [day] = periods(ORDER, *others, (15, line))
    assert statuses(day) == {"Penrose": "order"}


def test_every_status_is_listed_with_the_worst_and_newest_first(periods):
    roads = [(2 + at / 10, says("road.closed", f"Highway {at + 10}")) for at in range(30)]
    [day] = periods(ORDER, *roads, (9, says("evac.warning", "Tolliver")), (10, says("road.open", "Mill Road")))
    newest_first = [f"Highway {number}" for number in range(39, 9, -1)]
    assert list(statuses(day)) == ["Penrose", "Tolliver", *newest_first, "Mill Road"]


def test_a_status_that_is_not_heard_of_for_days_stands_and_is_marked_old(periods):
    days = periods(ORDER, (30, "still smoky"), (130, "what a week"))
    assert [[(each.status, each.carried, each.old) for each in day.statuses] for day in days] == [
        [("order", False, False)],
        [("order", True, False)],
        [("order", True, True)],
    ]


@pytest.mark.parametrize(("mark", "subject"), [("road.open", "Mill Road"), ("evac.lifted", "Penrose")])
def test_one_private_voice_gives_no_all_clear_where_nothing_was_known(periods, mark, subject):
    [day] = periods((1, says(mark, subject, "me")))
    assert statuses(day) == {}


def test_an_order_that_is_issued_again_in_the_same_words_stands(periods):
    *_, last = periods(ORDER, (5, says("evac.lifted")), (50, ORDER[1]))
    [status] = last.statuses
    assert status.status == "order" or status.conflicting


def test_an_authoritys_denial_of_an_order_shows(periods):
    [day] = periods(ORDER, (5, news("{by Police}: {evac.order/denied Penrose} is under no order")))
    assert all(status.conflicting for status in day.statuses)


@pytest.mark.parametrize(
    ("mark", "subject"),
    [
        ("evac.order", "Zone E"),
        ("shelter.open", "Central High School"),
        ("road.closed", "Church Street"),
    ],
)
def test_a_plain_name_is_a_subject(periods, mark, subject):
    [day] = periods((1, says(mark, subject)))
    assert list(statuses(day)) == [subject]


@pytest.mark.parametrize(
    ("marks", "status"),
    [
        (["evac.reported"], "evacuations reported"),
        (["evac.reported", "evac.order"], "order"),
        (["evac.order", "evac.reported"], "order"),
        (["evac.warning", "evac.reported"], "evacuations reported"),
        (["evac.reported", "evac.lifted"], "lifted"),
        (["evac.order", "evac.lifted", "evac.reported"], "evacuations reported"),
    ],
)
def test_people_leaving_is_no_order_and_ends_none(periods, marks, status):
    [day] = periods(*((1 + at, says(mark)) for at, mark in enumerate(marks)))
    assert [(each.status, each.conflicting) for each in day.statuses] == [(status, False)]


def test_private_talk_of_evacuees_does_not_undo_a_lifting(periods):
    [day] = periods(ORDER, (5, says("evac.lifted")), (9, says("evac.reported", flags="me")))
    assert statuses(day) == {"Penrose": "lifted"}
