"""A desk with a client, and web servers on loopback. No test can send a packet anywhere else."""

import json
import socket
import threading
import time
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import httpx2 as httpx
import pytest
import uvicorn
from fastapi.testclient import TestClient
from scripted_reader import marked

from crisisbrief.api.following import Tailoring
from crisisbrief.claims.reader import Reader
from crisisbrief.desk.service import Desk
from crisisbrief.desk.sources import fetch, poller
from crisisbrief.desk.web.guard import Access
from crisisbrief.desk.web.server import application


class Client(TestClient):
    """The API of one desk, with short cuts for its first incident."""

    def __init__(self, desk, access=None):
        super().__init__(application(desk, access or Access()), base_url="http://localhost")
        self.desk = desk

    def ok(self, method, path, **options):
        reply = self.request(method, f"/api/incidents/1{path}", **options)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def settle(self):
        for _ in range(18_000):
            progress = self.ok("GET", "")["progress"]
            if not progress["stage"]:
                assert progress["problem"] is None
                return
            time.sleep(0.01)
        pytest.fail("the report was never finished")

    def add(self, posts):
        added = self.ok("POST", "/posts", json=posts)["added"]
        self.settle()
        return added

    def line(self, kind, words):
        """The latest line of a kind that holds these words."""
        lines = self.ok("GET", "/review")["lines"]
        return [x for x in lines if x["kind"] == kind and words in f"{x['subject']} {x['value']} {x['text']}"][-1]

    def say(self, *items):
        """Add marked posts, each after its hour: `say(1, "3 toll fire | ...")`. Their ids are h1 and so on."""
        hours, lines = items[::2], items[1::2]
        times = (datetime(2021, 5, 4, tzinfo=UTC) + timedelta(hours=hour) for hour in hours)
        posts = zip(hours, times, lines, strict=True)
        return self.add([{"id": f"h{hour}", "time": at.isoformat(), "text": marked(line)} for hour, at, line in posts])

    @property
    def report(self):
        return self.desk.draft(1).report

    @property
    def now(self):
        """The value of each figure and status, by its subject."""
        period = self.report.periods[-1]
        return {each.label: each.display for each in period.figures} | {x.subject: x.status for x in period.statuses}

    def decide(self, line, action, **more):
        wish = {"action": action, "revision": self.ok("GET", "")["revision"], **more}
        return self.ok("POST", f"/lines/{line['key']}/decisions", json=wish)

    def publish(self):
        review = self.ok("GET", "/review")
        return self.ok("POST", "/reports", json={name: review[name] for name in ("number", "version", "revision")})


@pytest.fixture
def reader():
    """A module whose posts are marked gives `ScriptedReader` in its place."""
    return Reader


@pytest.fixture
def open_desk(tmp_path, reader):
    """Open the desk's file. Opening it again closes it first, as a restart does."""
    opened = []

    def open_it(access=None):
        if opened:
            opened.pop().close()
        opened.append(Desk(tmp_path / "data" / "desk.sqlite", Tailoring(reader=reader)))
        return Client(opened[0], access)

    yield open_it
    for desk in opened:
        desk.close()


@pytest.fixture
def client(open_desk):
    """A desk with one empty incident."""
    client = open_desk()
    client.post("/api/incidents", json={"title": "Heron Fire", "hazard": "wildfire", "timezone": "UTC"})
    return client


class Site(ThreadingHTTPServer):
    """`pages` maps a path to a body, or to a function from query and headers to status, headers and body.

    For a post, the path follows `POST `, and the function gets the JSON in place of the query.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.requests = {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        self.answer(address.path, dict(parse_qsl(address.query)))

    def do_POST(self):
        self.answer(f"POST {self.path}", json.loads(self.rfile.read(int(self.headers["Content-Length"])) or "{}"))

    def answer(self, path, sent):
        self.server.requests.append((self.path, self.headers))
        page = self.server.pages.get(path, lambda *_: (404, {}, ""))
        status, headers, body = page(sent, self.headers) if callable(page) else (200, {}, page)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def sites(monkeypatch):
    """Start servers. The desk reaches only these, asks no real resolver, and polls only when a test says so."""
    started = []

    class Fenced(httpx.AsyncHTTPTransport):
        async def handle_async_request(self, request):
            if (request.url.host, request.url.port) not in {site.server_address for site in started}:
                pytest.fail(f"the desk tried to reach {request.url}")
            return await super().handle_async_request(request)

    def start():
        started.append(site := Site())
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        return site

    monkeypatch.setattr(fetch, "transport", lambda: Fenced(verify=False))
    monkeypatch.setattr(fetch, "resolve", lambda host: [host])
    monkeypatch.setattr(poller, "TICK", 3600)
    yield start
    for site in started:
        site.shutdown()
        site.server_close()


@pytest.fixture
def serve():
    """Serve an application on loopback for a browser, and give its address."""
    running = []

    def start(app):
        listener = socket.create_server(("127.0.0.1", 0))
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
        running.append((server, thread := threading.Thread(target=server.run, args=[[listener]])))
        thread.start()
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    yield start
    for server, thread in running:
        server.should_exit = True
        thread.join()
