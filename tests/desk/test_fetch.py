"""The fetcher on a stand-in network: names resolve from a table, and requests reach a function."""

import asyncio
import gzip
from datetime import UTC, datetime, timedelta

import httpx2 as httpx
import pytest

from crisisbrief.desk.sources import fetch
from crisisbrief.desk.sources.fetch import Fetcher, named_addresses, pause_asked
from crisisbrief.errors import CrisisbriefError

FEED = httpx.URL("https://feed.test/alerts")
PUBLIC = "93.184.0.1"


@pytest.fixture
def network(monkeypatch):
    names, sent = {"feed.test": [PUBLIC], "other.test": ["93.184.0.2"], "mixed.test": [PUBLIC, "10.0.0.5"]}, []

    def serve(answer):
        def handle(request):
            sent.append(request)
            return answer(request)

        monkeypatch.setattr(fetch, "transport", lambda: httpx.MockTransport(handle))
        monkeypatch.setattr(fetch, "resolve", lambda host: names.get(host, [host]))
        return names, sent

    return serve


def redirect(to):
    return lambda request: (
        httpx.Response(302, headers={"Location": to}) if request.url.path == "/alerts" else httpx.Response(200)
    )


@pytest.mark.parametrize(
    "target",
    "file:///etc/hosts ftp://other.test/a http://127.0.0.1/a http://10.1.2.3/a http://192.168.0.9/a "
    "http://169.254.0.7/a "
    "http://100.64.0.1/a http://0.0.0.0/a http://[::1]/a http://[fd00::1]/a http://[::ffff:10.0.0.1]/a "
    "http://[64:ff9b::a00:1]/a http://[2002:a00:1::]/a http://224.0.0.1/a http://mixed.test/a".split(),
)
def test_a_redirect_cannot_lead_to_a_file_or_a_private_address(network, target):
    _, sent = network(redirect(target))
    with pytest.raises(CrisisbriefError, match="Refused"):
        Fetcher(FEED, []).get(FEED)
    assert len(sent) == 1


def test_the_connection_goes_to_the_address_that_was_checked(network):
    names, sent = network(lambda _: httpx.Response(200))
    fetcher = Fetcher(FEED, named_addresses(FEED))
    fetcher.get(FEED)
    assert (sent[0].url.host, sent[0].headers["host"], sent[0].extensions["sni_hostname"]) == (
        PUBLIC,
        "feed.test",
        "feed.test",
    )
    names["feed.test"] = ["127.0.0.1"]
    with pytest.raises(CrisisbriefError, match="private address"):
        fetcher.get(FEED)
    assert len(sent) == 1


def test_naming_a_private_server_does_not_open_its_other_ports(sites):
    named, other = sites(), sites()
    named.pages = {"/feed": "fine", "/away": lambda *_: (302, {"Location": other.url}, "")}
    url = httpx.URL(f"{named.url}/feed")
    fetcher = Fetcher(url, named_addresses(url))
    assert fetcher.get(url).body == b"fine"
    with pytest.raises(CrisisbriefError, match="private address"):
        fetcher.get(url.join("/away"))
    assert other.requests == []


def test_the_token_stays_with_the_named_server(network):
    _, sent = network(redirect("https://other.test/a"))
    Fetcher(FEED, [], "secret").get(FEED)
    assert [request.headers.get("authorization") for request in sent] == ["Bearer secret", None]


def test_a_reply_is_limited_once_unpacked(sites, monkeypatch):
    monkeypatch.setattr(fetch, "LARGEST", 100_000)
    site = sites()
    site.pages["/"] = lambda *_: (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(3_000_000)))
    with pytest.raises(CrisisbriefError, match="over the limit"):
        Fetcher(httpx.URL(site.url), ["127.0.0.1"]).get(httpx.URL(site.url))


def test_a_server_that_never_finishes_or_only_redirects_is_given_up(network, monkeypatch):
    monkeypatch.setattr(fetch, "SLOWEST", 0.05)
    network(lambda _: asyncio.sleep(3600))
    with pytest.raises(CrisisbriefError, match="took over"):
        Fetcher(FEED, []).get(FEED)
    monkeypatch.setattr(fetch, "SLOWEST", 30)
    network(redirect("/alerts"))
    with pytest.raises(CrisisbriefError, match="redirects too often"):
        Fetcher(FEED, []).get(FEED)


NOON = datetime(2031, 5, 4, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (429, {"Retry-After": "120"}, 120),
        (503, {"Retry-After": "Sun, 04 May 2031 12:10:00 GMT"}, 600),
        (429, {}, 300),
        (429, {"Retry-After": "999999999"}, 86_400),
        (200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "2031-05-04T12:04:00.000Z"}, 240),
        (200, {"RateLimit-Remaining": "0", "RateLimit-Reset": str(int(NOON.timestamp()) + 90)}, 90),
        (200, {"RateLimit-Remaining": "12", "RateLimit-Reset": "90"}, None),
    ],
)
def test_each_way_of_asking_for_a_pause(monkeypatch, status, headers, seconds):
    monkeypatch.setattr(fetch, "now", lambda: NOON)
    assert pause_asked(httpx.Response(status, headers=headers)) == (seconds and NOON + timedelta(seconds=seconds))
