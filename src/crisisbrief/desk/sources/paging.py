"""Follow newest-first pages back to where the last poll began, however many polls that takes."""

from collections.abc import Callable, Iterator
from hashlib import blake2b
from typing import Any, NamedTuple

from crisisbrief.records import Tally
from crisisbrief.records.posts import POSTS, Reading, Upload

Read = Callable[[Upload], Reading]

PAGES_A_POLL = 25
FIRST_PAGES = 25  # how far back a new source goes
MOST_PAGES = 2_000  # how far back a gap is filled; a server may page for ever


class Step(NamedTuple):
    """Something read, and the bookmark to store with it."""

    origin: str
    reading: Reading | None
    bookmark: dict[str, Any] | None  # None leaves the stored one


class Page(NamedTuple):
    entries: list[str]  # what tells each from the others, newest first
    older: str | None  # the next page's address
    readings: Iterator[tuple[str, Reading]]  # fetched as they are asked for, each with its origin


def left_out(*, reason: str = "", notice: str = "") -> Reading:
    """No posts, but a count or a notice for the report."""
    return Reading(POSTS.to_frame(), Tally(skipped={reason: 1} if reason else {}), (notice,) if notice else ())


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def _reaches(page: Page, known: list[str]) -> bool:
    """Whether the page goes back to known entries. Those in its upper half may only be pinned there."""
    return not set(known).isdisjoint(map(digest, page.entries[len(page.entries) // 2 :]))


def walk(head: Page | None, older: Callable[[str], Page], bookmark: dict[str, Any]) -> Iterator[Step]:
    """The newest page, unless it is unchanged, and then the gaps, which the bookmark lists until they are filled."""
    bookmark = {"newest": None, "gaps": [], **bookmark}
    if head:
        yield from (Step(origin, reading, None) for origin, reading in head.readings)
        known, gaps = bookmark["newest"], bookmark["gaps"]
        if head.older and not _reaches(head, known or []):
            gaps = [
                {"at": head.older, "until": known or [], "pages": FIRST_PAGES if known is None else MOST_PAGES},
                *gaps,
            ]
        bookmark = bookmark | {"newest": [*map(digest, head.entries)] or known or [], "gaps": gaps}
        yield Step("", None, bookmark)
    for _ in range(PAGES_A_POLL):
        if not bookmark["gaps"]:
            return
        gap, *others = bookmark["gaps"]
        page = older(gap["at"])
        yield from (Step(origin, reading, None) for origin, reading in page.readings)
        goes_on = page.older not in (None, gap["at"]) and gap["pages"] > 1 and not _reaches(page, gap["until"])
        rest = [gap | {"at": page.older, "pages": gap["pages"] - 1}] if goes_on else []
        bookmark = bookmark | {"gaps": [*rest, *others]}
        yield Step("", None, bookmark)
