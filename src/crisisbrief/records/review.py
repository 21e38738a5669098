"""Reviewers' decisions and publications. These are dataclasses so that the desk's API can describe them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from crisisbrief.records.lines import Action, Kind, Line, Role, Ruling

DONE = {
    "pin": "pinned",
    "strike": "struck",
    "correct": "corrected",
    "handle": "marked as handled",
    "assign": "assigned",
    "note": "annotated",
    "order": "reordered",
}
LONGEST_NOTE = 300


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """What a reviewer wants done with a line."""

    action: Action
    text: str = ""  # a correction's wording, or a note
    value: str = ""  # a correction's figure or status, a lead's team, or the sections in order
    reviewer: str = ""


@dataclass(frozen=True, kw_only=True)
class Decision(Verdict):
    id: int
    line: str  # as it then stood, in JSON
    time: datetime
    revision: int  # the incident's, once this was made or undone
    undone: bool = False
    seen: list[str] | None = None  # fingerprints of what had been said on its subject; None until an upgrade ends
    said: str = ""  # the whole passage, if the line quotes one

    @property
    def ruling(self) -> Ruling:
        seen = frozenset(self.seen or ())
        return Ruling(self.id, self.action, Line.from_json(self.line), self.text, self.value, seen, self.said)


@dataclass(frozen=True, kw_only=True)
class Publication:
    number: int
    time: datetime
    reviewer: str
    posts: int
    version: int  # the incident's, that it was made from


@dataclass
class ShownLine:
    """A line without private contact details. Decisions name it by its `key`."""

    key: str
    kind: Kind
    period: datetime | None
    subject: str
    value: str
    text: str
    mark: str | None
    pinned: bool
    role: Role
    team: str
    note: str
    sources: list[str]
    actions: list[Action]


@dataclass
class CitedLine(ShownLine):
    posts: list[dict[str, Any]]


@dataclass
class Decided:
    """A decision without private contact details."""

    id: int
    action: Action
    kind: Kind
    line: str  # as it stood
    correction: str
    reviewer: str
    time: datetime
    revision: int
    undone: bool
