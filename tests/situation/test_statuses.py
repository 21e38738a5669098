"""Evacuations, shelters and roads, through the whole default report."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import crisisbrief
from crisisbrief.situation.statuses.latest import CAUTION
from crisisbrief.situation.statuses.reading import departure_notices, notices
from crisisbrief.situation.statuses.spelling import same_subject, subject_key


def statuses(period):
    return {status.subject: status.status for status in period.statuses}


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
        ("Do not return until the evacuation order for Penrose is lifted.", "order"),
        ("Residents demand that the evacuation order for Penrose be lifted.", "order"),
        ("All evacuation orders have been lifted for the east side.", "order"),
        ("The evacuation order is lifted for Penrose, except Oak Hill.", "partly lifted"),
        ("Mandatory evacuation for Penrose, school cancelled.", "order"),
        ("Evacuation order for Penrose as the road is no longer safe.", "order"),
        ("Boil notice lifted, evacuation order for Penrose remains.", "order"),
        ("Evacuation order for Penrose lifts at 6 pm tomorrow.", "order"),
        ("Penrose is no longer under an evacuation order.", "lifted"),
        ("Cancelled: Evacuation order for Penrose.", "lifted"),
        ("Classes cancelled: evacuation order for Penrose.", "order"),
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
        ("Highway 41 to reopen Friday", "closed"),
        ("Highway 41 reopens tomorrow at noon", "closed"),
        ("Crews are working to reopen Highway 41", "closed"),
        ("Once Highway 41 has reopened, residents can return", "closed"),
        ("Highway 41 reopened this morning but is closed again", "closed"),
        ("Highway 41 is now open to residents only", "partly reopened"),
        ("Highway 41 is closed and the library has reopened", "closed"),
        ("Highway 41 is flooded and the shops are open", "closed"),
        ("Make sure Highway 41 is open", "closed"),
        ("Highway 41 closure lifted", "reopened"),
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
        "Mandatory evacuation in Ashby (Zone A)",
        "A hard closure of Highway 41 is being requested",
        "Highway 41 was shut down for much of the day",
        "Kiln Avenue Bakery is closed",
        "Flood damage leaves a Houston road closed",
        "Parts of the Ridgeline Trail are closed",
        "Shelters have opened in Valley Center",
        "Ashby Medical Centre at Brook Bay is near the evacuation centres",
        "Evacuation orders still in place keep our roads clear",
        "The embassy orders the evacuation of Brazilian students",
        "Stores at Mill Road and Kiln Avenue have closed",
        "Ashby High School was used as a shelter",
        "The shelter at Ashby High School has burned down",
        "Not all roads have reopened",
        "All evacuation orders have been lifted for the east side",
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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mandatory evacuation for New Bern and Hampton Roads", "New Bern: order; Hampton Roads: order"),
        ("Evacuations ordered for the Brook county area", "Brook County: order"),
        ("Brook County orders mandatory evacuations", "Brook County: order"),
        ("Evacuation order for Pender and Duplin counties", "Pender County: order; Duplin County: order"),
        ("Mandatory evacuation in Ashby - Zone A", "Zone A: order"),
        ("Mandatory evacuations for southwest Fallbrook Leave the area at once", "Fallbrook: order"),
        ("Penrose and Oak Hill added to the evacuation order", "Penrose: order; Oak Hill: order"),
        ("Pre-evacuation notice for the town of #Penrose", "Penrose: warning"),
        ("Evacuation order for all areas south of SR-41", "South of SR-41: order"),
        ("All evacuation orders were lifted in Brook County", "Brook County: lifted"),
        ("People in Penrose are under an evacuation order", "Penrose: order"),
        ("Mandatory evacuations for zones A and B in Brook County", "Brook County: order"),
        ("Brook County Tolliver Point Bridge is closed", "Tolliver Point Bridge: closed"),
        ("Highway 41 has been closed for days", "Highway 41: closed"),
        ("Evacuation order for Birch Hollow because of the fire", "Birch Hollow: order"),
        ("Closed due to flooding on Mill Rd & Kiln Ave", "Mill Rd: closed"),
        ("Level 3 evacuation for Penrose", "Penrose: order"),
        ("The shelter at Ashby High School is not accepting new evacuees", "Ashby High School: full"),
        ("Ashby High School is in the fire zone, shelter at Brook Church", "Brook Church: open"),
        ("The shelter will be at Ashby Middle School", "Ashby Middle School: opening"),
        ("Ashby High School closed to evacuees", "Ashby High School: closed"),
        ("Evacuation centre: Brook Park & Recreation Center", "Brook Park & Recreation Center: open"),
        ("NC-210 NEAR W 4TH ST IMPASSABLE DUE TO FLOODING", "NC-210: closed"),
        ("Closed due to flooding in #Ashby on Mill Rd between Kiln Ave and Hwy 9", "Mill Rd: closed"),
        ("These freeways are open as of noon: I-7, 330 Freeway", "I-7: open; 330 Freeway: open"),
        ("Highway 41 between Ashby and Mountain Center is closed", "Highway 41: closed"),
        ("The Tolliver bridge connecting Mill Road and Kiln Avenue is closed", "Tolliver bridge: closed"),
    ],
)
def test_subjects_are_read_whole(text, expected):
    assert "; ".join(f"{notice.subject}: {notice.status}" for notice in notices(text)) == expected


@pytest.mark.parametrize(
    ("kind", "one", "other", "same"),
    [
        ("shelter", "Brook Rec Ctr", "Brook Park and Recreation Center", True),
        ("shelter", "Brook shelter", "Brook Recreation Center", True),
        ("shelter", "Tall Oak HS", "Tall Oaks High School", True),
        ("shelter", "West Penn HS", "West Pennington High School", True),
        ("shelter", "Brook High School", "Brook Middle School", False),
        ("shelter", "Brook High School", "Brook West High School", False),
        ("evacuation", "PENROSE", "Penrose Canyon", True),
        ("evacuation", "Penrose", "Penrose Beach", False),
        ("evacuation", "West of Hwy 9", "West of 9 to Mill Road", True),
        ("road", "Snow’s Ford Bridge", "Snows Ford bridge", True),
        ("road", "I-330", "330 Freeway", True),
        ("road", "Old Highway 41", "Highway 41", False),
        ("road", "Mill Street", "Mill Avenue", False),
        ("evacuation", "North of Mill Rd, south of Hwy 9 …", "North of Mill Road, south of SR 9, east of Elm St", True),
        ("evacuation", "North of Mill Rd, south of Hwy 9", "South of Mill Rd, north of Hwy 9", False),
    ],
)
def test_spellings_of_one_subject_meet(kind, one, other, same):
    assert same_subject(subject_key(kind, one), subject_key(kind, other)) is same


def test_word_that_all_are_over_reaches_each_shelter_and_road(periods):
    [day] = periods(
        (1, "#MarlowFire: a shelter is open at Ashby High School. Highway 41 is closed."),
        (9, "#MarlowFire: all shelters are now closed. All roads have reopened."),
    )
    assert statuses(day) == {"Ashby High School": "closed", "Highway 41": "reopened"}


def test_evacuations_without_an_order_are_not_called_one(periods):
    first, second = periods(
        (1, "The Marlow Fire forces the evacuation of Fallbrook"),
        (30, "#MarlowFire: Fallbrook is under an evacuation warning"),
        (31, "The Marlow Fire brings evacuations in Fallbrook"),
    )
    assert (statuses(first), statuses(second)) == ({"Fallbrook": "evacuations reported"}, {"Fallbrook": "warning"})


def test_one_boundary_of_a_cut_list_is_no_area(periods):
    cut = "#MarlowFire is 500 acres and growing, and these new evacuation orders are in effect: North of Mill Rd. Sou…"
    [day] = periods((1, cut))
    assert statuses(day) == {}


def test_another_incidents_shelter_stays_out_though_its_post_names_neither(periods):
    [day] = periods(
        *[(1 + at, f"The Quince Fire is {at + 2} miles from Zandrow") for at in range(4)],
        (6, "The Zandrow College evacuation center is full"),
        (7, "The evacuation center at Ashby High School is full"),
    )
    assert statuses(day) == {"Ashby High School": "full"}


def test_a_flood_elsewhere_closes_no_road_here(posts):
    made = posts(
        *[(at, f"Flooding in Wilmington, North Carolina has reached {at + 2} homes") for at in range(4)],
        (5, "Mill Road in Leland is closed due to flooding"),
        (6, "Kiln Road in Three Forks is closed due to flooding"),
    )
    [day] = crisisbrief.report(made, title="North Carolina flood", timezone="UTC").periods
    assert statuses(day) == {"Mill Road": "closed"}


PARTS = (
    "evacuation order|evacuation warning|lifted|for|in|north of|Penrose|Oak Hill|Brook County|counties|Zone A|"
    "Highway 41|Mill Road|is closed|has reopened|shelter|at|Ashby High School|Church|and|all|,|:|…|-|#|being evacuated"
).split("|")


@given(st.lists(st.sampled_from(PARTS), max_size=14).map(" ".join))
def test_any_jumble_gives_only_known_statuses_of_named_subjects(text):
    for notice in (*notices(text), *departure_notices(text)):
        assert notice.status in CAUTION
        assert notice.subject.strip() and 0 <= notice.position < len(text)
        assert same_subject(*[subject_key(notice.kind, notice.subject)] * 2)
