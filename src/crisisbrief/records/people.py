"""The sections about people: who is in danger, which groups are affected, and in which languages they write."""

from msgspec import Struct

from crisisbrief.records.core import Entry


class Lead(Entry, frozen=True, kw_only=True):
    """An unverified report of someone trapped, missing or in urgent need."""

    need: str
    urgency: float
    groups: tuple[str, ...] = ()


class GroupReport(Entry, frozen=True, kw_only=True):
    """One thing said about a group."""

    who: str = ""
    needs: tuple[str, ...] = ()
    resources: tuple[str, ...] = ()


class GroupSection(Entry, frozen=True, kw_only=True):
    """All that is known of one group. Without evidence, `text` says so and `sources` is empty."""

    group: str
    label: str
    posts: int = 0
    reports: tuple[GroupReport, ...] = ()
    follow_up: Entry | None = None  # the question to ask, citing the posts that give cause


class Language(Struct, frozen=True, kw_only=True):
    code: str
    name: str
    posts: int
    shown: tuple[Entry, ...] = ()
