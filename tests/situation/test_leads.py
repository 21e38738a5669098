"""Which calls are one lead, and what closes it."""

import pytest


def trapped(address="41 Tern Street", who="{who My parents}"):
    return f"2 need - call=trapped | {who} are trapped on the roof at {{addr {address}}}, please send help"


def sought(name):
    return f"2 need - call=missing same=sought | My brother {{name {name}}} is missing, call me if you have seen him"


ROOF, QUIET = trapped(), "still smoky here"
AGAIN = "2 need - call=trapped | Still nobody for the couple stuck at {addr 41 Tern St}"
OVER = "2 rescue - safe | The couple at {addr 41 Tern Street} have been rescued"


def test_one_voice_is_a_lead_with_its_address_people_and_groups(periods):
    [day] = periods((1, ROOF.replace("call=", "elderly call=")))
    [lead] = day.leads
    assert (lead.need, lead.address, lead.people, lead.groups) == (
        "trapped",
        "41 Tern Street",
        "My parents",
        ("elderly",),
    )
    assert (lead.sources, lead.is_open, lead.doubtful) == (("p0",), True, False)


def test_the_same_address_merges_and_different_ones_never_do(periods):
    [day] = periods((1, ROOF), (2, AGAIN), *((3, trapped(f"{number} Tern Street")) for number in range(100, 130)))
    assert len(day.leads) == 31
    assert [set(lead.sources) for lead in day.leads if len(lead.sources) > 1] == [{"p0", "p1"}]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (sought("Anton Weller"), sought("Tomas Brandt")),
        (trapped("Tern Street"), "2 need - call=medical | A man on {addr Tern Street} cannot breathe"),
        (trapped("41 Tern Street"), trapped("41 Mill Street")),
        (trapped("Flat 2, 41 Tern Street"), trapped("Flat 5, 41 Tern Street")),
    ],
)
def test_other_people_stay_apart(periods, one, other):
    [day] = periods((1, one), (2, other))
    assert len(day.leads) == 2


def test_a_search_is_one_lead_however_it_is_told(periods):
    told = [
        "Police are searching for {name Anton Weller}, 44",
        "No trace yet of {name Anton Josef Weller}",
        "One man is missing by the weir",
    ]
    [day] = periods(*((at + 1, f"2 need - call=missing same=search | {text}") for at, text in enumerate(told)))
    assert [sorted(lead.sources) for lead in day.leads] == [["p0", "p1", "p2"]]


@pytest.mark.parametrize(
    ("call", "later", "need"),
    [
        (ROOF, OVER, "trapped, reported safe"),
        (sought("Anton Weller"), "2 rescue - safe | {name Anton Weller} was found well", "missing, reported safe"),
        (sought("Anton Weller"), "2 toll - died | {name Anton Weller} was found dead", "missing, reported dead"),
    ],
)
def test_word_of_the_same_people_closes_a_lead(periods, call, later, need):
    first, second = periods((1, call), (30, later))
    [before], [after] = first.leads, second.leads
    assert (before.is_open, before.update) == (True, None)
    assert (after.is_open, after.need, after.update.sources, after.key) == (False, need, ("p1",), before.key)


TWO = "2 need - call=missing | {name Anton Weller} and {name Tomas Brandt} are missing"


@pytest.mark.parametrize(
    ("call", "later"),
    [
        (ROOF, OVER.replace("41", "88")),
        (ROOF, OVER.replace("41 ", "")),
        (ROOF, "2 toll - died | The body of a man was recovered at {addr 41 Tern Street}"),
        (ROOF, "2 rescue - | The dog from 41 Tern Street was rescued"),
        (TWO, "2 rescue - safe | {name Anton Weller} was found well"),
        (sought("Anton Weller"), "2 rescue - safe | {name Anton Brandt} was found well"),
    ],
)
def test_word_that_may_leave_someone_out_closes_no_lead(periods, call, later):
    [day] = periods((1, call), (2, later))
    assert [lead.is_open for lead in day.leads] == [True]


def test_a_lead_closes_when_the_last_of_its_people_is_found(periods):
    found = "2 rescue - safe | {{name {}}} was found well"
    days = periods((1, TWO), (25, found.format("Anton Weller")), (49, found.format("Tomas Brandt")))
    assert [day.leads[0].outcome for day in days] == [None, "possibly resolved", "reported safe"]


def test_a_rescue_without_a_call_is_no_lead_and_closes_no_later_one(periods):
    first, second = periods((1, OVER), (30, ROOF))
    assert (first.leads, [lead.is_open for lead in second.leads]) == ((), [True])


def test_a_new_call_reopens_a_lead_and_a_repost_does_not(periods):
    days = periods((1, ROOF), (2, OVER), (25, ROOF.replace(" | ", " | RT @ann: ")), (49, AGAIN), period="day")
    assert not any(lead.is_open for day in days[:2] for lead in day.leads)
    assert [(lead.need, lead.update) for lead in days[2].leads] == [("trapped", None)]


def test_a_lead_is_carried_and_after_days_is_marked_old(periods):
    days = periods((1, ROOF), (25, QUIET), (100, "what a week"))
    assert [[(lead.carried, lead.old, lead.is_open) for lead in day.leads] for day in days] == [
        [(False, False, True)],
        [(True, False, True)],
        [(True, True, True)],
    ]


def test_every_open_lead_is_counted_and_the_latest_period_lists_them_all(periods):
    calls = [(1, trapped(f"{number} Tern Street")) for number in range(100, 160)]
    days = periods(*calls, (25, QUIET), (49, "what a week"))
    assert [(len(day.leads), day.earlier_leads) for day in days] == [(60, 0), (50, 10), (60, 0)]


def test_the_most_dangerous_come_first_and_the_closed_last(periods):
    needs = ["shelter", "supplies", "help", "missing", "medical", "trapped"]
    calls = [(2, f"2 need - call={need} | {need} at {{addr {at + 1} Mill Lane}}") for at, need in enumerate(needs)]
    [day] = periods((1, ROOF), *calls, (3, OVER))
    assert [lead.need for lead in day.leads] == [
        *("trapped", "medical care", "missing", "in danger", "food or water", "shelter", "trapped, reported safe")
    ]


@pytest.mark.parametrize("filler", [3, 7])
def test_a_long_post_is_one_lead_that_keeps_the_plea_and_the_address(periods, filler):
    chat = "".join(f"The wind has not let up for {hours} hours by my count now. " for hours in range(2, 2 + filler))
    text = f"{chat}My mother is trapped upstairs, please help. She lives at {{addr 77 Larch Road}}, by the mill."
    [day] = periods((1, f"2 need - call=trapped | {text}"))
    [lead] = [lead for lead in day.leads if lead.address]
    assert "trapped" in lead.text
    assert "77 Larch Road" in lead.text


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (sought("Anton Weller"), sought("Antonia Weller")),
        (trapped("Flat 2, 5 Tern Street"), trapped("Flat 5, 2 Tern Street")),
        (trapped("Highway 41"), "2 need - call=medical | A man is bleeding at {addr 900 Highway 41}"),
    ],
)
def test_people_who_share_some_words_stay_apart(periods, one, other):
    [day] = periods((1, one), (2, other))
    assert len(day.leads) == 2


@pytest.mark.parametrize(
    ("call", "later", "timed"),
    [
        (ROOF, "2 rescue - safe | {name Ada Voss} was led out of {addr 41 Tern Street}", True),
        (TWO.replace("Brandt", "Weller"), "2 rescue - safe | {name Anton Weller} was found well", True),
        (ROOF, OVER, False),
    ],
)
def test_word_of_one_of_several_or_of_unknown_time_closes_no_lead(periods, call, later, timed):
    [day] = periods((1, call), (2, later), timed=timed)
    assert [lead.is_open for lead in day.leads] == [True]
