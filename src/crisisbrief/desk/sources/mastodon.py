"""A Mastodon hashtag or search. A server that hides its feeds, or has no word search, answers with an empty list."""

import re
from collections.abc import Iterator
from urllib.parse import quote

import httpx2 as httpx
import msgspec

from crisisbrief.desk.records import Source
from crisisbrief.desk.sources.fetch import Fetcher, RateLimitedError, Reply, web_address
from crisisbrief.desk.sources.paging import Page, Read, Step, walk
from crisisbrief.desk.sources.social import Posts, decoded, page_of
from crisisbrief.errors import CrisisbriefError

SERVER = "https://mastodon.social"
HASHTAG = re.compile(r"#([^\s!-/:-@\[-^`{-~]+)")  # not \w, which lacks the vowel signs and joiners of many scripts
COMMON_TAG, COMMON_WORD = "#mastodon", "mastodon"  # what any server that answers in earnest finds
WHOSE = {"local": "its own users", "remote": "other servers"}


class Results(msgspec.Struct):
    statuses: Posts


def _search(server: httpx.URL, query: str) -> httpx.URL:
    if tag := HASHTAG.fullmatch(query):
        return server.join(f"/api/v1/timelines/tag/{quote(tag[1])}").copy_with(params={"limit": 40})
    return server.join("/api/v2/search").copy_with(params={"q": query, "type": "statuses", "limit": 40})


def _statuses(reply: Reply) -> Posts:
    if reply.body.lstrip().startswith(b"["):
        return decoded(reply, Posts, "Mastodon")
    return decoded(reply, Results, "Mastodon").statuses


def _finds(fetcher: Fetcher, query: str) -> bool:
    try:
        return bool(_statuses(fetcher.get(_search(fetcher.named, query))))
    except RateLimitedError:
        raise
    except CrisisbriefError:
        return False


def _hidden(fetcher: Fetcher) -> list[str]:
    """Whose posts the server says that it keeps from us. It says so from version 4.5."""
    try:
        instance = msgspec.json.decode(fetcher.get(fetcher.named.join("/api/v2/instance")).body)
        access = instance["configuration"]["timelines_access"]["hashtag_feeds"]
        allowed = ("public", "authenticated") if fetcher.token else ("public",)
        return [whose for part, whose in WHOSE.items() if access[part] not in allowed]
    except (CrisisbriefError, msgspec.MsgspecError, LookupError, TypeError):
        return []


def steps(source: Source, fetcher: Fetcher, read: Read) -> Iterator[Step]:
    def page(address: str) -> Page:
        reply = fetcher.get(web_address(address))
        posts = _statuses(reply)
        older = reply.url.copy_set_param("max_id", posts[-1].get("id")) if posts else None
        if link := reply.head.links.get("next"):
            older = web_address(link["url"], reply.url)
        return page_of(posts, reply, older, read, "Mastodon")

    head = page(str(_search(fetcher.named, source.query)))
    yield from walk(head, page, source.bookmark)
    host, is_tag = fetcher.named.host, HASHTAG.fullmatch(source.query)
    remedy = f"Follow it again with {'another' if source.token else 'an'} access token, or on another server."
    if is_tag and (hidden := _hidden(fetcher)):
        raise CrisisbriefError(f"{host} hides the posts of {' and of '.join(hidden)} from its hashtag feeds. {remedy}")
    if not head.entries and not _finds(fetcher, control := COMMON_TAG if is_tag else COMMON_WORD):
        cause = "hides its hashtag feeds" if is_tag else "has no word search"
        raise CrisisbriefError(f"{host} finds nothing, not even for {control}, so it probably {cause}. {remedy}")
