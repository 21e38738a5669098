"""What searches on Mastodon and Bluesky share."""

from typing import Any, TypeVar

import httpx2 as httpx
import msgspec

from crisisbrief.desk.sources.fetch import Reply
from crisisbrief.desk.sources.paging import Page, Read
from crisisbrief.errors import CrisisbriefError
from crisisbrief.records.posts import Upload

T = TypeVar("T")

Posts = list[dict[str, Any]]


def decoded(reply: Reply, shape: type[T], network: str) -> T:
    """The error never quotes the reply, which may hold a token."""
    try:
        return msgspec.json.decode(reply.body, type=shape)
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        raise CrisisbriefError(
            f"{reply.url.host} does not answer as {network} does. Check the server's address."
        ) from None


def page_of(posts: Posts, reply: Reply, older: httpx.URL | None, read: Read, network: str) -> Page:
    if not all(post.get("uri") for post in posts):
        raise CrisisbriefError(f"{reply.url.host} sent something else than {network} posts. Check its address.")
    reading = read(Upload(f"{reply.url.host}.json", msgspec.json.encode(posts)))
    return Page([str(post["uri"]) for post in posts], str(older) if older else None, iter([(str(reply.url), reading)]))
