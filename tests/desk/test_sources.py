import json
import os
import time
from datetime import timedelta

import pytest
from desk.following import atom, cap, entry, follow, poll, save, texts
from hypothesis import given
from hypothesis import strategies as st

from crisisbrief.desk import records
from crisisbrief.desk.sources import paging, poller

ORDER = "Evacuation order for Alder Flat because of the Heron Fire"


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 6)), max_size=8), st.integers(1, 5))
def test_paging_leaves_no_gap_however_polls_are_cut_short(rounds, size):
    timeline, got, bookmark = [0], set(), {}

    def page(before):
        ids = [id for id in reversed(timeline) if id < float(before)][:size]
        return paging.Page([*map(str, ids)], str(ids[-1]) if ids else None, iter([("", ids)]))

    for new, steps in [(0, 999), *rounds, *[(0, 999)] * 20]:
        timeline += range(len(timeline), len(timeline) + new)
        for _, step in zip(range(steps), paging.walk(page("inf"), page, bookmark), strict=False):
            got.update(step.reading or ())
            bookmark = json.loads(json.dumps(step.bookmark or bookmark))
    assert (got, bookmark["gaps"]) == (set(timeline), [])


def test_a_feed_is_paged_and_then_asked_for_only_if_changed(client, sites):
    site = sites()
    validators = {"ETag": '"v1"', "Last-Modified": "Sun, 04 May 2031 10:00:00 GMT"}
    site.pages = {
        "/feed": lambda _, asked: (
            (304, {}, "") if asked["If-None-Match"] == '"v1"' else (200, validators, atom(entry("c"), older="2"))
        ),
        "/2": atom(entry("b"), entry("a")),
    }
    follow(client, "feed", f"{site.url}/feed")
    assert poll(client)["posts"] == 3
    version = client.ok("GET", "")["version"]
    assert poll(client)["problem"] is None
    assert [path for path, _ in site.requests] == ["/feed", "/2", "/feed"]
    assert site.requests[-1][1]["If-Modified-Since"] == validators["Last-Modified"]
    assert client.ok("GET", "")["version"] == version


def test_an_alert_stored_under_its_bare_identifier_is_still_cancelled(client, sites):
    client.add([{"id": "a", "text": ORDER, "source_type": "Alert"}, {"id": "b", "text": "A log's row"}])
    site = sites()
    site.pages = {f"/{id}": cap(f"not {id}", ORDER, kind="Cancel", replaces=id) for id in "ab"}
    site.pages["/feed"] = atom(entry("a", "/a"), entry("b", "/b"))
    follow(client, "feed", f"{site.url}/feed")
    poll(client)
    assert [text for text in texts(client) if not text.startswith("Cancelled")] == ["A log's row"]


def test_alerts_replace_and_cancel_each_other_and_exercises_are_left_out(client, sites):
    site = sites()
    site.pages = {
        "/a": cap("a", ORDER),
        "/x": cap("x", "The dam has failed", status="Exercise"),
        "/b": cap("b", f"{ORDER} now includes Birch Hollow", kind="Update", replaces="a"),
        "/c": cap("c", f"{ORDER} now includes Birch Hollow", kind="Cancel", replaces="b"),
        "/feed": atom(entry("x", "/x"), entry("a", "/a")),
    }
    follow(client, "feed", f"{site.url}/feed")
    poll(client)
    assert texts(client) == [f"{ORDER}."]
    client.settle()
    client.decide(client.line("status", "Alder Flat"), "pin")
    site.pages["/feed"] = atom(entry("b", "/b"), entry("x", "/x"), entry("a", "/a"))
    poll(client)
    assert texts(client) == [f"{ORDER} now includes Birch Hollow."]
    site.pages["/feed"] = atom(entry("c", "/c"))
    poll(client)
    assert [path for path, _ in site.requests if path != "/feed"] == ["/x", "/a", "/b", "/c"]
    site.pages |= {"/again": cap("a", "The first alert, in other words"), "/feed": atom(entry("again", "/again"))}
    poll(client)
    assert [text.startswith("Cancelled") for text in texts(client)] == [True]
    client.settle()
    report = client.ok("GET", "/report")
    assert {id.partition("/")[0] for id in report["posts"]} <= {"c"}
    assert report["tally"] | {"merged": 0} == {"read": 1, "merged": 0, "skipped": {"tests or exercises": 1}}
    assert "order" not in [status["status"] for status in report["periods"][-1]["statuses"]]


def test_a_link_to_a_file_or_another_private_server_is_refused_and_told(client, sites, tmp_path):
    site, other = sites(), sites()
    other.pages["/secret"] = cap("s", "Secret")
    (secret := tmp_path / "secret.xml").write_text(cap("s", "Secret"))
    site.pages["/feed"] = atom(entry("1", f"{other.url}/secret"), entry("2", secret.as_uri()), entry("3"))
    follow(client, "feed", f"{site.url}/feed")
    health = poll(client)
    assert (texts(client), other.requests, health["stalled"]) == (["Notice 3"], [], True)
    assert "2 of its alerts" in health["problem"]


def test_an_alert_that_failed_is_counted_and_fetched_later_though_its_entry_has_gone(client, sites):
    site, other = sites(), entry("b").replace("</entry>", '<link href="/page.xml"/></entry>')
    site.pages = {"/feed": atom(entry("a", "/a"), other), "/page.xml": "<html>Only a web page</html>"}
    follow(client, "feed", f"{site.url}/feed")
    assert "404" in poll(client)["problem"]
    assert client.desk.store.remarks(1)[0] == {"linked alerts that could not be fetched": 1}
    site.pages = {"/feed": atom(), "/a": cap("a", ORDER)}
    assert (poll(client)["stalled"], texts(client)) == (False, [f"{ORDER}.", "Notice b"])
    assert client.desk.store.remarks(1)[0] == {}


def test_a_cancellation_that_is_first_answered_with_an_error_page_is_asked_for_again(client, sites):
    site = sites()
    site.pages = {"/feed": atom(entry("c", "/c"), entry("a", "/a")), "/a": cap("a", ORDER), "/c": "<html>Busy</html>"}
    follow(client, "feed", f"{site.url}/feed")
    assert (poll(client)["stalled"], texts(client)) == (True, [f"{ORDER}.", "Notice c"])
    site.pages["/c"] = cap("c", ORDER, kind="Cancel", replaces="a")
    assert (poll(client)["stalled"], texts(client)) == (False, [f"Cancelled: {ORDER} is no longer in effect."])


def test_an_entry_with_a_cap_status_stands_in_until_its_alert_comes(client, sites):
    site, status = sites(), '<status xmlns="urn:oasis:names:tc:emergency:cap:1.2">{}</status></entry>'
    entries = (entry(id, f"/{id}").replace("</entry>", status.format(id)) for id in ("Actual", "Exercise"))
    site.pages["/feed"] = atom(*entries)
    follow(client, "feed", f"{site.url}/feed")
    assert (poll(client)["stalled"], texts(client)) == (True, ["Notice Actual"])
    site.pages["/Actual"] = cap("a", ORDER)
    poll(client)
    assert texts(client) == [f"{ORDER}."]


@pytest.mark.parametrize("at_once", [False, True])
@pytest.mark.parametrize("references", ["b", "a b"])
def test_alert_update_and_cancel_end_the_same_however_they_arrive(client, open_desk, sites, at_once, references):
    site, wider = sites(), f"{ORDER} now includes Birch Hollow"
    alerts = {
        "a": cap("a", ORDER),
        "namesake": cap("a", "Boil water in Pine Ridge", sender="waterworks"),
        "private": cap("p", "Staff meet at the depot", scope="Restricted"),
        "b": cap("b", wider, kind="Update", replaces="a", hour=11),
        "meddler": cap("m", wider, kind="Cancel", replaces="b", sender="waterworks", hour=12),
        "c": cap("c", wider, kind="Cancel", replaces=references, hour=13),
    }
    site.pages = {f"/{name}": alert for name, alert in alerts.items()}
    follow(client, "feed", f"{site.url}/feed")
    orders = []
    for count in [len(alerts)] if at_once else range(1, len(alerts) + 1):
        site.pages["/feed"] = atom(*(entry(name, f"/{name}") for name in reversed(list(alerts)[:count])))
        assert poll(client)["problem"] is None
        orders += [text for text in texts(client) if "Evacuation" in text]
    cancelled = f"Cancelled: {wider} is no longer in effect."
    assert orders == ([] if at_once else [f"{ORDER}."] * 3 + [f"{wider}."] * 2) + [cancelled]
    assert texts(open_desk()) == ["Boil water in Pine Ridge.", cancelled]


@pytest.mark.parametrize(
    "body",
    [
        "<html><body><p>Please sign in to see the alerts for your county, or try again later.</p></body></html>",
        "Service is down",
        "",
        "<rss><chann",
        "<rss><error>Quota exceeded</error></rss>",
        '<feed xmlns="http://www.w3.org/2005/Atom"><error>Quota exceeded</error></feed>',
        "<response><item><title>The database is down</title></item></response>",
        "{}",
        '{"message": "Service unavailable"}',
        '{"id": "7f3a", "timestamp": "2031-05-04T10:00:00Z", "message": "Internal server error"}',
        '{"error": {"code": 498, "message": "Invalid token", "details": []}}',
        '{"errors": [{"id": "e1", "title": "Too many requests"}]}',
        '{"success": false, "items": []}',
        '{"data": {"message": "Down for maintenance"}}',
        '[{"message": "Invalid key"}]',
        '["Invalid key"]',
    ],
)
def test_what_is_not_a_feed_is_a_problem_and_never_a_post(client, sites, body):
    site = sites()
    site.pages["/"] = body
    follow(client, "feed", site.url)
    assert (poll(client)["stalled"], texts(client)) == (True, [])


@pytest.mark.parametrize(
    ("body", "posts"),
    [
        ("[]", 0),
        ('{"type": "FeatureCollection", "features": [], "error": null}', 0),
        ("<rss><channel><title>County</title></channel></rss>", 0),
        ('{"items": [{"id": "a", "message": "Error on the map: Mill Road is closed"}]}', 1),
        ('{"id": "a", "text": "Mill Road is closed"}\n{"id": "b", "text": "Boil all water"}\n', 2),
    ],
)
def test_a_quiet_feed_and_one_in_json_work(client, sites, body, posts):
    site = sites()
    site.pages["/"] = body
    follow(client, "feed", site.url)
    assert (poll(client)["problem"], len(texts(client))) == (None, posts)


def test_files_without_posts_do_not_stall_a_folder_and_are_counted(client, tmp_path):
    others = {"fire.jpg": b"\xff\xd8\xff\xe0", "call.mp3": b"ID3", "Thumbs.dat": bytes(range(32)) * 40}
    for name, content in (others | {"calls.txt": f"{ORDER}\n"}).items():
        save(tmp_path / "in" / name, content)
    follow(client, "folder", tmp_path / "in")
    assert (poll(client)["stalled"], texts(client)) == (False, [ORDER])
    client.settle()
    save(tmp_path / "in/report.html", client.get("/api/incidents/1/report?format=html").content)
    assert (poll(client)["stalled"], texts(client)) == (False, [ORDER])
    assert client.desk.store.remarks(1)[0] == {"pictures, recordings or other files without posts": 3}


def test_a_folder_gives_new_and_grown_files_but_no_half_line(client, tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    (outside := tmp_path / "private.txt").write_text("Not for the desk\n")
    (folder / "link.txt").symlink_to(outside)
    (log := folder / "calls.csv").write_text("id,text\n1,Mill Road is closed\n2,The shelter is open")
    follow(client, "folder", folder)
    poll(client)
    assert texts(client) == ["Mill Road is closed"]
    log.write_text(log.read_text() + " only to animals\n")
    (folder / "more.txt").write_text("Power is out")
    (folder / "bad.json").write_text("[{")
    for name in ("more.txt", "bad.json"):
        os.utime(folder / name, (0, 0))
    assert "bad.json" in poll(client)["problem"]
    assert texts(client) == ["Mill Road is closed", "Power is out", "The shelter is open only to animals"]
    folder.rename(tmp_path / "gone")
    assert "is not there" in poll(client)["problem"]


def test_sources_are_polled_unasked_and_a_silent_one_shows_everywhere(open_desk, tmp_path, monkeypatch):
    monkeypatch.setattr(poller, "TICK", 0.02)
    client = open_desk()
    client.post("/api/incidents", json={"title": "Heron Fire"})
    (folder := tmp_path / "inbox").mkdir()
    (folder / "a.txt").write_text(f"{ORDER}\n")
    follow(client, "folder", folder)
    assert any(time.sleep(0.02) or client.ok("GET", "/sources")[0]["worked"] for _ in range(3000))
    client.settle()
    assert "Stalled" not in client.get("/incidents/1").text
    later = records.now() + timedelta(minutes=10)
    monkeypatch.setattr(records, "now", lambda: later)
    assert all("talled" in client.get(page).text for page in ("/", "/incidents/1", "/incidents/1/ask"))
    assert "has not worked since" in client.ok("GET", "/report")["notices"][0]
