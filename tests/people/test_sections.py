import random
from dataclasses import replace

import polars as pl
import pytest

import crisisbrief

BACKGROUND = [f"The Marlow flood has closed Route {number} and crews expect more rain." for number in range(60, 100)]
ROOF = "My parents are trapped on the roof at 41 Tern Street, please send a boat"


@pytest.fixture
def periods(posts):
    def run(*items):
        return crisisbrief.report(posts(*items), title="Marlow flood", hazard="flood", timezone="UTC").periods

    return run


def group(period, name):
    return next(section for section in period.groups if section.group == name)


@pytest.mark.parametrize(
    "voice", ["One house with people trapped inside on the east bank", "Units to Weir Lane, non-ambulatory woman"]
)
def test_one_voice_is_a_lead(periods, voice):
    (period,) = periods(voice, *BACKGROUND)
    assert [(lead.text, lead.sources) for lead in period.leads] == [(voice, ("p0",))]


def test_animals_are_no_lead_and_no_group(periods):
    (period,) = periods("Twelve stranded horses are unaccounted for after the Marlow flood", *BACKGROUND)
    assert not period.leads
    assert not any(section.reports for section in period.groups)


def test_the_same_address_merges_and_different_ones_never_do(periods):
    again = "Still no boat for the couple trapped at 41 Tern St, water rising"
    (period,) = periods(ROOF, again, *(ROOF.replace("41", str(number)) for number in range(100, 220)))
    assert len(period.leads) == 121
    assert [set(lead.sources) for lead in period.leads if len(lead.sources) > 1] == [{"p0", "p1"}]


def test_two_people_sought_in_the_same_words_stay_apart(periods):
    notice = "My brother {} is missing since the Marlow flood, please call 555-010-0199 if you have seen him"
    (period,) = periods(notice.format("Anton Weller"), notice.format("Tomas Brandt"))
    assert len(period.leads) == 2


def test_retold_news_of_a_search_is_one_lead_and_other_people_stay_apart(periods):
    retold = [
        "One man is missing after the flood swept through Marlow",
        "Police searching for man reported missing in Marlow flood",
        "Search continues for a man swept away by the Marlow flood, officials say",
    ]
    others = [
        "A woman is missing after the flood swept through Marlow",
        "One man is missing in Hurley after the flood swept through Marlow",
        "Tomas Brandt is missing after the flood swept through Marlow",
    ]
    (period,) = periods(*retold, *others, *BACKGROUND)
    assert sorted(sorted(lead.sources) for lead in period.leads) == [["p0", "p1", "p2"], ["p3"], ["p4"], ["p5"]]


SEARCH = [
    "Police are searching for Anton Weller, a 44-year-old man swept away by the Marlow flood",
    "Anton Weller, 44, is still missing after the flood in Marlow",
    "Search continues for Anton Weller, missing since the Marlow flood",
    "Anton Weller was last seen by the weir and remains missing after the flood",
    "Crews search the river for Anton Weller, who went missing in the Marlow flood",
]


def test_a_search_is_one_lead_with_or_without_a_name_however_spelt(periods):
    nameless = "One man is missing after the flood swept through Marlow"
    variants = [SEARCH[1].replace("Anton Weller", name) for name in ("Anton Josef Weller", "Anton Wellers")]
    others = [SEARCH[1].replace("Anton Weller", name) for name in ("Antonia Weller", "Anton Brandt", "Mark Brown")]
    others += [
        f"{who} is missing after the flood swept through Marlow" for who in ("A 19-year-old man", "A second man")
    ]
    plain_words = "The flood left a brown mark on the Marlow town hall."
    named = [(25, text) for text in (*SEARCH, *variants)]
    *_, last = periods((1, nameless), *named, *((26, text) for text in (*others, plain_words)))
    assert sorted(len(lead.sources) for lead in last.leads) == [1, 1, 1, 1, 1, 8]


def test_a_search_that_ended_says_so_and_old_news_does_not_reopen_it(periods):
    other = "Tomas Brandt is missing after the flood swept through Marlow"
    found = "The body of Anton Weller, missing since the Marlow flood, was recovered this morning"
    stale = "Anton Weller is missing after the Marlow flood, police say"
    _, second, third = periods(*((1, text) for text in (*SEARCH, other)), (25, found), (49, stale))
    assert [(lead.need, lead.is_open) for lead in second.leads] == [
        ("missing", True),
        ("missing, reported dead", False),
    ]
    assert (second.leads[1].update.text, second.leads[1].outcome) == (found, "reported dead")
    assert [lead.text for lead in third.leads] == [other]


def test_word_from_the_same_street_leaves_a_lead_open(periods):
    *_, last = periods((1, ROOF), (25, "A couple on Tern Street have been rescued from the flood"), (49, BACKGROUND[0]))
    assert [(lead.outcome, lead.is_open) for lead in last.leads] == [("possibly resolved", True)]


@pytest.mark.parametrize(
    ("call", "later"),
    [
        (ROOF, "The body of a man was recovered at 41 Tern Street after the flood"),
        ("I am trapped in my attic in Belle Ravine, please send help", "A man was found dead in Belle Ravine"),
        (f"{ROOF}. Contact Anton Weller", "Anton Weller has been rescued from the flood"),
        ("Anton Weller and Tomas Brandt are missing after the flood", "Anton Weller was found safe after the flood"),
    ],
)
def test_word_that_may_leave_someone_out_closes_no_lead(periods, call, later):
    *_, last = periods((1, call), (2, later), (25, BACKGROUND[0]))
    assert [lead.is_open for lead in last.leads] == [True]


def test_a_new_call_reopens_a_lead(periods):
    over = "The couple at 41 Tern Street have been rescued from the flood"
    *_, last = periods((1, ROOF), (2, over), (25, "Still no boat for the couple trapped at 41 Tern St, water rising"))
    assert [(lead.need, lead.update) for lead in last.leads] == [("trapped", None)]


def test_every_open_lead_is_counted_and_the_latest_period_lists_them_all(periods):
    calls = [(1, ROOF.replace("41", str(number))) for number in range(100, 400)]
    days = periods(*calls, (25, BACKGROUND[0]), (49, BACKGROUND[1]))
    assert [(len(day.leads), day.earlier_leads) for day in days] == [(300, 0), (50, 250), (300, 0)]


def test_someone_missing_for_years_is_no_lead(periods):
    notice = "Help find Tomas Brandt, 15, missing since May 3, 1998 from Marlow. Please share"
    assert not periods((1, notice), (2, BACKGROUND[0]))[0].leads


def test_one_long_post_is_one_lead(periods):
    chat = "The rain has not let up at all since early this morning. " * 7
    (lead,) = periods(f"My parents are trapped by the flood, please help. {chat}We have no food and no water.")[0].leads
    assert lead.need == "trapped"


@pytest.mark.parametrize(
    ("text", "need"),
    [
        ("We need help at 9 Mill Lane since the flood. We are hungry, we cannot find anything.", "food or water"),
        ("the flood is over the kitchen table, me and my mom are on the stairs with nowhere to climb", "in danger"),
    ],
)
def test_a_lead_names_the_need_that_its_words_show(periods, text, need):
    assert [lead.need for lead in periods(text, *BACKGROUND)[0].leads] == [need]


def test_the_trapped_come_before_the_hungry(periods):
    (period,) = periods("We have no food and no water at 9 Mill Lane since the flood, please help us", ROOF)
    assert [lead.need for lead in period.leads] == ["trapped", "food or water"]


def test_a_lead_is_carried_until_a_post_says_it_is_over(periods):
    over = "The couple at 41 Tern Street have been rescued from the flood"
    elsewhere = "The family at 88 Tern Street have been rescued from the flood"
    days = periods((1, ROOF), (25, elsewhere), (49, over), (73, BACKGROUND[0]))
    assert [[(lead.need, lead.carried, lead.sources) for lead in day.leads] for day in days] == [
        [("trapped", False, ("p0",))],
        [("trapped", True, ("p0",))],
        [("trapped, reported safe", True, ("p0", "p2"))],
        [],
    ]


@pytest.mark.parametrize("filler", [3, 12])
def test_a_long_post_keeps_the_need_and_the_address(periods, filler):
    chat = "The rain has not let up at all since early this morning. "
    text = f"{chat * filler}My mother is trapped upstairs by the flood, please help. She lives at 77 Larch Road. {chat}"
    (lead,) = periods(text)[0].leads
    assert "trapped" in lead.text
    assert "77 Larch Road" in lead.text
    assert len(lead.text) <= 200


def test_a_group_says_who_what_and_which_resource(periods):
    text = "Elderly evacuees at the Marlow flood shelter need blankets and insulin."
    (period,) = periods(text, *BACKGROUND)
    (report,) = group(period, "elderly").reports
    assert (report.text, report.sources, report.who) == (text, ("p0",), "elderly")
    assert (report.needs, report.resources) == (("supplies", "medicine"), ("shelter",))
    assert ("group:elderly", "resource:shelter") in {(edge.source, edge.target) for edge in period.graph.edges}


def test_silence_is_counted_and_questioned_where_there_is_cause(periods):
    (period,) = periods("The Marlow flood has left 4,000 homes without power.", *BACKGROUND)
    medical = group(period, "medical")
    assert len(period.groups) == 8
    assert (medical.text, medical.sources) == ("No reports found among 41 posts.", ())
    assert "oxygen" in medical.follow_up.text
    assert medical.follow_up.sources == ("p0",)
    (period,) = periods("The Marlow flood could cause power outages.", *BACKGROUND)
    assert group(period, "medical").follow_up is None


def test_a_quiet_day_carries_a_group_forward(periods):
    text = "The flood has forced the evacuation of a nursing home in Marlow."
    *_, last = periods((1, text), (25, BACKGROUND[0]), (49, BACKGROUND[1]))
    section = group(last, "elderly")
    assert [(report.text, report.carried) for report in section.reports] == [(text, True)]
    assert (section.posts, section.sources) == (0, ("p0",))
    assert section.text.startswith("No new reports among 1 post")


def test_silence_counts_all_posts_so_far(periods):
    *_, last = periods((1, BACKGROUND[0]), (2, BACKGROUND[1]), (25, BACKGROUND[2]))
    assert group(last, "medical").text == "No reports found among 3 posts so far."


def test_a_report_that_says_nothing_yields_to_one_that_does(periods):
    said = "The flood has forced the evacuation of a nursing home in Marlow."
    (period,) = periods(said, "Praying so hard for all the elderly in this flood, love you all", *BACKGROUND)
    assert [report.text for report in group(period, "elderly").reports] == [said]


def test_a_need_ranks_above_an_appeal_and_one_story_takes_one_line(periods):
    appeal = "Donate to the Marlow flood fund, which will support elderly residents for months."
    need = "The flood shelter needs blankets for its elderly evacuees."
    story = [
        "Three residents of a flooded nursing home have died, officials say.",
        "Inquiry opens into how the nursing home where residents died was run during the flood.",
    ]
    shown = [report.text for report in group(periods(appeal, need, *story, *BACKGROUND)[0], "elderly").reports]
    assert shown.index(need) < shown.index(appeal)
    assert sum(text in story for text in shown) == 1


@pytest.mark.parametrize(
    ("where", "names"),
    [("in #NewZealand, NZ", ["New Zealand"]), ("in KAIKOURA, New Zealand", ["Kaikoura"])],
)
def test_places_are_given_once_and_plainly(periods, where, names):
    (report,) = group(periods(f"The flood has forced a nursing home {where} to evacuate.")[0], "elderly").reports
    assert [place.name for place in report.places] == names


def test_chatter_is_no_evidence(periods):
    (period,) = periods("lol my kids love this pizza", "Happy birthday grandma!", *BACKGROUND)
    assert not any(section.sources for section in period.groups)


def test_a_lead_is_not_repeated_where_its_group_has_more_to_say(periods):
    lead = "Elderly couple trapped in their attic at 5 Dock Road, please send help"
    other = "The flood has forced the evacuation of a nursing home in Marlow."
    section = group(periods(lead, other)[0], "elderly")
    assert ([report.text for report in section.reports], set(section.sources)) == ([other], {"p0", "p1"})
    assert group(periods(lead)[0], "elderly").reports[0].sources == ("p0",)


def test_other_languages_are_counted_and_shown(periods):
    notice = "Orden de evacuación para el centro de Marlow por la inundación. Hay un albergue en la calle Cinco."
    (period,) = periods(notice, f"RT @aviso: {notice}", "jaja que buena la fiesta de anoche con mi gente", *BACKGROUND)
    assert [(language.name, language.posts) for language in period.languages] == [("English", 40), ("Spanish", 3)]
    assert [(entry.text, entry.sources) for entry in period.languages[1].shown] == [(notice, ("p0", "p1"))]


def test_another_language_shows_no_earlier_toll(periods):
    early = "La inundación de Marlow deja 12 muertos y varios heridos, según el gobierno."
    late = "Sube a 30 la cifra de fallecidos por las lluvias en Marlow, informan las autoridades."
    (period,) = periods((1, early), (2, late), *((3, text) for text in BACKGROUND))
    assert [entry.text for entry in period.languages[1].shown] == [late]


def test_a_call_that_rests_on_the_taggers_word_comes_last_or_is_counted(posts):
    vague = ["Please help us at the old mill by the flood", "We need help near the bakery since the flood"]
    roads = [f"The Marlow flood has closed Route {number}." for number in range(200)]
    stream = crisisbrief.Stream(timezone="UTC").add(posts(*vague, SEARCH[1], *roads))
    analysis = stream.analyse(title="Marlow flood", hazard="flood")
    urgency = pl.col("text").replace_strict(dict(zip([*vague, SEARCH[1]], [0.85, 0.6, 0.55], strict=True)), default=0)
    (period,) = replace(analysis, passages=analysis.passages.with_columns(urgency=urgency)).report().periods
    assert [(lead.text, lead.doubtful) for lead in period.leads] == [(SEARCH[1], False), (vague[0], True)]
    assert "not listed as leads: 1." in period.notices[0]


def test_the_order_of_the_posts_changes_nothing():
    from crisisbrief.read import EXAMPLE

    posts = crisisbrief.Stream(timezone="UTC").add(EXAMPLE).posts.to_dicts()
    reports = [
        crisisbrief.report(given, timezone="UTC") for given in (posts, random.Random(1).sample(posts, len(posts)))
    ]
    first, second = ([(day.leads, day.groups, day.languages, day.graph) for day in each.periods] for each in reports)
    assert first == second
    ids = {post["id"] for post in posts}
    assert all(set(entry.sources) <= ids for leads, groups, *_ in first for entry in (*leads, *groups))
