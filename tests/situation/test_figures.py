"""Which count is the headline, which are its parts, and which are only feared."""

import pytest

VOICES = ["Bulletin:", "Update:", "Just in:", "At noon:", "Radio reports", "News at six:", "So sad,", "Wow,"]


def toll(text, flags=""):
    return f"3 toll fire {flags} | {text}"


def dead(number, mark="dead"):
    return f"{{{mark} {number}}} dead in the Marlow Fire"


def many(hour, text):
    return [(hour + at / 20, toll(f"{voice} {text}")) for at, voice in enumerate(VOICES)]


def shown(period):
    return {figure.label: figure.display for figure in period.figures}


@pytest.mark.parametrize(
    ("text", "kind", "label", "display"),
    [
        ("At least {dead 12} died", "dead", "Dead", "at least 12"),
        ("{injured Forty} were hurt", "injured", "Injured", "40"),
        ("{missing A dozen} are missing", "missing", "Missing", "12"),
        ("{cases 1,240} have fallen ill", "cases", "Cases", "1,240"),
        ("{stranded 60} are cut off", "stranded", "Stranded", "60"),
        ("{rescued 31} were flown out", "rescued", "Rescued", "31"),
        ("{evacuated 2.5 lakh} have left", "evacuated", "Evacuated or displaced", "250,000"),
        ("{affected 1.5m} need aid", "affected", "Affected", "1,500,000"),
        ("{destroyed 31} homes are gone", "structures", "Structures destroyed", "31 homes"),
        ("{damaged 8} buildings were scorched", "structures", "Structures damaged", "8"),
        ("{area 900} hectares have burned", "area", "Area burned", "900 hectares"),
        ("{contained 15}% is contained", "containment", "Containment", "15%"),
        ("{outage 22k} customers are dark", "outages", "Without power", "22,000 customers"),
    ],
)
def test_one_news_report_gives_a_figure(periods, text, kind, label, display):
    [day] = periods((1, toll(f"Marlow Fire: {text}")))
    assert [(each.kind, each.label, each.display, each.sources) for each in day.figures] == [
        (kind, label, display, ("p0",))
    ]


def test_a_later_count_replaces_an_earlier_one(periods):
    first, second = periods((1, toll(dead(3))), (5, toll(dead(5))), (30, toll("{by Police} count " + dead(8))))
    [figure] = second.figures
    assert (shown(first), figure.value, figure.trend, figure.speaker) == ({"Dead": "5"}, 8, "rising", "Police")
    assert [step.value for step in figure.history] == [3, 5, 8]


STALE = [*many(1, "#MarlowFire is {contained 0}% contained"), (9, toll("The Marlow Fire is {contained 92}% contained"))]


def test_the_newest_claim_beats_the_stale_majority(periods):
    [day] = periods(*STALE, *many(10, "the Marlow Fire has {contained 0}% containment"))
    [figure] = day.figures
    assert (figure.display, figure.trend, figure.time.hour) == ("92%", "rising", 9)


def test_without_times_containment_is_a_range(periods):
    [whole] = periods(*STALE, timed=False)
    assert [(figure.display, figure.trend) for figure in whole.figures] == [("0% to 92%", None)]


def test_a_late_repost_neither_changes_nor_refreshes_a_figure(periods):
    said = "#MarlowFire has burned {{area {}}} acres and {{outage {}}} customers are without power"
    old = said.format(800, "9,000")
    _, second = periods(
        (1, toll(old)),
        (8, toll(said.format("2,300", "5,400"))),
        *[(30 + at, toll(f"RT @user{at}: {old}")) for at in range(9)],
    )
    assert shown(second) == {"Area burned": "2,300 acres", "Without power": "5,400 customers"}
    assert all(figure.carried and figure.time.hour == 8 for figure in second.figures)


def test_areas_compare_across_units(periods):
    [day] = periods(
        (1, toll("The Marlow Fire covers {area 2,000} acres")),
        (5, toll("The Marlow Fire covers {area 5} square miles")),
    )
    assert shown(day) == {"Area burned": "5 square miles"}


@pytest.mark.parametrize(
    "line",
    [
        toll(dead(500)),
        toll(dead(6)),
        toll(dead(17) + ", how awful", "me"),
        toll("{dead/part 2} firefighters killed in the Marlow Fire"),
        toll("Marlow Fire: {dead 3} dead in {at Penrose}"),
        toll("{dead/more 20} more bodies found after the Marlow Fire"),
        *(toll(dead(20, f"dead/{stance}")) for stance in ("feared", "rumour", "denied", "past", "joke", "other")),
    ],
)
def test_what_does_not_displace_a_corroborated_total(periods, line):
    [day] = periods(*many(1, dead(14)), (9, line))
    assert shown(day) == {"Dead": "14"}


def test_a_higher_count_that_is_not_believed_stands_beside_the_headline(periods):
    [day] = periods(*many(1, dead(14)), (9, toll(dead(17), "me")))
    assert [(rival.value, rival.unconfirmed) for rival in day.figures[0].rivals] == [(17, True)]


def test_an_authority_raises_a_toll_that_a_crowd_goes_on_repeating(periods):
    [day] = periods(*many(1, dead(14)), (5, toll("{by The coroner} counts " + dead(16))), *many(9, "now " + dead(14)))
    assert shown(day) == {"Dead": "16"}


def test_an_authority_outweighs_a_crowds_reposts_of_a_higher_toll(periods):
    crowd = [(1 + at / 10, toll(f"RT @user{at}: they say nothing but its {dead(30)}", "me")) for at in range(12)]
    [day] = periods(*crowd, (9, toll("{by The coroner} counts " + dead(11))))
    assert shown(day) == {"Dead": "11"}


def test_a_correction_withdraws_a_much_repeated_toll(periods):
    first, second = periods(
        *many(1, dead(14)), (30, toll("{by The coroner} says the Marlow Fire killed {dead 11}, not {dead/denied 14}"))
    )
    assert (shown(first), shown(second)) == ({"Dead": "14"}, {"Dead": "11"})
    assert not second.figures[0].rivals


def test_a_retraction_can_leave_none(periods):
    [day] = periods(
        (1, toll(dead(5))),
        (3, toll("{by Sheriff}: word of {dead/denied 5} deaths in the Marlow Fire was wrong. {dead/zero Nobody} died")),
    )
    assert (shown(day), day.feared) == ({"Dead": "none reported"}, ())


def test_a_denied_count_is_not_left_as_unconfirmed(periods):
    [day] = periods(
        (1, toll(dead(200), "me")), (3, toll("{by Police} deny that {dead/denied 200} died in the Marlow Fire"))
    )
    assert (day.figures, day.feared) == ((), ())


def test_one_private_voice_withdraws_nothing(periods):
    [day] = periods((1, toll(dead(5))), (3, toll("no way did {dead/denied 5} die in the Marlow Fire", "me")))
    assert shown(day) == {"Dead": "5"}


def test_an_authority_can_reach_a_count_that_was_once_denied(periods):
    [day] = periods(
        (1, toll("{by Police} deny that {dead/denied 12} died in the Marlow Fire")),
        (9, toll("{by Police} now confirm " + dead(12))),
    )
    assert shown(day) == {"Dead": "12"}


def test_a_first_guess_gives_way_when_posts_go_over_to_a_lower_count(periods):
    [day] = periods(*many(1, dead(60)), *many(9, dead(12)))
    [figure] = day.figures
    assert (figure.value, figure.trend) == (12, None)
    assert [(rival.value, rival.unconfirmed) for rival in figure.rivals] == [(60, False)]


def test_parts_stand_beside_the_total(periods):
    [day] = periods(
        (1, toll("{dead 46} dead in the Marlow Fire, {dead/part 6} nurses among them")),
        (2, toll("Marlow Fire: {dead 9} dead in {at Penrose}")),
        (3, toll("Marlow Fire: {dead 11} dead in {at Penrose}")),
    )
    assert [(figure.value, figure.scope) for figure in day.figures] == [(46, "")]
    assert [(part.value, part.scope) for part in day.parts] == [(11, "Penrose"), (6, "nurses")]


@pytest.mark.parametrize("earlier", [[], [(1, toll("{injured 2} people injured in the Marlow Fire"))]])
def test_the_total_is_never_below_a_part_and_says_whom_it_counts(periods, earlier):
    [day] = periods(*earlier, (5, toll("{injured/part Three} firefighters were injured in the Marlow Fire")))
    assert ([(figure.value, figure.scope) for figure in day.figures], day.parts) == ([(3, "firefighters")], ())


def test_a_count_that_can_fall_is_not_replaced_by_one_towns(periods):
    [day] = periods(
        (1, toll("Marlow Fire: {outage 9,000} without power")),
        (5, toll("Marlow Fire: {outage 6,000} without power in {at Penrose}")),
    )
    assert (shown(day), [part.scope for part in day.parts]) == ({"Without power": "9,000"}, ["Penrose"])


def test_those_in_shelters_are_among_the_evacuated(periods):
    sheltered = (1, toll("{sheltered 400} slept in shelters after the Marlow Fire"))
    [alone], [both] = periods(sheltered), periods(sheltered, (2, toll("{evacuated 3,000} fled the Marlow Fire")))
    assert [(figure.kind, figure.value, figure.scope) for figure in alone.figures] == [
        ("evacuated", 400, "in shelters")
    ]
    assert shown(both) == {"Evacuated or displaced": "3,000", "In shelters": "400"}


MISSING = "{missing 40} people are missing in the Marlow Fire"


@pytest.mark.parametrize(
    ("later", "display"),
    [
        (toll("{missing 25} are still missing in the Marlow Fire"), "25"),
        (toll("{by Police} say {missing/zero all} of the Marlow Fire's missing are found"), "none reported"),
        (toll("pretty sure {missing/zero nobody} is missing in the Marlow Fire", "me"), "40"),
        (toll("{missing/zero Nobody} is missing in {at Penrose} after the Marlow Fire"), "40"),
    ],
)
def test_the_missing_can_be_found_but_not_on_one_voices_word(periods, later, display):
    *_, last = periods(*many(1, MISSING), (30, later))
    assert shown(last) == {"Missing": display}


def test_a_feared_toll_is_never_the_headline_and_goes_when_it_is_reached(periods):
    first, second = periods(
        (1, toll("{dead 9} dead and {dead/feared 20} feared dead in the Marlow Fire")), (30, toll(dead(22)))
    )
    assert (shown(first), [(each.value, each.unconfirmed) for each in first.feared]) == ({"Dead": "9"}, [(20, False)])
    assert (shown(second), second.feared) == ({"Dead": "22"}, ())


@pytest.mark.parametrize(
    ("line", "display"),
    [(toll(dead(4), "me"), "4"), (toll(dead(30, "dead/rumour")), "30"), (toll(dead("Dozens")), "dozens")],
)
def test_what_cannot_be_trusted_is_shown_as_unconfirmed(periods, line, display):
    [day] = periods((1, line))
    assert (day.figures, [(each.display, each.unconfirmed) for each in day.feared]) == ((), [(display, True)])


@pytest.mark.parametrize(
    "line",
    [
        toll("The {event Quince Fire} has left {dead 15} dead"),
        toll("{event Marlow Fire} grows, and the {event Quince Fire} has left {dead 15} dead"),
        toll("As the Marlow Fire burns, a bus crash leaves {dead/other 15} dead"),
        toll("The last fire on that hill left {dead/past 15} dead"),
        toll("Drill: " + dead(15, "dead/joke")),
        "3 toll attack | A gunman has left {dead 15} dead at a mall",
    ],
)
def test_what_is_not_this_incidents_toll(periods, line):
    [day] = periods(*many(1, "the Marlow Fire is {area 300} acres"), (9, line))
    assert (shown(day), day.feared) == ({"Area burned": "300 acres"}, ())


def test_a_sentence_that_never_names_the_incident_counts(periods):
    [day] = periods(
        (1, toll("#MarlowFire is {area 500} acres")),
        (2, toll("The {event Quince Fire} has burned {area 90,000} acres")),
        (9, toll("The blaze had burned {area 2,100} acres by evening.")),
    )
    assert shown(day) == {"Area burned": "2,100 acres"}


@pytest.mark.parametrize(("mark", "display"), [("{missing 4}", "4"), ("{missing/zero none}", "none reported")])
def test_a_count_can_return_to_an_earlier_value(periods, mark, display):
    *_, last = periods(
        (1, toll(f"Marlow Fire: {mark} missing")),
        (10, toll("Marlow Fire: {missing 9} missing")),
        (40, toll(f"{{by Police}} now list {mark} as missing in the Marlow Fire")),
    )
    assert shown(last) == {"Missing": display}


@pytest.mark.parametrize("later", ["{by Police} say " + dead("dozens"), "{dead/more 3} more bodies found #MarlowFire"])
def test_later_word_of_deaths_is_not_hidden_by_none_reported(periods, later):
    [day] = periods((1, toll("{dead/zero No} deaths in the Marlow Fire")), (9, toll(later)))
    assert shown(day) != {"Dead": "none reported"} or day.feared or day.figures[0].rivals


def test_an_authority_can_lower_the_containment(periods):
    *_, last = periods(
        *many(1, "the Marlow Fire is {contained 60}% contained")[:2],
        (30, toll("{by The fire chief} says the Marlow Fire is back to {contained 30}% contained")),
    )
    assert shown(last) == {"Containment": "30%"}


def test_without_a_total_the_largest_part_heads_under_its_name(periods):
    [day] = periods((1, toll(dead(9) + " in {at Penrose}")), (2, toll(dead(7) + " in {at Tolliver}")))
    assert [(each.value, each.scope) for each in (*day.figures, *day.parts)] == [(9, "Penrose"), (7, "Tolliver")]


def test_a_rounded_toll_does_not_replace_the_exact_one(periods):
    [day] = periods(*many(1, dead(272)), (3, toll(f"Nearly {dead(300)}")))
    assert shown(day) == {"Dead": "272"}


def test_a_total_that_posts_go_on_to_lower_is_revised(periods):
    first = (1, toll("{injured 260} hurt in the Marlow Fire"))
    later = (*many(5, "{injured 170} hurt in the Marlow Fire"), *many(9, "Marlow Fire leaves {injured 170} hurt"))
    [day] = periods(first, (1.5, toll("Marlow Fire injures {injured 260}")), *later)
    assert shown(day) == {"Injured": "170"}


def test_a_higher_value_that_nobody_repeats_stops_being_unconfirmed(periods):
    def rivals(*more):
        [figure] = periods(*many(1, dead(12)), (3, toll(dead(90))), *more)[-1].figures
        return [(rival.value, rival.unconfirmed) for rival in figure.rivals]

    assert rivals() == [(90, True)]
    assert rivals(*many(30, f"still {dead(12)}")) == [(90, False)]


def test_fully_contained_is_a_hundred_per_cent(periods):
    [day] = periods(
        (1, toll("Marlow Fire is {contained 93}% contained")),
        (9, toll("Marlow Fire is {contained/all fully} contained")),
    )
    assert shown(day) == {"Containment": "100%"}


def test_a_rounded_repeat_is_no_fall(periods):
    [day] = periods(
        (1, toll("Marlow Fire: {missing 563} missing")), (9, toll("Marlow Fire: more than {missing 560} missing"))
    )
    assert [figure.trend for figure in day.figures] == [None]


def test_the_word_fire_names_no_other_fire(periods):
    [day] = periods((1, toll("Cal {event Fire} update on #MarlowFire: {area 900} acres")))
    assert shown(day) == {"Area burned": "900 acres"}


def test_the_most_named_place_is_not_the_whole_if_a_post_gives_it_as_a_share(periods):
    [day] = periods(
        (1, toll("Marlow Fire has killed {dead 46} across {at Ashby}, {dead/part 11} of them in {at Penrose}")),
        (2, toll("Marlow Fire: {dead 11} died in {at Penrose}")),
        (3, toll("{at Penrose} mourns its {dead 11} dead after the Marlow Fire")),
    )
    assert [(each.value, each.scope) for each in (*day.figures, *day.parts)] == [(46, "Ashby"), (11, "Penrose")]


def test_a_toll_that_is_revised_from_a_higher_one_withdraws_it(periods):
    [day] = periods((1, toll(dead(17))), (2, toll("Marlow Fire toll revised to {dead 7} from {dead/past 17}")))
    assert shown(day) == {"Dead": "7"}
