"""The first page, read from the Markdown."""

import random
import re

import pytest
from msgspec.structs import replace

from crisisbrief.records import Claim, Development, Entry
from crisisbrief.render import render


def first_page(report):
    page = render(report, "md").decode().partition("## Full lists")[0]
    return re.sub(r" ?\[[\d, ]+\]|\*\*|\\", "", page)


def section(report, heading):
    return first_page(report).partition(f"## {heading}\n")[2].partition("## ")[0].strip()


def changed(report, **fields):
    """With other fields in the overview or the latest period."""
    overview = {name: fields.pop(name) for name in ("developments", "unnamed", "summary") if name in fields}
    periods = (*report.periods[:-1], replace(report.periods[-1], **fields))
    return replace(report, periods=periods, overview=replace(report.overview, **overview))


@pytest.mark.parametrize("seed", range(25))
def test_the_page_never_passes_700_words(crowded, seed):
    draw, latest = random.Random(seed), crowded.periods[-1]
    lists = {name: getattr(latest, name) for name in ("leads", "figures", "parts", "statuses")}
    lists["developments"] = crowded.overview.developments
    some = {name: tuple(draw.sample(every, draw.randint(0, len(every)))) for name, every in lists.items()}
    report = replace(changed(crowded, **some), notices=("Some posts could not be read. " * 9,) * (seed % 4))
    assert len(first_page(report).split()) <= 700


def test_developments_get_most_words_and_lose_the_least_important(crowded):
    told = section(crowded, "Main developments")
    shown = [int(number) for number in re.findall(r"Event(\d+)", told)]
    ranked = sorted(range(60), key=lambda n: -crowded.overview.developments[n].importance)
    assert len(told.split()) >= 380
    assert shown == sorted(shown)
    assert set(ranked[: len(shown) - 2]) <= set(shown)
    assert "- New: Event42 " in told
    assert "- Event8 " in told


def test_a_quoted_post_is_not_told_again_but_another_of_its_sentences_is(crowded):
    texts = ("Floods struck New Bern and Havelock", "The dam upstream is holding")
    told = tuple(Development(text=text, sources=("levee",), topic="impact", importance=1) for text in texts)
    assert section(changed(crowded, developments=told), "Main developments").splitlines()[1:] == [f"- {texts[1]}"]


def test_parts_and_fears_stand_under_their_total(crowded):
    rows = [line.split("|")[1:-1] for line in section(crowded, "Figures").splitlines() if line.startswith("|")]
    assert rows[2] == ["Dead", "5", "5 May 09:00", "up from 2", "the coroner"]
    assert [row[:2] for row in rows[3:6]] == [
        ["Dead, Havelock", "3"],
        ["Dead, New Bern", "2"],
        ["Dead (feared)", "40"],
    ]
    assert section(crowded, "Figures").endswith("No count found: missing.")


def test_a_falling_value_is_never_called_rising(crowded):
    dead = crowded.periods[-1].figures[0]
    fallen = replace(dead, history=(Claim(text="Eight", sources=("two",), value=8, display="8"),))
    assert "|down from 8|" in section(changed(crowded, figures=(fallen,)), "Figures")


def test_leads_keep_their_address_stand_by_place_and_are_all_counted(crowded):
    *lines, _, rest = section(crowded, "Life-safety leads").splitlines()
    found = [re.match(r"- (.+?), trapped: .*?(\d+) Quay Street", line).groups() for line in lines]
    assert found[:2] == [("Havelock", "0"), ("Havelock", "2")]
    assert rest.startswith(f"Also below: {30 - len(lines)} open, 10 old. Not closed: 40 trapped.")


def test_leads_get_the_words_that_developments_leave(crowded):
    assert section(changed(crowded, developments=()), "Life-safety leads").count("please help us") > 50


def test_old_leads_are_not_shown_as_urgent(crowded):
    old = crowded.periods[-1].leads[30:]
    assert (
        section(changed(crowded, leads=old), "Life-safety leads")
        == "Listed below: 10 old. Not closed: 10 trapped. Most often named: Havelock (5), New Bern (5)."
    )


def test_statuses_have_true_counts_with_orders_first(crowded):
    evacuations, shelters, services, roads = section(crowded, "What stands now").splitlines()
    assert evacuations.startswith("- Evacuations: Ordered (27, 4 old), including Zone 0; Zone 1")
    assert all(each in evacuations for each in ("Shelter in place: Dock 0.", "Upper Ward 0"))
    assert shelters.startswith("- Shelters: Open (19), including School 0")
    assert "Grid 0" in services
    assert roads == "- Reported, none by name: roads."


def test_no_word_found_is_said_only_of_what_nothing_speaks_of(crowded):
    bridge = Development(text="A bridge fell and 12 are missing", sources=("levee",), topic="impact", importance=1)
    unnamed = {"shelter": Entry(text="Halls are open to all", sources=("open",))}
    report = changed(crowded, statuses=(), developments=(bridge,), unnamed=unnamed, summary=())
    whole = render(report, "md").decode()
    assert re.findall(r"No word (?:found: |on )(.+?)(?:\.| found)", whole) == [
        "evacuations, services",
        "evacuations",
        "services",
    ]
    assert "No count found" not in whole
    assert "Halls are open to all" in whole


def test_a_report_without_an_overview_opens_on_all_its_periods(rich):
    told = section(rich, "Main developments")
    assert told.index("The levee at Cole Creek") < told.index("New: The river crested")
    assert first_page(rich).index("These posts are fictional.") < first_page(rich).index("## Figures")
