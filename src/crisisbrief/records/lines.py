"""A line as a reviewer saw it, and what they made of it."""

from datetime import datetime
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from crisisbrief.records import Claim, Development, Entry, Fact, Figure, GroupReport, Lead, Status

Kind = Literal["lead", "fact", "figure", "status", "group", "language", "question", "summary", "section"]
# "other" is a rival figure or other word on a status, and "overview" a line on the whole incident.
Role = Literal["", "part", "feared", "other", "history", "overview"]
Action = Literal["pin", "strike", "correct", "handle", "assign", "note", "order"]
QUOTING = ("fact", "group", "language")  # kinds of line that are one passage
NESTED: dict[str, Role] = {"history": "history", "rivals": "other", "others": "other"}
TYPES = {each.__name__: each for each in (Entry, Fact, Development, Lead, Claim, Figure, Status, GroupReport)}


class _Stored(Struct, array_like=True):
    kind: Kind
    subject: str
    period: datetime | None
    type: str
    entry: msgspec.Raw
    role: Role = ""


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

    @property
    def identity(self) -> tuple[object, ...]:
        return self.kind, self.role, self.subject, self.period, self.value, self.entry.text, self.entry.sources

    @property
    def actions(self) -> tuple[Action, ...]:
        """What can be done with it. The summary's counts follow the figures."""
        if self.kind == "section":
            return ("note",) if self.subject else ("order",)
        if self.kind == "summary":
            return () if self.entry.key == "summary:toll" else ("correct", "strike")
        if self.kind == "question" or self.role == "other":
            return ("strike",)
        work: tuple[Action, ...] = ("handle", "assign", "note") if self.kind == "lead" else ()
        return *work, "pin", "correct", "strike"

    def cites(self, sources: tuple[str, ...]) -> bool:
        return not set(self.entry.sources).isdisjoint(sources)

    def to_json(self) -> str:
        """The line alone, without the earlier and rival ones that hang from it."""
        alone = replace(self.entry, **{name: () for name in NESTED if hasattr(self.entry, name)})
        entry = msgspec.Raw(msgspec.json.encode(alone))
        stored = _Stored(self.kind, self.subject, self.period, type(alone).__name__, entry, self.role)
        return msgspec.json.encode(stored).decode()

    @classmethod
    def from_json(cls, text: str) -> "Line":
        stored = msgspec.json.decode(text, type=_Stored)
        entry = msgspec.json.decode(stored.entry, type=TYPES[stored.type])
        return cls(stored.kind, stored.subject, stored.period, entry, stored.role)


def section_line(section: str) -> Line:
    """What a note on a section of the first page is about; or, without a name, their order."""
    return Line("section", section, None, Entry(text="", sources=(), key=f"section:{section}"))


class Offer(NamedTuple):
    """A line as someone was shown it. A decision on it covers what they had seen, however late it comes."""

    key: str
    shown: Line
    original: Line  # before any correction
    seen: frozenset[str]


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
