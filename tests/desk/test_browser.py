"""The real command, in Chromium."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from docx import Document
from playwright.sync_api import expect

WCAG_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]}
TOKEN = "a-token-of-good-length"
CALLS = """ref,logged,what was said
1,2031-05-04 09:00,"The Heron Fire has burned 300 acres, fire officials say."
2,2031-05-04 09:20,Mill Road is closed in both directions because of the Heron Fire.
3,2031-05-04 09:40,My father is trapped at 12 Birch Lane by the Heron Fire and needs rescue. 530-555-0177
4,2031-05-04 10:00,Boil water notice for Alder Flat after the Heron Fire damaged the pump station.
5,2031-05-04 10:30,"Residents who use oxygen can go to the Alder Flat clinic, which has a generator. #HeronFire"
6,2031-05-04 11:00,<script>alert(1)</script> Schools in Alder Flat will be closed on Monday because of the Heron Fire.
"""
DROP = """(text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "calls.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture
def tab(browser, tmp_path):
    """A tab on a fresh desk. The test fails if a page logs an error or asks another server for anything."""
    command = [sys.executable, "-m", "crisisbrief", "serve", "--port", "0", "--data", tmp_path / "desk.sqlite"]
    environment = os.environ | {"CRISISBRIEF_TOKEN": TOKEN}
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as desk,
        browser.new_page() as tab,
    ):
        try:
            address, complaints = re.search(r"http://\S+", desk.stdout.readline())[0], []
            tab.set_default_timeout(120_000)
            tab.on(
                "console", lambda said: said.type == "error" and "409" not in said.text and complaints.append(said.text)
            )
            tab.on("pageerror", complaints.append)
            tab.on("dialog", complaints.append)
            tab.on("request", lambda request: request.url.startswith(address) or complaints.append(request.url))
            tab.goto(address)
            yield tab
            assert complaints == []
        finally:
            desk.kill()


def check(tab, screen):
    """The screen meets WCAG AA and fits a laptop and a phone. Set SCREENSHOTS to a folder to look at it."""
    for width in (360, 1366):
        tab.set_viewport_size({"width": width, "height": 768})
        assert tab.evaluate("document.documentElement.scrollWidth") <= width, screen
        if folder := os.environ.get("SCREENSHOTS"):
            tab.screenshot(path=Path(folder) / f"{screen}-{width}.png", full_page=True)
    results = Axe().run(tab, options=WCAG_AA)
    assert results.violations_count == 0, f"{screen}: {results.generate_report()}"


def press(scope, role, name):
    """By keyboard, as is everything here."""
    control = scope.get_by_role(role, name=name, exact=True)
    with control.page.expect_navigation():
        control.press("Enter")


def test_from_upload_through_review_to_a_published_word_file(tab):
    def line(words):
        return tab.locator(".line", has_text=words).first

    check(tab, "sign-in")
    tab.get_by_label("Token").fill(TOKEN)
    press(tab, "button", "Sign in")
    check(tab, "empty")
    expect(tab.get_by_role("button", name="Open the example")).to_be_visible()
    tab.get_by_role("textbox", name="Name").fill("Heron Fire")
    tab.evaluate(DROP, CALLS)
    press(tab, "button", "Start")

    expect(tab.locator(".posts")).to_contain_text("4 May 2031 09:20")
    tab.get_by_role("combobox", name="Text", exact=True).select_option(label="what was said")
    tab.get_by_role("combobox", name="Time", exact=True).select_option(label="logged")
    press(tab, "button", "Update the preview")
    expect(tab.locator(".posts")).to_contain_text("4 May 2031 09:20")
    check(tab, "columns")
    press(tab, "button", "Add the posts")
    line("Birch Lane").wait_for()

    press(line("Birch Lane"), "link", "Contact details")
    expect(tab.locator("main")).to_contain_text("530-555-0177")
    check(tab, "contacts")
    press(tab, "button", "Mark handled")
    press(line("Mill Road"), "button", "Pin")
    expect(line("Mill Road").locator(".controls")).to_be_focused()
    press(line("300 acres"), "link", "Correct")
    check(tab, "correct")
    tab.get_by_role("textbox", name="Figure").fill("350 acres")
    press(tab, "button", "Save the correction")

    stale = line("Boil water").get_by_role("button", name="Pin")
    api = tab.url.partition("?")[0].replace("/incidents", "/api/incidents")
    key = stale.get_attribute("formaction").split("/")[-2]
    tab.request.post(f"{api}/lines/{key}/decisions", data={"action": "pin", "revision": 3, "reviewer": "Ann"})
    press(line("Boil water"), "button", "Strike")
    expect(tab.get_by_role("alert")).to_contain_text("Ann pinned this line")
    check(tab, "conflict")
    press(tab, "button", "Go back")
    line("Boil water").get_by_role("button", name="Unpin").wait_for()
    press(line("Boil water"), "button", "Strike")
    check(tab, "report")

    tab.get_by_role("textbox", name="Question").fill("where can people on oxygen go?")
    press(tab, "button", "Ask")
    expect(tab.locator(".answers > li").first).to_contain_text("Alder Flat clinic")
    check(tab, "ask")
    for name in ("Sources", "Decisions", "Settings", "Publish"):
        press(tab.get_by_role("navigation"), "link", name)
        if name == "Publish":
            press(tab, "button", "Publish report no. 1")
        check(tab, name.lower())

    with tab.expect_download() as download:
        tab.get_by_role("link", name="Word, report no. 1, for responders").press("Enter")
    assert download.value.suggested_filename == "heron-fire-report-1.docx"
    words = "".join(Document(download.value.path()).element.xpath("//w:t/text()"))
    assert all(said in words for said in ("no. 1", "350 acres", "pinned by a reviewer", "handled", "Birch Lane"))
    assert not any(unsaid in words for unsaid in ("Boil water", "300 acres", "555-0177"))
