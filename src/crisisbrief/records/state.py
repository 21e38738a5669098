"""The sections about the state of the incident: figures, statuses, and what is not known."""

from typing import Literal

from msgspec import Struct

from crisisbrief.records.core import Entry

NONE = "none reported"  # how a count of zero is displayed
CASUALTIES = ("dead", "injured", "missing")  # kinds of figure
LIFELINES = (
    "Safety and Security",
    "Food, Hydration, Shelter",
    "Health and Medical",
    "Energy",
    "Communications",
    "Transportation",
    "Hazardous Materials",
    "Water Systems",
    "Weather",
)


class Claim(Entry, frozen=True, kw_only=True):
    """One stated value of a figure."""

    value: float
    display: str  # as people read it: "at least 4,100 acres"
    speaker: str = ""  # on whose word, as the post has it
    unconfirmed: bool = False  # a rival that is higher or newer than the headline, and may yet prove right


class Figure(Claim, frozen=True, kw_only=True):
    """The latest credible value. Where nothing dates the claims, `display` is their range."""

    # dead, injured, missing, evacuated, sheltered, stranded, rescued, affected, cases, structures, area, containment,
    # outages, money or loss
    kind: str
    label: str
    scope: str = ""  # the place, fire or kind of people that it counts, if it is not the whole incident
    unit: str = ""
    trend: Literal["rising", "falling", "steady"] | None = None
    history: tuple[Claim, ...] = ()  # credible values, oldest first
    rivals: tuple[Claim, ...] = ()


class Status(Entry, frozen=True, kw_only=True):
    """The latest word on one evacuation area, shelter, road or service."""

    kind: Literal["evacuation", "shelter", "road", "service"]
    subject: str
    status: str
    speaker: str = ""
    old: bool = False  # not heard of for days, so it may have changed without a word
    conflicting: bool = False  # nothing says whether this or one of `others` is the later
    others: tuple["Status", ...] = ()  # earlier or conflicting word on the same subject


class Gap(Struct, frozen=True, kw_only=True):
    """A question that no post was found to answer."""

    text: str
    query: str
    sources: tuple[str, ...] = ()


class County(Struct, frozen=True, kw_only=True):
    """A vulnerable county in the affected area from which little or nothing has been heard."""

    name: str
    state: str
    fips: str
    vulnerability: float  # percentile rank, 0 to 1
    population: int
    posts: int
