"""What a draft holds that its publisher has not read."""

from dataclasses import dataclass
from typing import NamedTuple

from crisisbrief.api.uploads import hide_posts
from crisisbrief.desk.draft import Draft
from crisisbrief.desk.store import Store
from crisisbrief.records import Post, Report
from crisisbrief.records.review import Decision

SHOWN = 20  # posts


class Place(NamedTuple):
    """How far someone has read."""

    version: int
    revision: int
    batch: int
    posts: int

    @classmethod
    def of(cls, draft: Draft) -> "Place":
        return cls(draft.version, draft.revision, draft.batch, len(draft.snapshot.posts))

    @classmethod
    def parse(cls, text: str) -> "Place | None":
        parts = text.split(".")
        valid = len(parts) == len(cls._fields) and all(part.isdecimal() and len(part) < 18 for part in parts)
        return cls(*map(int, parts)) if valid else None

    def __str__(self) -> str:
        return ".".join(map(str, self))


@dataclass(frozen=True, kw_only=True)
class Unseen:
    changes: list[str]  # to the lines, if the report that was read is still at hand
    decisions: list[Decision]
    count: int  # of posts
    posts: tuple[Post, ...]  # the last of them to come, without private details


def unseen(store: Store, incident: int, draft: Draft, place: Place | None, read: Report | None) -> Unseen:
    """Without a `place`, nothing has been read."""
    posts = draft.snapshot.posts
    if place:
        posts = posts.join(store.posts(incident, place.batch)[0], on="id", how="semi", maintain_order="left")
    decisions = draft.decisions.values()
    return Unseen(
        changes=draft.changes_since(read) if read else [],
        decisions=[each for each in decisions if (each.revision > place.revision if place else not each.undone)],
        count=len(posts),
        posts=hide_posts(Post(**row) for row in posts.tail(SHOWN).reverse().iter_rows(named=True)),
    )
