"""Decisions on one report, applied to a later one. The reports are made by hand, so each case is exact."""

from datetime import UTC, datetime, timedelta

from crisisbrief.desk.records import Decision, Publication
from crisisbrief.desk.review import news
from crisisbrief.desk.review.apply import Review
from crisisbrief.desk.review.lines import report_lines
from crisisbrief.desk.review.rulings import WITHHELD, Rulings
from crisisbrief.records import (
    Claim,
    Fact,
    Figure,
    GroupReport,
    GroupSection,
    Lead,
    Period,
    Post,
    Report,
    Status,
    Tally,
)

START = datetime(2031, 5, 4, tzinfo=UTC)
NOON = START + timedelta(hours=12)
WATER = "The water plant on Mill Road has shut down and taps are dry."
CALL = "Two people trapped on a roof at 12 Mill Road."
UPDATE = "Heron Fire is 9,000 acres and 10% contained."


def period(day=0, **sections):
    start = START + timedelta(days=day)
    return Period(**{"start": start, "end": start + timedelta(days=1), "posts": 9, "facts": ()} | sections)


def report(*periods, **sections):
    periods = periods or (period(**sections),)
    return Report(title="Heron Fire", hazard="wildfire", method="brief", timezone="UTC", tally=Tally(), periods=periods)


def fact(text, sources, section="new"):
    return Fact(text=text, sources=tuple(sources), importance=1, section=section)


def lead(text, sources):
    return Lead(text=text, sources=tuple(sources), need="trapped", urgency=1)


def claim(value, sources, text=None, unit=" acres"):
    return {
        "text": text or f"Now {value:,}{unit}.",
        "sources": tuple(sources),
        "value": value,
        "display": f"{value:,}{unit}",
    }


def area(*claims, label="Area"):
    return Figure(**claims[-1], kind="area", label=label, trend="rising", history=tuple(Claim(**c) for c in claims))


def road(name, status, sources, text=None, others=()):
    return Status(
        text=text or f"{name} is {status}.",
        sources=tuple(sources),
        kind="road",
        subject=name,
        status=status,
        others=others,
    )


def decision(action, on, words="", **more):
    line = next(line for line in report_lines(on) if words in f"{line.subject} {line.value}")
    return Decision(id=1, action=action, line=line.to_json(), time=NOON, revision=1, **more)


def reviewed(later, *decisions, posts=(), gone=""):
    known = {post.id: post for post in posts}

    def lookup(ids):
        return {id: known.get(id, Post(id=id, text="")) for id in ids if id not in gone}

    return Review(Rulings(decisions, lookup)).report(later)


def test_a_strike_follows_the_claim_to_a_new_quotation_a_repost_and_other_sections():
    struck = decision("strike", report(facts=(fact(WATER, "ab"),)))
    voice = GroupReport(text=WATER, sources=("a",))
    group = GroupSection(
        text="Where: Mill Road.", sources=("a",), group="rural", label="Rural", posts=1, reports=(voice,)
    )
    first = period(facts=(fact("Water plant on Mill Road has shut down, officials say.", "cb"),), groups=(group,))
    result = reviewed(report(first, period(1, facts=(fact(f"Wow. {WATER}", "z", None),))), struck)
    assert [each.facts for each in result.periods] == [(), ()]
    assert result.periods[0].groups[0].text == "No reports found among 9 posts."
    assert result.posts == {}
    assert "took out 2 lines" in result.periods[0].notices[0]


def test_a_strike_spares_the_articles_other_sentences_and_later_different_word():
    struck = decision("strike", report(facts=(fact(WATER, "a"),)))
    spared = (
        fact("Schools stay closed until Friday.", "a"),
        fact("The water plant on Mill Road has not shut down.", "x"),
    )
    assert reviewed(report(facts=(fact(WATER, "a"), *spared)), struck).periods[0].facts == spared


def test_a_struck_figure_gives_way_to_the_one_before_and_never_hides_a_later_one():
    history = [claim(900, "a"), claim(9000, "b", UPDATE)]
    contained = area(claim(10, "b", UPDATE, "%"), label="Containment")
    before = report(figures=(area(*history), contained), facts=(fact(UPDATE, "b", None),))
    struck = decision("strike", before, "9,000")
    now = reviewed(before, struck).periods[0]
    assert [(each.display, each.text) for each in now.figures] == [("900 acres", "Now 900 acres."), ("10%", WITHHELD)]
    assert (now.facts, now.figures[0].trend) == ((), None)
    (later,) = reviewed(report(figures=(area(*history, claim(9500, "cb")),)), struck).periods[0].figures
    assert (later.value, [each.value for each in later.history]) == (9500, [900, 9500])


def test_a_corrected_figure_holds_until_a_later_one_comes():
    before = report(figures=(area(claim(9000, "a")),))
    corrected = decision("correct", before, text="Command says 900 acres.", value="900 acres")
    (same,) = reviewed(report(figures=(area(claim(9000, "ba", "It is 9,000 acres")),)), corrected).periods[0].figures
    assert (same.value, same.display, same.mark) == (900, "900 acres", "corrected")
    (later,) = reviewed(report(figures=(area(claim(9000, "a"), claim(9500, "c")),)), corrected).periods[0].figures
    assert (later.display, later.mark, [each.value for each in later.history]) == ("9,500 acres", None, [900, 9500])


def test_a_range_loses_a_struck_end():
    low, high = claim(100, "a"), claim(500, "b")
    ranged = report(
        figures=(Figure(**high | {"display": "100 to 500 acres"}, kind="area", label="Area", rivals=(Claim(**low),)),)
    )
    for words, left in [("100 acres", "500 acres"), ("100 to 500", "100 acres")]:
        assert reviewed(ranged, decision("strike", ranged, words)).periods[0].figures[0].display == left


def test_a_struck_status_spares_the_other_road_and_a_later_closure():
    both = "Highway 4 and Highway 49 are closed."
    before = report(
        statuses=(
            road("Highway 4", "closed", "a", both, (road("Highway 4", "open", "o"),)),
            road("Highway 49", "closed", "a", both),
        )
    )
    struck = decision("strike", before, "Highway 4 closed")
    assert [(s.subject, s.status) for s in reviewed(before, struck).periods[0].statuses] == [
        ("Highway 4", "open"),
        ("Highway 49", "closed"),
    ]
    again = road("Highway 4", "closed", "n")
    assert reviewed(report(statuses=(again,)), struck).periods[0].statuses == (again,)


def test_a_corrected_sentence_takes_its_wrong_figure_with_it():
    figures = (area(claim(9000, "a", UPDATE)), area(claim(10, "a", UPDATE, "%"), label="Containment"))
    corrected = decision("correct", report(facts=(fact(UPDATE, "a"),)), text=(text := UPDATE.replace("9,000", "900")))
    now = reviewed(report(facts=(fact(UPDATE, "a"),), figures=figures), corrected).periods[0]
    assert [(each.text, each.mark) for each in (*now.facts, *now.figures)] == [(text, "corrected")] * 2
    assert now.figures[0].label == "Containment"


def test_a_pinned_line_stays_unless_its_post_is_withdrawn():
    pinned, later = decision("pin", report(facts=(fact(WATER, "a"),))), report(period(), period(1), period(2))
    kept = [[(each.mark, each.carried) for each in p.facts] for p in reviewed(later, pinned).periods]
    assert kept == [[("pinned", False)], [], [("pinned", True)]]
    assert not any(each.facts for each in reviewed(later, pinned, gone="a").periods)
    (doubted,) = reviewed(report(facts=(fact(WATER, "a", None),)), pinned).periods[0].facts
    assert (doubted.section, doubted.mark) == ("new", "pinned")


def test_a_pinned_status_never_outlives_later_word():
    pinned, reopened = (
        decision("pin", report(statuses=(road("Mill Road", "closed", "a"),))),
        road("Mill Road", "open", "b"),
    )
    assert reviewed(report(statuses=(reopened,)), pinned).periods[0].statuses == (reopened,)


def test_a_handled_lead_survives_reposts_but_reopens_for_a_new_call():
    handled = decision("handle", report(leads=(lead(CALL, "a"),)))

    def mark(text, hours):
        posts = [Post(id="a", text=CALL), Post(id="b", text=text, time=NOON + timedelta(hours=hours))]
        return reviewed(report(leads=(lead(text, "ba"),)), handled, posts=posts).periods[0].leads[0].mark

    anew = "Nobody has come to 12 Mill Road and the flames are at the porch."
    assert [mark(f"RT @ann: {CALL}", 1), mark(anew, -1), mark(anew, 1)] == ["handled", "handled", None]


def test_the_report_says_when_a_struck_figure_is_reported_anew():
    struck = decision("strike", report(figures=(area(claim(900, "a")),)))
    official = Post(id="b", text="Command confirms an area of 900 acres.", time=NOON + timedelta(hours=5))
    now = reviewed(report(figures=(area(claim(900, "ab")),)), struck, posts=[official]).periods[0]
    assert (now.figures, "again report" in now.notices[-1]) == ((), True)


def test_a_pinned_lead_is_carried_as_it_last_stood():
    first = period(leads=(lead(CALL, "a"),))
    safe = period(1, leads=(Lead(text=CALL, sources=("a", "b"), need="trapped, since reported safe", urgency=0.1),))
    (carried,) = reviewed(report(first, safe, period(2)), decision("pin", report(first))).periods[2].leads
    assert (carried.need, carried.carried) == ("trapped, since reported safe", True)


def test_an_undone_decision_changes_nothing():
    before = report(facts=(fact(WATER, "a"),))
    assert reviewed(before, decision("strike", before, undone=True)) == before


def test_the_next_report_says_what_is_new():
    first = report(
        facts=(fact(WATER, "a"),), figures=(area(claim(900, "b")),), statuses=(road("Mill Road", "closed", "c"),)
    )
    second = report(
        facts=(fact(WATER, "xa"), fact("Schools stay closed until Friday.", "d", "lifelines")),
        figures=(area(claim(1200, "e")),),
        statuses=first.periods[0].statuses,
        leads=(lead(CALL, "f"),),
    )
    publication = Publication(number=1, time=NOON, reviewer="", posts=0, version=1)
    changes = news.changes(second, first, publication, [])
    assert changes == ["1 new life-safety lead", "1 new fact", "Area: 1,200 acres (was 900 acres)"]
    told = news.with_news(second, first, publication, changes)
    assert [each.section for each in told.periods[0].facts] == ["lifelines", "new"]
    assert told.notices[0].startswith("Since report no. 1 (4 May 2031 12:00): 1 new life-safety lead;")
