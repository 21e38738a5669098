import re

import pytest

from crisisbrief.desk.web import server, views
from crisisbrief.desk.web.guard import Access
from crisisbrief.errors import CrisisbriefError

TOKEN = "a-token-of-good-length"
INCIDENT = {"title": "Heron Fire"}


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8209", 200),
        ("127.0.0.1", 200),
        ("[::1]:9", 200),
        ("evil.test", 400),
        ("localhost.evil.test", 400),
        ("", 400),
    ],
)
def test_only_this_machines_names_are_answered(open_desk, host, status):
    assert open_desk().get("/api/incidents", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 201),
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, 201),
        ({"Origin": "http://evil.test"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
    ],
)
def test_other_sites_cannot_post(open_desk, headers, status):
    client = open_desk()
    assert client.post("/api/incidents", json=INCIDENT, headers=headers).status_code == status
    assert len(client.get("/api/incidents").json()) == (status == 201)


def test_other_sites_may_link_to_a_page_but_not_load_it(open_desk):
    client = open_desk()
    replies = [
        client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": to})
        for to in ("document", "iframe", "script")
    ]
    assert [reply.status_code for reply in replies] == [200, 403, 403]
    assert replies[0].headers["cache-control"] == "no-store"


def test_any_other_address_needs_a_token():
    assert server.access_for("127.0.0.1", None, []).token is None
    assert all(server.access_for(host, None, []).token for host in ("0.0.0.0", "", "::", "desk.test"))
    assert server.access_for("127.0.0.1", None, ["desk.test"]).token
    with pytest.raises(CrisisbriefError, match="too easy"):
        server.access_for("0.0.0.0", "1234", [])


def test_every_route_is_behind_the_token(open_desk):
    client = open_desk(Access(TOKEN))
    for path, methods in client.app.openapi()["paths"].items():
        for method in methods:
            assert (
                client.request(method, re.sub(r"{\w+}", "1", path), headers={"Authorization": "Bearer no"}).status_code
                == 401
            )
    assert client.get("/incidents/1").url.path == "/sign-in"
    assert client.get("/openapi.json", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
    assert client.post("/sign-in", data={"token": "wröng"}).status_code == 401
    assert client.post("/sign-in", data={"token": TOKEN}).url.path == "/"
    assert TOKEN not in str(client.cookies)
    assert client.get("/api/incidents", headers={"Host": "evil.test"}).status_code == 400


def test_uploads_stop_at_the_limit_with_or_without_a_length(open_desk, monkeypatch):
    monkeypatch.setattr(views, "LARGEST_UPLOAD", 10_000)
    client = open_desk()
    client.post("/api/incidents", json=INCIDENT)
    opening = b'--x\r\nContent-Disposition: form-data; name="files"; filename="a.txt"\r\n\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    streamed = client.post(
        "/api/incidents/1/files", content=iter([opening, b"a" * 20_000, b"\r\n--x--\r\n"]), headers=headers
    )
    declared = client.post("/api/incidents/1/files", files={"files": ("a.txt", b"a" * 20_000)})
    for reply in (streamed, declared):
        assert (reply.status_code, "over the limit" in reply.json()["detail"]) == (413, True)
    assert client.ok("GET", "/files") == []


def test_sign_in_returns_only_to_the_desks_own_pages_and_owns_up_to_a_lost_form(open_desk):
    client = open_desk(Access(TOKEN))
    lost = client.post("/incidents/1/layout", headers={"Referer": "http://localhost/incidents/1/layout"})
    assert "was not saved" in lost.text and 'name="after" value="/incidents/1/layout"' in lost.text
    for after in ("//evil.test", "https://evil.test/incidents/", "/\\evil.test"):
        reply = client.post("/sign-in", data={"token": TOKEN, "after": after}, follow_redirects=False)
        assert reply.headers["location"] == "/"
