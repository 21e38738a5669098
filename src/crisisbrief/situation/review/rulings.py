"""A line as a reviewer saw it, and what they made of it."""

from datetime import datetime
from typing import Literal, NamedTuple

from msgspec import Struct

from crisisbrief.records import Claim, Entry, Status

Kind = Literal["lead", "fact", "figure", "status", "group", "language", "question", "summary", "section"]
# "other" is a rival figure or other word on a status, and "overview" a line on the whole incident.
Role = Literal["", "part", "feared", "other", "history", "overview"]
QUOTING = ("fact", "group", "language")  # kinds of line that are one passage


class Line(Struct, frozen=True):
    kind: Kind
    subject: str  # the figure's label, the shelter or road, the group or the language
    period: datetime | None  # its start
    entry: Entry
    role: Role = ""

    @property
    def value(self) -> str:
        """The figure or the status. Other lines have none: they are their words."""
        entry = self.entry
        return entry.display if isinstance(entry, Claim) else entry.status if isinstance(entry, Status) else ""

    @property
    def topic(self) -> str:
        """The key of a figure's or a status's statements in the ledger."""
        return self.entry.key.partition("=")[0]

    def cites(self, sources: tuple[str, ...]) -> bool:
        return not set(self.entry.sources).isdisjoint(sources)


class Ruling(NamedTuple):
    id: int
    action: str
    line: Line  # before any correction
    text: str = ""
    value: str = ""
    seen: frozenset[str] = frozenset()  # fingerprints of all that had been said on the line's subject
    said: str = ""  # the whole passage that a fact quotes

    @property
    def overrules(self) -> bool:
        """Whether it says that the line's claim is wrong, and not only its wording."""
        changed = self.value != self.line.value if self.line.value else self.line.kind in QUOTING
        return self.action == "strike" or (self.action == "correct" and changed)
