import html
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO

import pytest
from docx import Document
from scripted_reader import ScriptedReader, marked

from crisisbrief.api.ask import ask
from crisisbrief.api.stream import Stream
from crisisbrief.claims.reader import Reader
from crisisbrief.desk.service import EXPORTS
from crisisbrief.render import render

PHONE = "530-555-0177"
WATER = marked("3 water fire | Boil water notice for Alder Flat after the Heron Fire damaged the pump station.")
MARKED = (
    "3 cause fire | The Heron Fire has burned {area 300} acres and is {contained 5}% contained, {by officials} say.",
    "3 transport fire | {road.closed Mill Road} is closed in both directions because of the Heron Fire.",
    f"2 need fire call=trapped | My father is trapped at {{addr 12 Birch Lane}} by the Heron Fire. Call me on {PHONE}",
    f"3 water fire | {WATER}",
    "2 health fire medical | Residents who use oxygen machines can go to the Alder Flat clinic, which has a generator.",
)
FIRST_DAY = list(enumerate(map(marked, MARKED), 1))


@pytest.fixture
def reader(request):
    """Questions need the real reader's vectors."""
    return Reader if "question" in request.node.name else ScriptedReader


def everything(client, address="/report"):
    """The words of every export."""
    files = {name: client.get(f"/api/incidents/1{address}?format={name}").content for name in EXPORTS}
    return {
        name: Document(BytesIO(data)).element.xml if "docx" in name else data.decode() for name, data in files.items()
    }


@pytest.fixture
def running(client, posts):
    client.add(posts(*FIRST_DAY))
    return client


def test_columns_are_previewed_corrected_and_survive_a_restart(client, open_desk):
    table = f"ref;logged;what was said\n1;03/04/2031 10:00;Mill Road is closed. Call me on {PHONE}\n"
    client.ok("POST", "/files", files={"files": ("C:\\calls\\log.csv", table)})
    assert "In log.csv, '03/04/2031' could be" in client.ok("GET", "/files/1/preview")[0]["problem"]
    assert client.post("/api/incidents/1/files/1/add").status_code == 400
    client.ok(
        "PUT", "/files/1/columns", json={"columns": {"text": "what was said", "time": "logged"}, "day_first": True}
    )
    client = open_desk()
    (post,) = client.ok("GET", "/files/1/preview")[0]["sample"]
    assert (post["time"], post["text"]) == ("2031-04-03T10:00:00Z", "Mill Road is closed. Call me on [phone]")
    assert [client.ok("POST", "/files/1/add") for _ in range(2)] == [{"added": 1}] * 2
    assert client.ok("GET", "")["posts"] == 1


def test_posts_in_any_number_of_parts_give_the_librarys_report(running, posts, monkeypatch):
    screened, screen = [], Stream._screen
    monkeypatch.setattr(Stream, "_screen", lambda self, new: screened.extend(new["id"]) or screen(self, new))
    before = running.ok("GET", "")
    assert (running.add(posts(*FIRST_DAY)), running.ok("GET", "")) == (0, before)
    every = posts(*FIRST_DAY, (30, "The Heron Fire is now 900 acres."), (-5, "Smoke from the Heron Fire is rising."))
    assert (running.add(every), screened) == (2, ["p5", "p6"])
    ours = running.desk.draft(1).report
    whole = (
        Stream(timezone="UTC", reader=ScriptedReader())
        .add(every)
        .analyse(title="Heron Fire", hazard="wildfire")
        .report()
    )
    assert [period.posts for period in ours.periods] == [1, 5, 1]
    assert render(ours, "md") == render(whole, "md")


def test_a_question_gets_cited_posts_or_nothing(running, posts):
    best, *_ = running.ok("GET", "/ask", params={"question": "where can people on oxygen go?"})
    assert (best["sources"], best["posts"][0]["text"]) == (["p4"], FIRST_DAY[4][1])
    assert running.ok("GET", "/ask", params={"question": "is the airport open?"}) == []
    assert "Nothing found" in running.get("/incidents/1/ask?question=cholera").text
    assert ask(posts(*FIRST_DAY), "is the tap water safe to drink?")[0].sources == ("p3",)
    assert PHONE not in repr(found := ask(posts(*FIRST_DAY), "who is trapped?")) and found


def test_contact_details_show_only_on_request(running):
    line = running.line("lead", "Birch Lane")
    running.decide(line, "pin")
    api = ["/review", "/decisions", "/ask?question=father+trapped+Birch+Lane", f"/lines/{line['key']}?", "/report?"]
    pages = ["", "/decisions", api[2], api[3]]
    for address in [*(f"/api/incidents/1{path}" for path in api), *(f"/incidents/1{path}" for path in pages)]:
        text = running.get(address).text
        assert "Birch Lane" in text and PHONE not in text, address
    assert all(PHONE in running.get(f"/api/incidents/1{path}&contacts=true").text for path in api[2:])


def test_drafts_and_published_reports_download_for_the_public(running):
    review = running.ok("GET", "/review")
    running.ok("POST", "/reports", json={name: review[name] for name in ("number", "version", "revision")})
    links = re.findall(r'href="([^"]*format=md[^"]*)"', running.get("/incidents/1/reports").text)
    copies = [running.get(html.unescape(link)).text for link in links]
    assert [("Birch Lane" in text, "for the public" in text) for text in copies] == [(True, False), (False, True)] * 2


def test_decisions_reach_exports_and_answers_and_survive_new_posts_and_a_restart(running, open_desk):
    struck = running.decide(running.line("fact", "Boil water"), "strike")
    running.decide(running.line("lead", "Birch Lane"), "handle")
    running.decide(running.line("figure", "Area"), "correct", value="350 acres", text="Command maps 350 acres.")
    running.add(
        [
            {"id": "earlier", "time": "2031-05-04T00:10:00Z", "text": WATER},
            {"id": "r", "time": "2031-05-05T09:00:00Z", "text": f"RT @ann: {WATER}"},
        ]
    )
    client = open_desk()
    client.settle()
    for format, words in everything(client).items():
        assert "Boil water" not in words, format
        assert format == "geojson" or ("350 acres" in words and "handled" in words), format
    assert client.ok("GET", "/ask", params={"question": "boil water notice"}) == []
    client.ok("DELETE", f"/decisions/{struck['id']}")
    assert "Boil water" in client.get("/incidents/1?period=0").text
    assert [each["undone"] for each in client.ok("GET", "/decisions")] == [True, False, False]


def test_of_two_reviewers_on_one_line_the_second_gets_a_conflict(running):
    line, other = running.line("fact", "Boil water"), running.line("lead", "Birch Lane")

    def decide(line, **wish):
        return running.post(f"/api/incidents/1/lines/{line['key']}/decisions", json={"revision": 0, **wish})

    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda name: decide(line, action="correct", text=f"By {name}", reviewer=name), "ABCD"))
    assert sorted(reply.status_code for reply in replies) == [201, 409, 409, 409]
    (winner,) = running.ok("GET", "/decisions")
    assert all(f"{winner['reviewer']} corrected" in reply.text for reply in replies if reply.is_error)
    assert decide(other, action="handle").status_code == 201
    running.decide(running.line("fact", "By "), "correct", text="Corrected once more.")
    assert running.line("fact", "once more")["mark"] == "corrected"


def test_a_published_report_is_what_was_read_and_never_changes(running, posts):
    read = {
        name: value for name, value in running.ok("GET", "/review").items() if name in ("number", "version", "revision")
    }
    running.add(posts(*FIRST_DAY, (9, marked("3 cause fire | The Heron Fire has burned {area 900} acres."))))
    assert running.ok("POST", "/reports", json=read)["posts"] == 5
    assert running.post("/api/incidents/1/reports", json=read).status_code == 409
    first = everything(running, "/reports/1")
    running.decide(running.line("fact", "Boil water"), "strike")
    refusal = running.post("/api/incidents/1/reports", json=read | {"number": 2, "version": 2})
    assert (refusal.status_code, "struck: Boil water" in refusal.text) == (409, True)
    assert running.publish()["number"] == 2
    notice = running.ok("GET", "/reports/2")["notices"][0]
    assert "900 acres (was 300 acres)" in notice and "withdrawn: “Boil water" in notice
    with closing(sqlite3.connect(running.desk.store.path)) as connection:
        for table in ("publications", "exports"):
            for sql in (
                f"UPDATE {table} SET number = number + 9",
                f"DELETE FROM {table}",
                f"REPLACE INTO {table} SELECT * FROM {table}",
            ):
                with pytest.raises(sqlite3.IntegrityError, match="never changes"):
                    connection.execute(sql)
    assert everything(running, "/reports/1") == first
    assert "no. 1" in first["docx"] and "Boil water" in first["docx"] and PHONE not in str(first)


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "words"),
    [
        ("PUT", "", {"title": " "}, 400, "Name the incident"),
        ("PUT", "", {"title": "a", "timezone": "Mars/Olympus"}, 400, "time zone"),
        ("PUT", "", {"title": "a", "period": "7h"}, 400, "not a period"),
        ("POST", "/posts", [{"colour": "red"}], 400, "which column"),
        ("POST", "/posts", "words", 422, "list"),
        ("POST", "/sources", {"kind": "feed", "address": "file:///etc/hosts"}, 400, "http://"),
        ("POST", "/sources", {"kind": "folder", "address": ""}, 400, "full path"),
        ("POST", "/files/7/add", None, 404, "no file 7"),
        ("GET", "/report", None, 503, "no report yet"),
        ("GET", "/reports/1", None, 404, "no. 1"),
    ],
)
def test_a_mistake_gets_a_status_and_a_reason(client, method, path, body, status, words):
    reply = client.request(method, f"/api/incidents/1{path}", json=body)
    assert (reply.status_code, words in reply.json()["detail"]) == (status, True), reply.text


def test_the_api_describes_every_call_and_offers_no_page_that_needs_the_internet(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert len(paths) > 15 and all(call["description"] for calls in paths.values() for call in calls.values())
    assert [client.get(viewer).status_code for viewer in ("/docs", "/redoc")] == [404, 404]
