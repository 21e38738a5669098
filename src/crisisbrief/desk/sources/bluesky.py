"""A Bluesky search. Its public server gives only the newest page; older ones need a login, whose tokens expire."""

from collections.abc import Iterator
from contextlib import suppress

import httpx2 as httpx
import msgspec

from crisisbrief.desk.records import Source
from crisisbrief.desk.sources.fetch import Fetcher, RefusedError, Reply, web_address
from crisisbrief.desk.sources.paging import Page, Read, Step, digest, left_out, walk
from crisisbrief.desk.sources.social import Posts, decoded, page_of
from crisisbrief.errors import CrisisbriefError

SERVER, LOGIN_SERVER = "https://api.bsky.app", "https://bsky.social"
REMEDY = "Follow the search again with your handle and an app password."


class LoginError(CrisisbriefError):
    """The server refuses the password, and trying it at every poll would lock the account."""


class Tokens(msgspec.Struct, rename="camel"):
    access_jwt: str
    refresh_jwt: str


class Results(msgspec.Struct):
    posts: Posts
    cursor: str | None = None


def _is_stale(refusal: RefusedError) -> bool:
    return refusal.status == 401 or any(name in refusal.body for name in (b'"ExpiredToken"', b'"InvalidToken"'))


def _ask(fetcher: Fetcher, method: str, token: str, content: dict[str, str] | None = None) -> None:
    fetcher.token = token
    reply = fetcher.post(f"/xrpc/com.atproto.server.{method}", content)
    tokens = decoded(reply, Tokens, "Bluesky")
    if not (both := tokens.access_jwt + tokens.refresh_jwt).isascii() or not both.isprintable():
        raise CrisisbriefError(f"{reply.url.host} sent a token that cannot be used. Check the server's address.")
    fetcher.token, fetcher.session = tokens.access_jwt, [tokens.access_jwt, tokens.refresh_jwt]


def _sign_in(source: Source, fetcher: Fetcher) -> None:
    """Refresh the session, or else start one: logins are rationed."""
    if fetcher.session:
        with suppress(RefusedError):
            return _ask(fetcher, "refreshSession", fetcher.session[1])
    fetcher.session = []
    try:
        return _ask(fetcher, "createSession", "", {"identifier": source.handle, "password": source.password})
    except RefusedError as refusal:
        raise LoginError(
            f"{fetcher.named.host} refused the handle or the app password ({refusal.status}). {REMEDY}"
        ) from None


def _get(source: Source, fetcher: Fetcher, url: httpx.URL) -> Reply:
    if fetcher.session or not source.password:
        fetcher.token = fetcher.session[0] if fetcher.session else source.token
        try:
            return fetcher.get(url)
        except RefusedError as refusal:
            if not source.password and (_is_stale(refusal) or refusal.status == 403):
                raise CrisisbriefError(f"{url.host} wants a login for this search. {REMEDY}") from None
            if not _is_stale(refusal):
                raise
    _sign_in(source, fetcher)
    return fetcher.get(url)


def steps(source: Source, fetcher: Fetcher, read: Read) -> Iterator[Step]:
    def page(address: str) -> Page:
        reply = _get(source, fetcher, web_address(address))
        found = decoded(reply, Results, "Bluesky")
        older = reply.url.copy_set_param("cursor", found.cursor) if found.cursor and found.posts else None
        return page_of(found.posts, reply, older, read, "Bluesky")

    search = fetcher.named.join("/xrpc/app.bsky.feed.searchPosts")
    head = page(str(search.copy_with(params={"q": source.query, "sort": "latest", "limit": 100})))
    if source.password or source.token:
        yield from walk(head, page, source.bookmark)
        return
    known = source.bookmark.get("newest")
    if missed := head.older and set(known or ()).isdisjoint(map(digest, head.entries)):
        notice = f"The {source.name} got only the newest posts while it had no login. Older ones may be missing here."
        yield Step(f"source {source.id}", left_out(notice=notice), None)
    yield from walk(head._replace(older=None), page, source.bookmark | {"gaps": []})
    if missed and known is not None:
        raise CrisisbriefError(f"More posts came than Bluesky gives without a login, and some were missed. {REMEDY}")
