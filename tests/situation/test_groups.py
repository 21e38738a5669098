"""Each group's section, the user's own groups, and other languages."""

import pytest

from crisisbrief.claims.labels import GROUPS

HOME = "3 evacuation fire elderly | The Marlow Fire has emptied a nursing home"


def group(period, name):
    return next(section for section in period.groups if section.group == name)


def quoted(period, name):
    return [report.sources[0] for report in group(period, name).reports]


def test_every_group_has_a_section_with_its_own_posts(periods):
    [day] = periods(*((1, f"2 need fire {name} | Marlow Fire report number {at}") for at, name in enumerate(GROUPS)))
    assert {each.group: each.sources for each in day.groups} == {name: (f"p{at}",) for at, name in enumerate(GROUPS)}


def test_a_report_says_what_is_needed_and_which_resource(periods):
    text = "Elderly evacuees at the Marlow Fire shelter need blankets and insulin."
    [day] = periods((1, f"2 need fire elderly | {text}"))
    [report] = group(day, "elderly").reports
    assert (report.text, report.resources) == (text, ("shelter",))
    assert ("group:elderly", "resource:shelter") in {(edge.source, edge.target) for edge in day.graph.edges}


def test_a_call_says_who_and_what_they_need(periods):
    [day] = periods((1, "2 need - call=supplies elderly | {who Two pensioners} at {addr 5 Dock Road} need insulin"))
    assert [(each.who, each.needs) for each in group(day, "elderly").reports] == [("Two pensioners", ("medicine",))]


def test_silence_counts_all_posts_so_far(periods):
    days = periods((1, "smoky"), (25, "still smoky"))
    assert [group(day, "medical").text for day in days] == [f"No reports found among {n} posts." for n in (3, 4)]


@pytest.mark.parametrize(("grade", "cited"), [(3, ("p0",)), (1, None)])
def test_silence_is_questioned_where_a_report_gives_cause(periods, grade, cited):
    [day] = periods((1, f"{grade} power fire | The Marlow Fire has left the valley without power."))
    question = group(day, "medical").follow_up
    assert (question and question.sources) == cited


def test_a_quiet_day_carries_a_group_forward(periods):
    _, last = periods((1, HOME), (25, "still smoky"))
    section = group(last, "elderly")
    assert ([report.carried for report in section.reports], section.posts, section.sources) == ([True], 0, ("p0",))
    assert section.text.startswith("No new reports among 1 post")


def test_a_need_comes_before_a_prayer_and_one_story_takes_one_line(periods):
    [day] = periods(
        (1, "1 elderly | Praying for all the old folk in the Marlow Fire"),
        (2, "2 toll fire elderly same=home | Care home residents were hurt by the Marlow Fire"),
        (3, "2 toll fire elderly same=home | Marlow Fire burns people in a home for the aged"),
        (4, "2 need fire elderly | Pensioners who fled the Marlow Fire lack beds"),
    )
    section = group(day, "elderly")
    assert quoted(day, "elderly") in (["p3", "p1", "p0"], ["p3", "p2", "p0"])
    assert ([report.doubtful for report in section.reports], section.posts) == ([False, False, True], 4)


@pytest.mark.parametrize(
    "line",
    ["0 elderly | Happy birthday grandma!", "3 evacuation fire elderly | The Quince Fire has emptied a care home"],
)
def test_chatter_and_other_incidents_are_no_evidence(periods, line):
    [day] = periods((1, line))
    assert not any(section.sources for section in day.groups)


def test_the_users_own_groups_need_no_training(periods, tmp_path):
    file = tmp_path / "groups.toml"
    file.write_text(
        '[prisoners]\nwords = ["inmate[s]"]\nhints = ["jail"]\nexcept = ["inmate crew[s]"]\n'
        '[elderly]\nwords = ["almshouse"]\n'
    )
    [day] = periods(
        (1, "2 need fire | Inmates were left in smoky cells by the Marlow Fire"),
        (2, "2 water fire | Taps are dry in the jail since Tuesday"),
        (3, "2 rescue fire | Inmate crews fight the Marlow Fire"),
        (4, "1 | Whoever lit it belongs in jail"),
        (5, "2 damage fire | Flames reached the almshouse overnight"),
        (6, HOME),
        groups=file,
    )
    assert {each.group: set(each.sources) for each in day.groups} == {
        "prisoners": {"p0", "p1"},
        "elderly": {"p4", "p5"},
    }


def test_other_languages_are_counted_and_shown_but_not_with_an_old_toll(periods):
    notice = "Hay agua y comida para los vecinos en la plaza del centro por el incendio"
    [day] = periods(
        (1, f"3 aid fire | {notice}"),
        (2, f"RT @aviso: {notice}"),
        (3, "jaja que buena la fiesta de anoche con mi gente"),
        (4, "3 toll fire | El incendio deja {dead 12} muertos y varios heridos, según el gobierno"),
    )
    assert [(language.name, language.posts) for language in day.languages] == [("Spanish", 4), ("English", 2)]
    assert [(entry.text, entry.sources) for entry in day.languages[0].shown] == [(notice, ("p0", "p1"))]


def test_posts_in_a_language_that_the_reader_lacks_are_counted_at_the_top(report):
    notices = report((1, "สะพานถูกปิดเนื่องจากไฟป่า"), (2, "El puente está cerrado por el incendio")).notices
    assert notices == ("1 post is in languages that may be misread or missed (Thai).",)
