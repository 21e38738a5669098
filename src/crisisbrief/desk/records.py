"""What the desk keeps. These are dataclasses so that the API can describe them."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from crisisbrief.api.settings import Settings
from crisisbrief.records.posts import Columns

Kind = Literal["folder", "feed", "mastodon", "bluesky"]

PATIENCE = timedelta(minutes=2)  # beyond two missed polls, before a source counts as stalled


def now() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True, kw_only=True)
class Incident(Settings):
    id: int
    created: datetime
    version: int  # rises when its posts or settings change
    revision: int  # rises with each review decision
    published: int  # the number of its latest published report
    posts: int


@dataclass(frozen=True, kw_only=True)
class File(Columns):
    """An uploaded file. Its bytes are kept, so that it can be read again with other columns."""

    id: int
    name: str
    size: int
    time: datetime
    added: int | None = None  # new posts; None while it waits for its columns to be checked
    digest: str | None = None  # of its bytes; only a file that has one can have its posts removed
    replaced: int = 0  # earlier posts that its own took the place of
    kept: bool = True  # whether its bytes are there; an older desk let go of them


@dataclass(frozen=True, kw_only=True)
class Subscription(Columns):
    kind: Kind
    address: str = ""  # a folder, a feed's URL, or the server to search
    query: str = ""
    token: str = field(default="", repr=False)  # for the server; never shown again
    handle: str = ""  # of a Bluesky account
    password: str = field(default="", repr=False)  # its app password; never shown again
    every: int = 60  # seconds


@dataclass(frozen=True, kw_only=True)
class Source(Subscription):
    id: int
    incident: int
    created: datetime
    trusted: list[str]  # the private addresses that `address` stood for when the user named it
    bookmark: dict[str, Any]  # where the next poll goes on
    posts: int = 0
    worked: datetime | None = None  # the last poll without a problem
    news: datetime | None = None  # the last poll that brought a new post
    due: datetime | None = None
    held: datetime | None = None  # the server asked for no request before this
    problem: str | None = None
    session: list[str] = field(default_factory=list, repr=False)  # its login's tokens
    former: list[Columns] = field(default_factory=list)  # how it was read, until all of it has been read again
    changes: int = 0  # of its columns or login
    stopped: bool = False
    untraced: int = 0  # posts that it brought to an older desk, which cannot be removed with it

    @property
    def name(self) -> str:
        return f"{self.kind.capitalize()} search for {self.query}" if self.query else self.address

    @property
    def stalled(self) -> bool:
        overdue = now() - (self.worked or self.created) > timedelta(seconds=2 * self.every) + PATIENCE
        return overdue or self.problem is not None
