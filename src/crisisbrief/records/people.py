"""The sections about people: who is in danger, which groups are affected, and in which languages they write."""

from datetime import datetime
from typing import Literal, get_args

from msgspec import Struct

from crisisbrief.records.core import Entry

# "possibly resolved": later word may mean other people. The other two name the same person or address.
Outcome = Literal["possibly resolved", "reported safe", "reported dead"]


class Lead(Entry, frozen=True, kw_only=True):
    """An unverified report of someone trapped, missing or in urgent need."""

    need: str  # such as "trapped", or with an outcome, "trapped, reported safe"
    urgency: float
    groups: tuple[str, ...] = ()
    doubtful: bool = False  # it may be no call for help, and is listed after the others
    update: Entry | None = None  # the later post that gives the outcome, or that reopened it
    address: str = ""  # as written
    people: str = ""  # who and how many, as written
    names: tuple[str, ...] = ()  # of private persons, as written
    heard: datetime | None = None  # when it was last called for
    old: bool = False  # not heard of for days
    team: str = ""  # that a reviewer has assigned it to
    note: str = ""  # a reviewer's

    @property
    def plain_need(self) -> str:
        """Without its outcome."""
        return self.need.partition(",")[0]

    @property
    def outcome(self) -> Outcome | None:
        return next((outcome for outcome in get_args(Outcome) if self.need.endswith(outcome)), None)

    @property
    def is_open(self) -> bool:
        return self.mark != "handled" and self.outcome in (None, "possibly resolved")


class GroupReport(Entry, frozen=True, kw_only=True):
    """One thing said about a group."""

    who: str = ""
    needs: tuple[str, ...] = ()
    resources: tuple[str, ...] = ()
    doubtful: bool = False  # it may not be about the group, and is shown as the best there is


class GroupSection(Entry, frozen=True, kw_only=True):
    """All that is known of one group. Without evidence, `text` says so and `sources` is empty."""

    group: str
    label: str
    posts: int = 0
    reports: tuple[GroupReport, ...] = ()
    follow_up: Entry | None = None  # the question to ask, citing the posts that give cause

    def lines(self) -> tuple[Entry, ...]:
        return *self.reports, *filter(None, [self.follow_up])


class Language(Struct, frozen=True, kw_only=True):
    code: str
    name: str
    posts: int
    shown: tuple[Entry, ...] = ()
