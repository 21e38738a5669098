"""What the TREC CrisisFACTS track fixes: its days, its ids, and the lines of a run file."""

import re
from datetime import UTC, datetime

from msgspec import Struct, field

EVENT_ID = re.compile(r"CrisisFACTS-\d+")
SOURCE_ID = re.compile(r"CrisisFACTS-\d+-(?:(?:Twitter|Facebook|News)-\d+-\d+|Reddit-s?\d+-(?:c?\d+-)?\d+)")
_QUERIES = {"General": 46, "Wildfire": 6, "Hurricane": 4, "Flood": 2, "Accident": 10, "Storm": 3, "Tornado": 5}
QUERY_IDS = frozenset(
    [f"CrisisFACTS-{kind}-q{number:03}" for kind, count in _QUERIES.items() for number in range(1, count + 1)]
    + ["CrisisFACTS-Hurricane-q06"]  # so spelled by the track
)


def event_of(identifier: str) -> str | None:
    """The track's event that a request, post or event id belongs to."""
    match = EVENT_ID.match(identifier)
    return match[0] if match else None


class Day(Struct, frozen=True):
    """One entry of the track's day lists. Its hours need not be those of a day in UTC."""

    event: str = field(name="eventID")
    request: str = field(name="requestID")
    date: str = field(name="dateString")
    first_second: int = field(name="startUnixTimestamp")
    last_second: int = field(name="endUnixTimestamp")

    @property
    def start(self) -> datetime:
        return datetime.fromtimestamp(self.first_second, UTC)

    @property
    def end(self) -> datetime:
        """The first instant after the day."""
        return datetime.fromtimestamp(self.last_second + 1, UTC)


class RunLine(Struct, frozen=True):
    request: str = field(name="requestID")
    text: str = field(name="factText")
    time: int = field(name="unixTimestamp")
    importance: float
    sources: list[str]
    quoted: str | None = field(name="streamID")
    queries: list[str] = field(name="informationNeeds")
