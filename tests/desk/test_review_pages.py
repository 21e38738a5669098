"""A shift's review in Chromium, against a desk whose reader is scripted."""

import pytest
from desk.test_browser import check, press
from desk.test_review import AGAIN, CALL, CLOSED, WATER, dead
from playwright.sync_api import expect
from scripted_reader import ScriptedReader

from crisisbrief.desk.web.guard import Access
from crisisbrief.desk.web.server import application

TOKEN = "a-token-of-good-length"

expect.set_options(timeout=30_000)


@pytest.fixture
def reader():
    return ScriptedReader


@pytest.fixture
def visit(client, browser, serve):
    """Sign in with a browser of one's own, and open a page of the incident."""
    address, people, errors = serve(application(client.desk, Access(TOKEN))), [], []

    def open_page(path=""):
        people.append(browser.new_context(base_url=address))
        tab = people[-1].new_page()
        tab.on("pageerror", errors.append)
        tab.goto(f"/incidents/1{path}")
        sign_in(tab)
        return tab

    yield open_page
    for each in people:
        each.close()
    assert errors == []


def sign_in(tab):
    tab.get_by_label("Token").fill(TOKEN)
    press(tab, "button", "Sign in")


def told(tab, section, words=""):
    """A line of the first page."""
    return tab.locator(f"[data-section={section}] .told", has_text=words).first


def listed(tab, words):
    return tab.locator(".line", has_text=words).first


def go(tab, name):
    press(tab.get_by_role("navigation", name="Desk"), "link", name)


def correct(tab, line, **fields):
    press(line, "link", "Correct")
    for label, value in fields.items():
        tab.get_by_label(label).last.fill(value)
    press(tab, "button", "Save the correction")


def test_only_the_decided_area_changes(client, visit):
    for hour, area in enumerate(("Ashby Brook Colby", "Brook", "Colby")):
        client.say(hour, f"3 evacuation fire | Leave {{evac.order {area}}} now")
    tab, others = visit(), {"Brook": "order", "Colby": "order"}
    press(told(tab, "statuses", "Ashby"), "button", "Strike")
    assert client.now == others
    press(tab, "button", "Undo")
    correct(tab, told(tab, "statuses", "Ashby"), Status="no order")
    assert client.now == others | {"Ashby Brook Colby": "no order"}
    expect(told(tab, "statuses", "Ashby")).to_contain_text("No order: Ashby Brook Colby (corrected)")


def test_the_next_credible_value_stands_after_a_strike(client, visit):
    client.say(1, dead(9), 2, dead(20), 3, dead(20, "killed by the Heron Fire"), 4, dead(12))
    tab = visit()
    press(told(tab, "figures", "20"), "button", "Strike")
    expect(told(tab, "figures", "Dead").locator("b")).to_have_text("12")
    expect(tab.locator("#first-page")).to_contain_text("Reports give 12 dead")
    expect(tab.locator("main")).not_to_contain_text("20 killed")


@pytest.mark.parametrize("button", ["Mark handled", "Strike"])
def test_word_that_came_just_before_the_click_reopens_a_lead(client, visit, button):
    client.say(1, CALL)
    tab = visit()
    client.say(2, AGAIN)
    press(told(tab, "leads"), "button", button)
    expect(told(tab, "leads")).to_contain_text("STILL trapped")
    expect(told(tab, "leads")).to_contain_text("reopened")
    press(told(tab, "leads"), "button", button)
    expect(told(tab, "leads")).to_have_count(0)


def test_later_word_overrides_a_correction_and_says_so(client, visit):
    client.say(1, CLOSED)
    tab = visit()
    correct(tab, told(tab, "statuses", "Mill Road"), Status="open")
    client.say(2, "3 transport fire | {road.closed Mill Road} closed again, bridge washed out")
    expect(tab.locator("#status")).to_contain_text("New posts are in")
    press(tab, "link", "Show the latest report")
    expect(told(tab, "statuses", "Mill Road")).to_contain_text("Closed: Mill Road (overrode a correction)")
    expect(listed(tab, "washed out")).to_contain_text("later word overrode a reviewer's correction")


@pytest.mark.parametrize("form_first", [False, True])
def test_a_second_reviewer_is_shown_the_firsts_value(client, visit, form_first):
    client.say(1, dead(9))
    first, second = visit(), visit()
    if form_first:
        press(told(second, "figures"), "link", "Correct")
    correct(first, told(first, "figures"), Figure="11")
    if form_first:
        second.get_by_label("Wording").fill("From the coroner's list.")
        press(second, "button", "Save the correction")
    else:
        press(told(second, "figures"), "link", "Correct")
        second.get_by_label("Wording").fill("From the coroner's list.")
    expect(second.get_by_role("alert")).to_contain_text("corrected this line to “11”")
    expect(second.get_by_label("Figure")).to_have_value("11")
    assert len(client.ok("GET", "/decisions")) == 1
    press(second, "button", "Save the correction")
    assert [(each.display, each.text) for each in client.report.periods[0].figures] == [
        ("11", "From the coroner's list.")
    ]


def test_publishing_lists_what_was_not_read_and_then_what_has_changed(client, visit):
    client.say(1, dead(9), 2, WATER, 3, CALL, 4, CALL.replace("12 Birch Lane", "5 Elm Row").replace("gran", "son"))
    client.decide(client.line("lead", "Birch"), "handle")
    client.publish()
    tab = visit("/reports")
    expect(tab.locator("#unseen")).to_contain_text("You have not opened the report")
    go(tab, "Report")
    press(told(tab, "leads", "Elm"), "button", "Mark handled")
    go(tab, "Publish")
    expect(tab.locator("#unseen")).to_have_count(0)
    go(tab, "Decisions")
    client.say(5, AGAIN)
    client.decide(client.line("fact", "taps"), "strike", reviewer="Ann")
    go(tab, "Publish")
    for words in ("Struck: The water plant", "(Ann)", "1 post", "STILL trapped"):
        expect(tab.locator("#unseen")).to_contain_text(words)
    check(tab, "unseen")
    client.decide(client.line("figure", "Dead"), "strike")
    press(tab, "button", "Publish report no. 2")
    expect(tab.get_by_role("alert")).to_contain_text("Nothing was published")
    expect(tab.locator("#unseen")).to_contain_text("Struck: Dead: 9")
    press(tab, "button", "Publish report no. 2")
    press(tab, "link", "Report no. 2")
    changes = "withdrawn: Dead, 9", "withdrawn: “The water plant", "reopened: 12 Birch Lane", "handled: 5 Elm Row"
    for words in changes:
        expect(tab.locator("#first-page .notice")).to_contain_text(words)
    check(tab, "published")
    press(tab, "link", "Back to the desk")
    expect(tab.locator("#first-page .notice")).to_contain_text("no change")


def test_a_pin_and_a_correction_keep_each_other_and_a_wrong_correction_is_refused(client, visit):
    client.say(1, dead(9), 2, CALL)
    tab = visit()
    press(told(tab, "figures"), "button", "Pin")
    correct(tab, told(tab, "figures"), Figure="-5", Wording="The coroner counts 7.")
    expect(tab.get_by_role("alert")).to_contain_text("not negative")
    for value in ("5", "7"):
        expect(tab.get_by_role("alert")).to_be_visible()
        tab.get_by_label("Figure").fill(value)
        press(tab, "button", "Save the correction")
    expect(listed(tab, "coroner")).to_contain_text("pinned by a reviewer corrected by a reviewer")
    press(told(tab, "figures"), "button", "Unpin")
    assert [(x.display, x.mark, x.pinned) for x in client.report.periods[0].figures] == [("7", "corrected", False)]
    correct(tab, told(tab, "leads"), Wording="She is at the back of 12 Birch Lane. Ring [phone]")
    expect(tab.locator("main")).not_to_contain_text("555-0177")
    press(told(tab, "leads"), "link", "Contact details")
    expect(tab.locator("main")).to_contain_text("back of 12 Birch Lane. Ring 530-555-0177")


def test_leads_are_worked_as_a_queue(client, visit):
    call = "2 need fire call={} | {} at {{addr {} {} Road, {}}}".format
    calls = [call("trapped", f"Family {n} cannot get out", n, f"Mill{'s' * n}", "Alder Flat") for n in range(1, 13)]
    calls += [call("medical", "Insulin has run out", 70, "Ridge", town) for town in ("Tamsin", "Alder Flat North")]
    client.say(*(each for pair in enumerate(calls) for each in pair))
    tab = visit("/leads?need=medical+care")
    rows = tab.locator(".queue > li")
    expect(rows).to_have_count(2)
    tab.get_by_label("Place").fill("alder flat")
    tab.get_by_label("Need").select_option("trapped")
    press(tab, "button", "Filter")
    expect(rows).to_have_count(12)
    row = rows.nth(9)
    rows.nth(10).get_by_label("Note").fill("Half typed")
    row.get_by_label("Team").fill("Engine 7")
    row.get_by_label("Note").fill("Gate is locked <b>")
    row.get_by_role("button", name="Mark handled").focus()
    before = row.get_attribute("id"), tab.evaluate("scrollY")
    tab.keyboard.press("Enter")
    expect(row.get_by_role("button", name="Reopen")).to_be_focused()
    assert (row.get_attribute("id"), tab.evaluate("scrollY")) == before and before[1] > 0
    expect(rows.nth(10).get_by_label("Note")).to_have_value("Half typed")
    expect(tab.locator("#tally")).to_contain_text("13 open of 14")
    check(tab, "leads")
    row.get_by_role("button", name="Reopen").click()
    expect(row.get_by_role("button", name="Mark handled")).to_be_visible()
    client.decide(client.line("lead", "Family 10 "), "assign", value="Boat 2", reviewer="Ann")
    row.get_by_role("button", name="Mark handled").click()
    expect(row).to_contain_text("Ann assigned this line to “Boat 2”")
    go(tab, "Leads")
    tab.get_by_label("Assigned to").select_option(label="Boat 2")
    press(tab, "button", "Filter")
    expect(rows.get_by_label("Note")).to_have_value("Gate is locked <b>")
    assert "Assigned to: Boat 2" in client.get("/api/incidents/1/report?format=md").text


def test_sections_are_reordered_and_given_a_note(client, visit):
    client.say(1, dead(9), 2, CALL, 3, WATER, 4, CLOSED)
    tab = visit()
    press(tab, "link", "Arrange the first page")
    tab.get_by_label("Figures: note").fill("The coroner briefs at six.")
    press(tab, "button", "Move up: Life-safety leads")
    check(tab, "layout")
    press(tab, "link", "Back to the report")
    order = tab.locator("[data-section]").evaluate_all("all => all.map(each => each.dataset.section)")
    assert order[:3] == ["summary", "leads", "figures"]
    expect(tab.locator("[data-section=figures]")).to_contain_text("Reviewer's note: The coroner briefs at six.")
    check(tab, "arranged")
    export = client.get("/api/incidents/1/report?format=md").text
    assert export.index("## Life-safety leads") < export.index("## Figures") < export.index("briefs at six")


def test_the_status_line_tells_the_truth(client, visit):
    client.say(1, dead(9))
    client.ok("POST", "/files", files={"files": ("more.txt", "Smoke over the ridge")})
    client.ok("POST", "/files/1/add")
    client.settle()
    tab = visit("?period=0")
    status = tab.locator("#status")
    client.ok("PUT", "", json={"title": "Heron Complex", "timezone": "UTC"})
    expect(status).to_contain_text("settings or sources have changed")
    client.ok("DELETE", "/files/1/posts")
    expect(status).to_contain_text("Posts were removed")
    tab.context.clear_cookies()
    expect(status).to_contain_text("You are signed out")
    press(status, "link", "Sign in")
    sign_in(tab)
    assert tab.url.endswith("/incidents/1?period=0")
    press(tab, "button", "Sign out")
    tab.goto("/incidents/1/decisions")
    sign_in(tab)
    expect(tab.get_by_role("heading", level=1)).to_have_text("Review decisions")
    client.ok("DELETE", "")
    expect(status).to_contain_text("has been deleted")
