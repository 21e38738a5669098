"""Searches on Mastodon and Bluesky."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

import httpx2 as httpx
import msgspec

from crisisbrief.desk.records import Source
from crisisbrief.desk.sources.fetch import Fetcher, Reply, web_address
from crisisbrief.desk.sources.paging import Page, Read, Step, walk
from crisisbrief.errors import CrisisbriefError
from crisisbrief.read import Upload

HASHTAG = re.compile(r"#(\w+)")

Posts = list[dict[str, Any]]


def _mastodon_search(server: httpx.URL, query: str) -> httpx.URL:
    if tag := HASHTAG.fullmatch(query):
        return server.join(f"/api/v1/timelines/tag/{quote(tag[1])}").copy_with(params={"limit": 40})
    return server.join("/api/v2/search").copy_with(params={"q": query, "type": "statuses", "limit": 40})


def _mastodon_results(reply: Reply) -> tuple[Posts, httpx.URL | None]:
    found = msgspec.json.decode(reply.body, type=Posts | dict[str, Posts])
    posts = found["statuses"] if isinstance(found, dict) else found
    if link := reply.head.links.get("next"):
        return posts, web_address(link["url"], reply.url)
    return posts, reply.url.copy_set_param("max_id", posts[-1]["id"]) if posts else None


def _bluesky_search(server: httpx.URL, query: str) -> httpx.URL:
    return server.join("/xrpc/app.bsky.feed.searchPosts").copy_with(params={"q": query, "sort": "latest", "limit": 100})


def _bluesky_results(reply: Reply) -> tuple[Posts, httpx.URL | None]:
    found = msgspec.json.decode(reply.body, type=dict[str, Any])
    older = reply.url.copy_set_param("cursor", str(found["cursor"])) if found.get("cursor") else None
    return msgspec.convert(found["posts"], Posts), older


class Network(NamedTuple):
    server: str  # if the user names none
    search: Callable[[httpx.URL, str], httpx.URL]
    results: Callable[[Reply], tuple[Posts, httpx.URL | None]]


NETWORKS = {
    "mastodon": Network("https://mastodon.social", _mastodon_search, _mastodon_results),
    "bluesky": Network("https://api.bsky.app", _bluesky_search, _bluesky_results),
}


def steps(source: Source, fetcher: Fetcher, read: Read) -> Iterator[Step]:
    network = NETWORKS[source.kind]

    def page(address: str) -> Page:
        reply = fetcher.get(web_address(address))
        try:
            posts, older = network.results(reply)
        except (msgspec.MsgspecError, KeyError, RecursionError) as error:
            raise CrisisbriefError(
                f"{reply.url.host} does not answer as {source.kind.capitalize()} does. Check the server's address."
            ) from error
        reading = read(Upload(f"{reply.url.host}.json", msgspec.json.encode(posts)))
        return Page(
            [str(post.get("uri") or post.get("id")) for post in posts],
            str(older) if older else None,
            iter([(address, reading)]),
        )

    return walk(page(str(network.search(fetcher.named, source.query))), page, source.bookmark)
