"""What stands now: a line each for evacuations, shelters, roads and services."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from crisisbrief.records import Status
from crisisbrief.render.front.room import block_size, size, tight
from crisisbrief.render.incident import STATUS_KINDS, Incident
from crisisbrief.render.lines import Block, Line, Section
from crisisbrief.render.wording import capital, clip

CONFLICT = "reports conflict"
ORDERS = ("order", "shelter in place")
# What people must act on comes first, and is named first. What has ended comes last.
FIRST = {"evacuation": ORDERS, "shelter": ("open",), "road": ("closed",), "service": ("down",)}
ENDED = ("lifted", "reopened", "restored")
WORDS = {"order": "ordered", "evacuations reported": "reported"}
MOST_OLD = 3
LONGEST_NAME = 8  # words


@dataclass
class State:
    """The subjects of one kind that share a status."""

    kind: str
    status: str
    subjects: list[Status]  # those heard of lately, and from more than one post, first
    named: int = 0

    @property
    def is_first(self) -> bool:
        return self.status in FIRST[self.kind]

    def turn(self, at: int) -> int:
        """When its subject at that position is named. Orders get two names a turn, and a lifting is news."""
        return at // 2 if self.status in ORDERS else at + (not self.is_first and self.status != "lifted")

    def nameable(self) -> int:
        """A few old subjects are named if all are old, unless they have ended."""
        recent = sum(not each.old for each in self.subjects)
        return recent or (0 if self.status in ENDED else min(len(self.subjects), MOST_OLD))

    def lines(self, incident: Incident) -> Iterator[Line]:
        old = [each for each in self.subjects if each.old]
        notes = [f"{len(self.subjects):,}"] if len(self.subjects) > self.named or self.named > 2 else []
        if old and self.status not in ENDED:
            last = max((each.time for each in old if each.time), default=None)
            whole = f"as of {incident.clock.day(last)}" if last else "old"
            notes.append(whole if len(old) == len(self.subjects) else f"{len(old):,} old")
        opening = WORDS.get(self.status, self.status) + (f" ({', '.join(notes)})" if notes else "")
        if not self.named:
            yield Line(text=opening, end=".")
        opening += ": " if self.named == len(self.subjects) else ", including "
        for at, status in enumerate(self.subjects[: self.named]):
            line = tight(incident.liner.status(status), "", opening * (not at) + clip(status.subject, LONGEST_NAME))
            yield replace(line, end=";" if at + 1 < self.named else ".")


def _states(incident: Incident) -> list[State]:
    found: dict[tuple[str, str], list[Status]] = {}
    for status in sorted(
        incident.period.statuses, key=lambda each: (not each.is_pinned, each.old, len(each.sources) < 2)
    ):
        found.setdefault((status.kind, CONFLICT if status.conflicting else status.status), []).append(status)
    states = [State(kind, status, subjects) for (kind, status), subjects in found.items()]
    return sorted(states, key=lambda each: (not each.is_first, each.status in ENDED, each.status != "order"))


def _blocks(states: list[State], incident: Incident) -> Iterator[Block]:
    for kind, heading in STATUS_KINDS.items():
        lines = []
        for state in (each for each in states if each.kind == kind):
            first, *others = state.lines(incident)
            lines += [replace(first, instead=capital(first.shown)), *others]
        if lines:
            yield Block(form="run", lines=(replace(lines[0], label=f"{heading}:"), *lines[1:]))


def statuses(incident: Incident, room: int) -> Section:
    """Every status is counted. Subjects are named in turn while there is room."""
    states = _states(incident)
    absent = {kind: incident.word_on(kind) for kind in STATUS_KINDS if all(state.kind != kind for state in states)}
    unnamed = [
        replace(tight(incident.liner.line(entry), "", STATUS_KINDS[kind].lower()), end=";")
        for kind, entry in absent.items()
        if entry
    ]
    if unnamed:
        unnamed[0] = replace(unnamed[0], label="Reported, none by name:")
        unnamed[-1] = replace(unnamed[-1], end=".")
    silent = ", ".join(STATUS_KINDS[kind].lower() for kind, entry in absent.items() if not entry)
    rest = Block(form="run" if unnamed else "list", lines=tuple(unnamed), note=silent and f"No word found: {silent}.")
    room -= sum(map(block_size, (*_blocks(states, incident), rest)))
    turns = [
        (state.turn(at), rank, at)
        for rank, state in enumerate(states)
        for at in range(min(state.nameable(), max(room, 1)))
    ]
    for _, rank, at in sorted(turns):
        state = states[rank]
        cost = size(clip(state.subjects[at].subject, LONGEST_NAME)) + (not at)
        if state.named == at and (cost <= room or (state.status in ORDERS and not at)):
            state.named, room = at + 1, room - cost
    blocks = (*_blocks(states, incident), *[rest] * bool(absent))
    return Section(key="statuses", heading="What stands now", blocks=blocks)
