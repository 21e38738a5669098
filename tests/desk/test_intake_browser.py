"""Files and sources in Chromium. The desk runs in this process, so that it reaches only the stand-in servers."""

import re
import threading

import pytest
from desk.following import atom, days, entry, poll, save, texts
from desk.networks import Bluesky, Mastodon
from desk.test_browser import check, press
from playwright.sync_api import expect

CLOSED, OPEN = "Mill Road is closed at the creek", "Mill Road is open at the creek"
DOUBTFUL = f"id,time,text\n1,03/04/2031 09:00,{CLOSED}\n2,05/04/2031 10:00,Boil all water in Alder Flat\n"
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture
def tab(browser, client, serve):
    """On the Sources page of an empty incident."""
    with browser.new_page(base_url=serve(client.app)) as tab:
        errors = []
        tab.set_default_timeout(60_000)
        tab.on("pageerror", errors.append)
        tab.goto("/incidents/1/sources")
        yield tab
    assert errors == []


def drop(tab, name, text):
    with tab.expect_navigation():
        tab.evaluate(DROP, [name, text])


def choose(scope, control, option):
    scope.get_by_role("combobox", name=control, exact=True).select_option(label=option)


def follow(tab, summary, **fields):
    form = tab.locator("details", has=tab.get_by_text(summary, exact=True))
    form.get_by_text(summary, exact=True).click()
    for label, value in fields.items():
        form.get_by_label(re.compile(f"^{label.replace('_', ' ')}")).fill(str(value))
    press(form, "button", "Follow")


def checked(tab, client, source=1):
    """The source's row, after a poll. Playwright's event loop has this thread, and the fetcher needs its own."""
    (thread := threading.Thread(target=poll, args=[client, source])).start()
    thread.join()
    tab.goto("/incidents/1/sources")
    return tab.locator("#followed li").nth(source - 1)


def remove(row, what):
    row.get_by_text(f"Remove this {what}").click()
    press(row, "button", "Remove for good")


def test_a_wrong_date_order_is_mended_by_uploading_again_or_by_changing_the_columns(tab, client):
    for order, dates in (("March 4", "4 Mar 2031 09:00 to 4 May"), ("3 April", "3 Apr 2031 09:00 to 5 Apr")):
        drop(tab, "log.csv", DOUBTFUL)
        expect(tab.locator(".notice")).to_contain_text("Say which with “03/04 means” under Columns.")
        choose(tab, "03/04 means", order)
        press(tab, "button", "Update the preview")
        expect(tab.locator(".outcome")).to_contain_text(dates)
        press(tab, "button", "Add the posts")
        tab.goto("/incidents/1/sources")
    expect(tab.locator("main")).to_contain_text("2 new posts, in place of 2 earlier ones")
    remove(tab.locator("li", has=tab.locator("#file-1")), "file")
    assert days(client) == ["03 Apr", "05 Apr"]

    press(tab, "link", "Columns")
    choose(tab, "03/04 means", "March 4")
    press(tab, "button", "Update the preview")
    assert days(client) == ["03 Apr", "05 Apr"]
    check(tab, "change")
    press(tab, "button", "Save and read again")
    assert days(client) == ["04 Mar", "04 May"]


def test_the_preview_tells_what_would_be_lost_and_takes_a_header_row_and_other_columns(tab, client):
    rows = [
        "time,text,sheet",
        "when,said,what is needed there",
        f"2031-05-14 09:00,{CLOSED},A crane to lift the fallen tree off the bridge",
        "2031-05-14 09:30,,",
        "ring 530-555-0177,Boil all water in Alder Flat,Bottled water for forty homes on the hill",
        "2031-05-16 18:00,No power in Birch Hollow,A generator for the clinic on Main Street",
    ]
    drop(tab, "log.csv", "\n".join(rows))
    expect(tab.get_by_label("Header row")).to_have_attribute("placeholder", "1")
    tab.get_by_label("Header row").fill("2")
    press(tab, "button", "Update the preview")
    choose(tab, "Text", "said")
    choose(tab, "Time", "when")
    press(tab, "button", "Update the preview")
    expect(tab.locator(".outcome")).to_contain_text("14 May 2031 09:00 to 16 May 2031 18:00; 1 post without a time")
    expect(tab.locator(".outcome")).to_contain_text("1 without text")
    expect(tab.locator(".remarks")).to_contain_text("skipped row 4")
    expect(tab.locator("main")).not_to_contain_text("555-0177")
    tab.locator(".answered summary").click()
    tab.get_by_label("what is needed there", exact=True).uncheck()
    press(tab, "button", "Update the preview")
    expect(tab.locator(".remarks")).to_contain_text("name it with “Also read” under Columns")
    expect(tab.locator("main")).not_to_contain_text("--")
    check(tab, "preview")
    tab.get_by_label("what is needed there", exact=True).check()
    press(tab, "button", "Add the posts")
    assert [any(word in text for text in texts(client)) for word in (CLOSED, "crane", "when")] == [True, True, False]


def test_a_second_drop_adds_to_the_first(tab):
    tab.goto("/")
    tab.evaluate(DROP, ["mistake.txt", "Not this one"])
    tab.get_by_role("button", name="Clear").click()
    for name in ("a.txt", "b.txt"):
        tab.evaluate(DROP, [name, CLOSED])
    tab.locator("input[type=file]").set_input_files({"name": "c.txt", "mimeType": "text/plain", "buffer": b"Help"})
    expect(tab.locator("[data-chosen]")).to_contain_text("a.txt, b.txt, c.txt")
    tab.get_by_role("textbox", name="Name").fill("Egret Flood")
    press(tab, "button", "Start")
    choose(tab.locator(".preview").first, "03/04 means", "3 April")
    drop(tab, "d.txt", OPEN)
    expect(tab.locator(".preview h2")).to_have_text(["a.txt", "b.txt", "c.txt", "d.txt"])
    expect(tab.get_by_label("03/04 means").first).to_have_value("day")


def test_a_folder_with_a_photo_works_and_its_columns_rows_and_posts_can_change(tab, client, tmp_path):
    save(log := tmp_path / "in/log.csv", DOUBTFUL)
    save(tmp_path / "in/fire.jpg", b"\xff\xd8\xff\xe0")
    follow(tab, "A folder on the desk’s machine", Full_path=log.parent)
    expect(row := checked(tab, client)).to_contain_text(re.compile("Stalled.*“03/04 means” under Columns", re.S))
    press(row, "link", "Columns")
    choose(tab, "03/04 means", "3 April")
    press(tab, "button", "Update the preview")
    expect(tab.locator(".outcome")).to_contain_text("3 Apr 2031")
    check(tab, "folder-columns")
    press(tab, "button", "Save and read again")
    expect(checked(tab, client)).to_contain_text(re.compile("Working.*2 posts.*1 file without posts", re.S))
    save(log, DOUBTFUL.replace(CLOSED, OPEN))
    checked(tab, client)
    client.settle()
    page = client.get("/api/incidents/1/report?format=json").text
    assert (OPEN in texts(client), CLOSED in page) == (True, False)
    press(tab, "button", "Stop")
    expect(row).to_contain_text("Stopped")
    remove(row, "source")
    assert (tab.locator("#followed li").count(), texts(client)) == (0, [])


def test_servers_that_answer_200_but_give_nothing_are_stalled_and_a_login_is_never_shown(tab, client, sites):
    site = sites()
    mastodon, bluesky = Mastodon(site, "भूकंप"), Bluesky(site)
    mastodon.access, bluesky.texts = {"local": "disabled", "remote": "disabled"}, [f"Skeet {n}" for n in range(5)]
    site.pages["/feed"] = '{"message": "The service is down for maintenance"}'
    follow(tab, "An RSS, Atom or CAP feed", Feed_address=f"{site.url}/feed")
    follow(tab, "A Mastodon search", Words="#भूकंप", Server=site.url)
    follow(tab, "A Bluesky search", Words="#भूकंप", Server=site.url, Your_handle="desk.example", App=bluesky.password)
    for source, words in enumerate(("Stalled.*not a feed", "Stalled.*hides the posts", "Working.*5 posts"), 1):
        expect(checked(tab, client, source)).to_contain_text(re.compile(words, re.S))
    assert (texts(client), bluesky.password in tab.content()) == (bluesky.texts, False)
    tab.get_by_text("A Bluesky search", exact=True).click()
    check(tab, "followed")

    tab.get_by_text("Remove this source").last.click()
    site.pages["/feed"] = atom(entry("a"))
    (thread := threading.Thread(target=poll, args=[client])).start()
    thread.join()
    expect(tab.locator("#followed li").first).to_contain_text("Working", timeout=30_000)
    expect(tab.get_by_role("button", name="Remove for good")).to_be_visible()
