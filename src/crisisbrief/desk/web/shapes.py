"""What the API takes and gives besides the desk's own records. The pages show the same, so both hide the same."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from datetime import datetime
from typing import Any

import msgspec

from crisisbrief.desk.draft import Draft, Offer
from crisisbrief.desk.live import Progress
from crisisbrief.desk.records import Action, Decision, Incident, Kind, Source, Verdict
from crisisbrief.desk.review import verdicts
from crisisbrief.desk.review.lines import ruling_of
from crisisbrief.read import Preview
from crisisbrief.records import Post
from crisisbrief.render.contacts import hide_contacts
from crisisbrief.render.privacy import hide_post
from crisisbrief.render.wording import capital
from crisisbrief.situation.review import rulings

POSTS_A_LINE = 50


@dataclass(frozen=True, kw_only=True)
class Standing(Incident):
    progress: Progress
    report_version: int | None


@dataclass
class Added:
    added: int  # posts that the incident did not have


@dataclass
class Table:
    name: str
    layout: str | None
    understood: dict[str, str]
    columns: tuple[str, ...]
    posts: int
    sample: list[dict[str, Any]]
    problem: str | None
    header_row: int | None
    answers: tuple[str, ...]  # the other columns that are read
    unread: tuple[str, ...]  # columns of longer text that are not
    skipped: dict[str, int]
    notices: list[str]
    first: datetime | None
    last: datetime | None
    untimed: int


def tables(previews: Iterable[Preview], *, contacts: bool = False) -> list[Table]:
    """Nothing is known yet of which posts are leads, so all are hidden as if they were."""

    def told(posts: Iterable[Post]) -> list[dict[str, Any]]:
        return msgspec.to_builtins([post if contacts else hide_post(post, lead=True) for post in posts])

    def hidden(message: str) -> str:
        return message if contacts else hide_contacts(message, lead=True)

    def table(seen: Preview) -> Table:
        return replace(
            Table(**seen._asdict()),
            understood=dict(seen.understood),
            skipped=dict(seen.skipped),
            sample=told(seen.sample),
            problem=seen.problem and hidden(seen.problem),
            notices=[*map(hidden, seen.notices)],
        )

    return [*map(table, previews)]


@dataclass
class Health:
    id: int
    kind: Kind
    address: str
    query: str
    every: int
    columns: dict[str, str | list[str]]
    day_first: bool | None
    stopped: bool
    posts: int
    stalled: bool
    problem: str | None
    worked: datetime | None
    news: datetime | None
    due: datetime | None


def health(source: Source) -> Health:
    return Health(**{field.name: getattr(source, field.name) for field in fields(Health)})


@dataclass
class Line:
    key: str
    kind: rulings.Kind
    period: datetime | None
    subject: str
    value: str
    text: str
    mark: str | None
    pinned: bool
    role: rulings.Role
    team: str
    note: str
    sources: list[str]
    actions: list[Action]


@dataclass
class CitedLine(Line):
    posts: list[dict[str, Any]]


def line(draft: Draft, offer: Offer) -> Line:
    shown = offer.shown
    return Line(
        key=offer.key,
        pinned=shown.entry.is_pinned,
        role=shown.role,
        team=hide_contacts(getattr(shown.entry, "team", "")),
        note=hide_contacts(getattr(shown.entry, "note", ""), lead=True),
        kind=shown.kind,
        period=shown.period,
        subject=hide_contacts(shown.subject),
        value=shown.value,
        text=draft.hidden(shown),
        mark=shown.entry.mark,
        sources=list(draft.cite(shown.entry.sources[:POSTS_A_LINE])),
        actions=list(verdicts.actions(shown)),
    )


def cited_line(draft: Draft, offer: Offer, *, contacts: bool) -> CitedLine:
    hidden, shown = line(draft, offer), offer.shown
    ids = list(shown.entry.sources[:POSTS_A_LINE])
    found, cited_as = draft.snapshot.lookup(ids), dict(zip(ids, hidden.sources, strict=True))
    told = [
        post if contacts else msgspec.structs.replace(hide_post(post, lead=draft.is_personal([id])), id=cited_as[id])
        for id in ids
        if (post := found.get(id))
    ]
    cited = CitedLine(**vars(hidden), posts=msgspec.to_builtins(told))
    return (
        replace(cited, text=shown.entry.text, note=getattr(shown.entry, "note", ""), sources=ids) if contacts else cited
    )


@dataclass
class Review:
    number: int  # of the next report
    version: int
    revision: int
    changes: list[str]  # since the last published report
    lines: list[Line]


@dataclass(frozen=True, kw_only=True)
class Wish(Verdict):
    revision: int  # of the review that the reviewer read


@dataclass
class Decided:
    id: int
    action: Action
    kind: rulings.Kind
    line: str  # as it stood
    correction: str
    reviewer: str
    time: datetime
    revision: int
    undone: bool


def decided(decision: Decision) -> Decided:
    was = ruling_of(decision).line

    def told(value: str, text: str) -> str:
        text = hide_contacts(text, lead=True)
        return f"{hide_contacts(was.subject)}: {value}. {text}" if was.value and value else text or hide_contacts(value)

    return Decided(
        id=decision.id,
        action=decision.action,
        kind=was.kind,
        line=told(was.value, was.entry.text) or f"{capital(was.subject) or 'Sections'} of the first page",
        correction=told(decision.value, decision.text),
        reviewer=decision.reviewer,
        time=decision.time,
        revision=decision.revision,
        undone=decision.undone,
    )
