"""What each decision does to the report, through the API. The reader is scripted, so each case is exact."""

import pytest
from scripted_reader import ScriptedReader

from crisisbrief.render import render
from crisisbrief.review.marks import WITHHELD

WATER = "3 water fire same=taps | The water plant on Mill Road has shut down and taps are dry."
CALL = "2 need fire call=trapped elderly | {who My gran} is trapped at {addr 12 Birch Lane}, ring me on 530-555-0177"
AGAIN = "2 need fire call=trapped | Nobody came, she is STILL trapped at {addr 12 Birch Lane}"
CLOSED = "3 transport fire | {road.closed Mill Road} is closed in both directions."


def dead(number, words="people have died in the Heron Fire", by=""):
    return f"3 toll fire | {by and f'{{by {by}}}: '}{{dead {number}}} {words}"


@pytest.fixture
def reader():
    return ScriptedReader


def text(client, **options):
    return render(client.report, "md", **options).decode()


def refusal(client, line, **wish):
    wish = {"action": "correct", "revision": client.ok("GET", "")["revision"], "text": line["text"]} | wish
    reply = client.post(f"/api/incidents/1/lines/{line['key']}/decisions", json=wish)
    assert reply.status_code == 400, reply.text
    return reply.json()["detail"]


def test_a_struck_fact_takes_reposts_and_other_wordings_but_no_denial_or_other_place(client):
    spared = (
        "3 water fire same=taps | The water plant on Mill Road has not shut down.",
        "3 water fire same=taps | The water plant in Redding has shut down and taps are dry.",
    )
    client.say(1, WATER, 2, "3 water fire same=taps | Taps dry as the plant on Mill Road stops pumping")
    client.decide(client.line("fact", "taps are dry"), "strike")
    client.say(
        30, WATER.replace("| ", "| RT @ann: "), 31, "3 water fire same=taps | Pumps stopped at the Mill Road works"
    )
    assert "Mill Road" not in text(client) and "struck 1 line" in text(client)
    assert "again give what a reviewer struck or corrected, on: Water (1 post)" in text(client)
    for hour, post in zip((50, 80), spared, strict=True):
        client.say(hour, post)
        assert client.desk.draft(1).marks.review.allows(post.partition("| ")[2], (f"h{hour}",), None)


def test_deciding_on_a_fact_hides_no_later_closure_and_no_figure_that_it_still_gives(client):
    road, toll = "3 transport fire same=shut | ", "3 toll fire same=toll me | "
    client.say(
        1, road + "{road.closed Route 4} is blocked", 2, toll + "{dead 9} dead", 3, toll + "{dead Nine} are dead"
    )
    client.decide(client.line("fact", "Route 4"), "strike")
    client.decide(client.line("fact", "dead"), "correct", text="So far 9 are dead.")
    assert client.now == {"Dead": "9"}
    client.say(4, road + "A slide blocks {road.closed Route 4}")
    assert client.now == {"Dead": "9", "Route 4": "closed"}


def test_a_decision_on_one_sentence_of_a_long_post_spares_the_others(client):
    first = "The county has opened a claims office for farmers whose orchards burned on the ridge above the valley. "
    second = "Schools across the district will stay shut until inspectors have checked every roof for embers. "
    third = "The governor will tour the burned area on Friday with federal staff and members of the legislature. "
    client.say(
        1, f"3 aid fire | {first}{second}{third}{first.replace('farmers', 'ranchers').replace('county', 'state')}"
    )
    client.decide(client.line("fact", "Schools across"), "strike")
    client.decide(client.line("fact", "governor"), "correct", text="The governor comes on Saturday.")
    told = [each.text for each in client.report.overview.developments]
    assert "The governor comes on Saturday." in told and any("claims office" in each for each in told)
    assert not any("Schools" in each or "Friday" in each for each in told)


def test_a_struck_figure_leaves_the_summary_the_developments_the_answers_and_other_quotations(client):
    client.say(1, dead(9), 2, "3 toll fire | Heron Fire: {dead 40} dead and {injured 12} injured", 3, dead(40))
    client.decide(client.line("figure", "Dead 40"), "strike")
    (_, injured), summary = client.report.periods[-1].figures, client.report.overview.summary
    assert (client.now, injured.text) == ({"Dead": "9", "Injured": "12"}, WITHHELD)
    assert summary[-1].text == "Reports give 9 dead and 12 injured."
    assert not any("40" in each.text for each in client.report.overview.developments)
    answers = client.ok("GET", "/ask", params={"question": "How many people have died?"})
    assert answers[0]["text"].startswith("Dead: 9.") and not any("40" in each["text"] for each in answers)


def test_only_a_new_authority_brings_a_struck_figure_back(client):
    client.say(1, dead(9), 2, dead(40, by="Police"))
    client.decide(client.line("figure", "Dead 40"), "strike")
    client.say(3, dead(40, "killed by the Heron Fire"), 4, dead(40, "lives lost to the Heron Fire", "Police"))
    assert client.now == {"Dead": "9"} and "again give what a reviewer struck or corrected, on: Dead (2" in text(client)
    client.say(5, dead(40, "bodies recovered from the Heron Fire", "Coroner"))
    assert client.now == {"Dead": "40"}


def test_a_corrected_figure_beats_all_that_was_seen_and_gives_way_to_later_word(client):
    client.say(1, dead(8), 26, dead(12), 27, "3 toll fire | {dead/part Two} nurses died in the Heron Fire")
    client.decide(client.line("figure", "Dead 12"), "correct", value="5", text="The coroner counts 5.")
    client.say(28, dead(8, "killed by the Heron Fire"))
    first, last = client.report.periods
    assert [(each.display, each.mark) for each in (*first.figures, *last.figures)] == [("8", None), ("5", "corrected")]
    assert [each.display for each in last.parts] == ["2"] and "Reports give 5 dead" in text(client)
    client.say(29, dead(7))
    assert [(each.display, each.mark) for each in client.report.periods[-1].figures] == [("7", "overrode")]


def test_correcting_an_earlier_period_leaves_later_ones(client):
    client.say(1, dead(8), 26, dead(12))
    client.decide(client.line("figure", "Dead 8"), "correct", value="6", text="It was 6.")
    assert [period.figures[0].display for period in client.report.periods] == ["6", "12"]


def test_corrections_of_one_line_stack_and_unstack(client):
    client.say(1, "3 cause fire | The Heron Fire has burned {area 300} acres")
    made = [client.decide(x := client.line("figure", "Area"), "correct", value=v, text=x["text"]) for v in ("350", "9")]
    assert client.now == {"Area burned": "9 acres"} and "A reviewer gives this as 9 acres." in text(client)
    for decision, left in zip(reversed(made), ("350 acres", "300 acres"), strict=True):
        client.ok("DELETE", f"/decisions/{decision['id']}")
        assert client.now == {"Area burned": left}


def test_a_part_and_a_fear_are_decided_apart_from_their_total(client):
    client.say(1, dead(9), 2, "3 toll fire | {dead/part Two} nurses died", 3, "3 toll fire | {dead/feared 50} feared")
    client.decide(client.line("figure", "nurses"), "correct", value="3", text="Three nurses died.")
    client.decide(client.line("figure", "50"), "strike")
    period = client.report.periods[-1]
    assert ([each.display for each in (*period.figures, *period.parts)], period.feared) == (["9", "3"], ())


def test_a_struck_status_gives_way_to_the_one_before_and_never_hides_a_later_one(client):
    client.say(1, CLOSED, 2, "3 transport fire | {by Police}: {road.open Mill Road} and {road.open Route 4} are open")
    client.decide(client.line("status", "Mill Road reopened"), "strike")
    assert client.now == {"Mill Road": "closed", "Route 4": "reopened"}
    client.say(3, "3 transport fire | {by Police}: traffic is moving on {road.open Mill Road}")
    assert client.now["Mill Road"] == "reopened"


def test_word_on_all_areas_is_struck_for_one_of_them(client):
    orders = "3 evacuation fire | Leave {evac.order Tamsin} and {evac.order Low Ferry} now"
    client.say(1, orders, 2, "3 evacuation fire | {by Sheriff}: {evac.lifted/all All} Heron Fire orders have ended")
    client.decide(client.line("status", "Tamsin lifted"), "strike")
    assert client.now == {"Tamsin": "order", "Low Ferry": "lifted"}


@pytest.mark.parametrize("value", ["open", "passable with care"])
def test_an_old_post_that_comes_late_overrides_no_correction(client, value):
    client.say(5, CLOSED)
    client.decide(client.line("status", "Mill Road"), "correct", value=value, text="Crews have cleared it.")
    client.say(2, "3 transport fire | A tree blocks {road.closed Mill Rd}", 6, CLOSED.replace("| ", "| RT @ann: "))
    assert client.now == {"Mill Road": value}
    client.say(7, "3 transport fire | {road.closed Mill Road} closed again, bridge washed out")
    assert [(x.status, x.mark, x.sources) for x in client.report.periods[-1].statuses] == [
        ("closed", "overrode", ("h7",))
    ]


def test_a_corrected_sentence_takes_only_its_wrong_figure_with_it(client):
    client.say(1, "3 cause fire | Heron Fire is {area 9,000} acres and {contained 10}% contained")
    client.decide(client.line("fact", "9,000"), "correct", text=(words := "Heron Fire is large and 10% contained"))
    assert client.now == {"Containment": "10%"}
    assert [each.text for each in (*client.report.overview.developments, *client.report.periods[0].figures)] == [
        words
    ] * 2


def test_wrong_corrections_are_refused(client):
    client.say(1, dead(9), 2, CLOSED, 3, CALL, 4, "3 cause fire | The Heron Fire is {contained 10}% contained")
    toll = client.line("figure", "Dead")
    for value in ("-5", "about −5", "2.5", "many", "5 and 700"):
        assert "not negative" in refusal(client, toll, value=value), value
    assert "at most 100" in refusal(client, client.line("figure", "Containment"), value="140")
    assert "does not agree" in refusal(client, toll, value="5", text="Police count 7 dead.")
    wording = CLOSED.partition("| ")[2].replace("{road.closed Mill Road}", "Mill Road")
    client.decide(client.line("status", "Mill Road"), "correct", value="open", text="Crews have cleared it.")
    assert "does not agree" in refusal(client, client.line("status", "Mill Road"), value="open", text=wording)
    assert "Write the detail out" in refusal(client, client.line("lead", "Birch"), text="Ring [phone] or [phone]")


def test_a_pinned_fact_stays_until_it_is_struck_or_replaced(client):
    client.say(1, WATER, 2, CLOSED, 3, "2 aid fire | The bakery is handing out bread")
    for words in ("taps are dry", "both directions", "bakery"):
        client.decide(client.line("fact", words), "pin")
    client.say(60, "3 transport fire | {by Police}: {road.open Mill Road} is open", 61, "1 | Thinking of you all")
    front = text(client).partition("## Full lists")[0]
    assert "taps are dry" in front and "bakery" in front and "both directions" not in front
    client.decide(client.line("fact", "bakery"), "strike")
    assert "bakery" not in text(client)


@pytest.mark.parametrize(("action", "closed"), [("handle", ["handled"]), ("strike", [])])
def test_a_closed_lead_survives_reposts_and_a_restart(client, open_desk, action, closed):
    client.say(5, CALL, 6, WATER)
    client.decide(client.line("lead", "Birch"), action)
    client.say(1, CALL.replace("| ", "| RT @ann: "), 7, CALL.replace("| ", "| RT @bo: "))
    (client := open_desk()).settle()
    assert [lead.mark for lead in client.report.periods[-1].leads] == closed
    client.say(2, AGAIN)
    (lead,) = client.report.periods[-1].leads
    assert (lead.is_open, lead.mark, lead.update.sources) == (True, "reopened", ("h2",))


def test_earlier_periods_count_only_the_leads_that_are_still_open(client, monkeypatch):
    monkeypatch.setattr("crisisbrief.situation.leads.MOST_CARRIED", 1)
    calls = [
        f"2 need fire call=trapped | Trapped at {{addr {n} {road} Road}}" for n, road in enumerate(("Ash", "Elm"), 1)
    ]
    client.say(1, calls[0], 2, calls[1], 3, CALL, 30, WATER, 60, CLOSED)
    assert client.report.periods[1].earlier_leads == 2
    client.decide(client.line("lead", "Ash"), "handle")
    assert client.report.periods[1].notices == ("Open life-safety leads listed under earlier periods only: 1.",)
    client.decide(client.line("lead", "Elm"), "strike")
    assert (client.report.periods[1].earlier_leads, client.report.periods[1].notices) == (0, ())


def test_the_public_copy_has_no_work_on_leads_and_names_none_that_changed(client):
    client.say(1, CALL, 2, "2 need fire call=trapped | Trapped at {addr Quill Cottage, 4 Elm}")
    client.publish()
    client.decide(client.line("lead", "Quill"), "strike")
    client.decide(client.line("lead", "Birch"), "note", text="Zebedee has the key")
    client.decide(client.line("lead", "Birch"), "assign", value="Engine 7")
    ours, public = (render(client.report, "json", public=each).decode() for each in (False, True))
    assert all(word in ours and word not in public for word in ("Quill", "Zebedee", "Engine 7"))
    assert "a lead withdrawn" in public


def test_the_next_report_says_what_is_new_and_nothing_else(client):
    client.say(1, WATER, 2, dead(9), 3, CLOSED, 4, CALL)
    client.publish()
    assert client.ok("GET", "/review")["changes"] == []
    client.say(26, dead(12), 27, "3 schools fire | Schools stay shut until Friday.")
    client.decide(client.line("fact", "taps"), "correct", text="The plant runs at half power.")
    changes = client.ok("GET", "/review")["changes"]
    assert changes[0].startswith("corrected: “The water plant") and changes[0].endswith("half power.”")
    assert changes[1:] == ["Dead: 12 (was 9)", "2 new facts", "2 more posts read"]
    assert {each.sources for each in client.report.overview.developments if each.new} == {("h26",), ("h27",)}
