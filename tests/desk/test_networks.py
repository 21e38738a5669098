"""Mastodon and Bluesky, against stand-ins."""

import logging
from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from desk.following import follow, poll, texts
from desk.networks import Bluesky, Mastodon, toot

from crisisbrief.desk import records
from crisisbrief.desk.service import EXPORTS
from crisisbrief.desk.sources import fetch


def test_mastodon_goes_on_after_a_rate_limit_and_a_restart(client, open_desk, sites):
    server = Mastodon(sites())
    server.toots = [toot(1), toot(2)]
    follow(client, "mastodon", server.url, query="#HeronFire")
    assert poll(client)["posts"] == 2
    server.toots, server.limited = [*map(toot, range(1, 13))], {"7"}
    health = poll(client)
    assert (health["posts"], health["stalled"]) == (8, True)
    assert client.ok("POST", "/sources/1/poll")["due"] == health["due"]
    assert client.desk.store.source(1, 1).due > records.now() + timedelta(minutes=10)
    server.toots, server.limited, client = [*map(toot, range(1, 21))], set(), open_desk()
    assert poll(client)["stalled"] is False
    assert texts(client) == sorted(f"Toot {n}" for n in range(1, 21))


def test_a_mastodon_word_search_needs_a_token_and_leaves_out_private_posts(client, sites):
    server = Mastodon(site := sites())
    server.toots = [toot(1), toot(2, visibility="private"), toot(3, visibility="direct")]
    wanted = {"kind": "mastodon", "address": site.url, "query": "heron & fire"}
    assert "access token" in client.post("/api/incidents/1/sources", json=wanted).json()["detail"]
    client.ok("POST", "/sources", json=wanted | {"token": server.token})
    assert (poll(client)["stalled"], texts(client)) == (False, ["Toot 1"])
    assert "q=heron+%26+fire" in site.requests[0][0].replace("%20", "+")
    assert server.token not in client.get("/incidents/1/sources").text + client.get("/api/incidents/1/sources").text
    server.toots[0] = toot(1, "Toot 1, edited")
    poll(client)
    assert texts(client) == ["Toot 1, edited"]


@pytest.mark.parametrize(
    ("habits", "query", "token", "problem"),
    [
        ({}, "#HeronFire", "", None),
        ({}, "heron", "s3cret", None),
        ({"access": {"local": "authenticated", "remote": "authenticated"}}, "#HeronFire", "s3cret", None),
        ({"access": {"local": "authenticated", "remote": "authenticated"}}, "#HeronFire", "", "hides the posts"),
        ({"access": {"local": "authenticated", "remote": "authenticated"}}, "#HeronFire", "old", "hides its hashtag"),
        ({"access": {"local": "public", "remote": "disabled"}, "toots": [toot(1)]}, "#HeronFire", "", "other servers"),
        ({"access": {"local": "disabled"}, "tells_access": False}, "#HeronFire", "", "hides its hashtag feeds"),
        ({"has_index": False}, "heron", "s3cret", "no word search"),
    ],
)
def test_a_mastodon_server_that_hides_posts_is_told_from_a_quiet_one(client, sites, habits, query, token, problem):
    vars(server := Mastodon(sites())).update(habits)
    follow(client, "mastodon", server.url, query=query, token=token)
    health = poll(client)
    assert problem in health["problem"] if problem else not health["stalled"]


@pytest.mark.parametrize("tag", ["भूकंप", "น้ำท่วม", "வெள்ளம்", "زمین\u200cلرزه", "地震", "Überschwemmung", "col·lapse_2"])
def test_hashtags_in_any_script(client, sites, tag):
    mastodon, bluesky = Mastodon(sites(), tag), Bluesky(site := sites())
    mastodon.toots, bluesky.texts = [*map(toot, range(1, 5))], [tag]
    typed = "\uff03" + tag.replace("Ü", "U\u0308")
    follow(client, "mastodon", mastodon.url, query=typed)
    follow(client, "bluesky", bluesky.url, query=typed)
    assert [(health["posts"], health["problem"]) for health in (poll(client), poll(client, 2))] == [
        (4, None),
        (1, None),
    ]
    assert parse_qs(urlsplit(site.requests[0][0]).query)["q"] == [f"#{tag}"]


@pytest.fixture
def bluesky(sites):
    server = Bluesky(sites())
    server.texts = [f"Heron Fire: skeet {n}" for n in range(7)]
    return server


def sign_in(client, server, password=None):
    login = {"handle": "@desk.example", "password": password or server.password}
    return follow(client, "bluesky", server.url, query="Heron Fire", **login)


def test_without_a_login_bluesky_is_not_paged_and_what_is_missed_is_told(client, bluesky):
    follow(client, "bluesky", bluesky.url, query="Heron Fire")
    assert (poll(client)["problem"], len(texts(client))) == (None, 3)
    assert "Older ones may be missing" in client.desk.store.remarks(1)[1][0]
    bluesky.texts += ["One more", "Two more"]
    assert (poll(client)["problem"], len(texts(client))) == (None, 5)
    bluesky.texts += [f"In a rush {n}" for n in range(5)]
    assert "app password" in poll(client)["problem"]
    assert sign_in(client, bluesky)["id"] == 1
    assert (poll(client)["problem"], texts(client)) == (None, sorted(bluesky.texts))


def test_a_session_is_kept_refreshed_when_it_expires_and_started_again_when_that_fails(client, open_desk, bluesky):
    sign_in(client, bluesky)
    assert (poll(client)["posts"], bluesky.calls) == (7, ["create"])
    client = open_desk()
    assert (poll(client)["problem"], bluesky.calls) == (None, ["create"])
    for calls in (["refresh"], ["refresh"], ["refresh", "create"]):
        bluesky.access, bluesky.calls = "another", []
        bluesky.refresh = "another" if "create" in calls else bluesky.refresh
        bluesky.texts += [f"Skeet {len(bluesky.texts) + n}" for n in range(5)]
        assert (poll(client)["problem"], bluesky.calls, texts(client)) == (None, calls, sorted(bluesky.texts))


def test_bluesky_stops_when_the_allowance_is_spent(client, bluesky):
    bluesky.allowance = 2
    sign_in(client, bluesky)
    assert [poll(client)["posts"] for _ in range(2)] == [6, 7]


def test_a_refused_password_is_not_tried_at_every_poll_and_can_be_replaced(client, bluesky):
    sign_in(client, bluesky, "wrong-pass-word")
    assert "refused the handle or the app password" in poll(client)["problem"]
    assert client.desk.store.source(1, 1).due > records.now() + timedelta(minutes=50)
    sign_in(client, bluesky)
    assert client.desk.store.source(1, 1).due <= records.now()
    assert poll(client)["posts"] == 7


def test_a_password_is_never_shown_logged_or_exported_and_goes_with_its_source(client, bluesky, caplog):
    caplog.set_level(logging.DEBUG)
    wrong, said = "wrong-pass-word", []
    for password in (wrong, bluesky.password):
        said += [sign_in(client, bluesky, password), poll(client), client.desk.store.source(1, 1)]
        said += [client.get(page).text for page in ("/incidents/1/sources", "/incidents/1/sources/1/columns")]
    client.settle()
    said += [client.get(f"/api/incidents/1/report?format={name}&contacts=true").content for name in EXPORTS]
    client.publish()
    pages = ("", "/status", "/settings", "/reports", "/reports/1")
    said += [client.get("/").text, *(client.get(f"/incidents/1{page}").text for page in pages)]
    said += [client.ok("GET", path) for path in ("", "/sources?stopped=true", "/review", "/reports/1")]
    said.append(client.post("/api/incidents/1/sources", json={"kind": "other", "password": wrong}).text)
    secrets = (wrong, bluesky.password, "-jwt-")
    assert not any(secret in repr(said) + caplog.text for secret in secrets)
    client.ok("DELETE", "/sources/1")
    files = list(client.desk.store.path.parent.iterdir())
    assert not any(secret.encode() in file.read_bytes() for secret in secrets for file in files)


def test_a_password_goes_to_the_named_server_alone_and_never_in_the_clear(client, sites, monkeypatch):
    server = Bluesky(site := sites())
    site.pages["POST /xrpc/com.atproto.server.createSession"] = lambda *_: (307, {"Location": "/elsewhere"}, "")
    sign_in(client, server)
    assert ("no redirect" in poll(client)["problem"], len(site.requests)) == (True, 1)
    monkeypatch.setattr(fetch, "is_public", lambda _: True)
    wanted = {"kind": "bluesky", "address": site.url, "query": "flood", "handle": "desk.example", "password": "p"}
    assert "unencrypted" in client.post("/api/incidents/1/sources", json=wanted).json()["detail"]
    assert "both" in client.post("/api/incidents/1/sources", json=wanted | {"handle": ""}).json()["detail"]
