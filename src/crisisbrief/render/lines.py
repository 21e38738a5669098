"""The parts of an outline, and how each kind of entry becomes a line."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from crisisbrief.records import Claim, Development, Entry, Fact, Figure, GroupReport, Lead, Period, Place, Status
from crisisbrief.render.wording import Clock, capital, count, trend

Tone = Literal["", "alert", "caution", "calm"]

MARKS = {
    "pinned": "pinned by a reviewer",
    "corrected": "corrected by a reviewer",
    "handled": "handled",
    "overrode": "later word overrode a reviewer's correction",
    "reopened": "reopened by new word",
}
TONES: dict[Tone, re.Pattern[str]] = {
    "calm": re.compile(r"^(?:lifted|restored|(?:re)?open(?:ed)?)$"),
    "alert": re.compile("order|mandatory|closed|blocked|flooded|down|in place"),
}
COMPOSED = 4  # sources that a line cites if it quotes no one post


class Line(Struct, frozen=True, kw_only=True):
    text: str
    entry: Entry | None = None  # None for what no post said: a gap, a silent county
    instead: str | None = None  # shown in place of a text that another line quotes, or that a value sums up
    label: str = ""  # what it is about
    value: str = ""  # a figure, a status or a need
    tone: Tone = ""
    detail: str = ""  # a trend, or needs and resources
    flags: tuple[str, ...] = ()  # what the reader must not miss: unverified, generated, a reviewer's mark
    when: str = ""
    groups: tuple[str, ...] = ()
    under: tuple["Line", ...] = ()  # rival values, or other word on the same subject
    cites: int = 1  # how many of its sources get a number
    cells: tuple[str, ...] = ()  # in a table
    end: str = ""  # punctuation after the citation, where lines run on

    @property
    def head(self) -> str:
        return ": ".join(filter(None, (self.label, self.value)))

    @property
    def shown(self) -> str:
        return self.text if self.instead is None else self.instead

    @property
    def notes(self) -> str:
        return " · ".join(filter(None, (*self.flags, self.when)))

    @property
    def remarks(self) -> str:
        """All that stands under a line where its sources cannot be opened."""
        posts = len(self.entry.sources) if self.entry else 0
        return " · ".join(filter(None, (self.detail, self.notes, count(posts, "post") if posts > 1 else "")))


class Block(Struct, frozen=True, kw_only=True):
    heading: str = ""
    count: str = ""
    lines: tuple[Line, ...] = ()
    note: str = ""  # that nothing was found, or where the other lines are
    group: str = ""
    fold: int = 5  # lines that show before the reader asks for more
    # On the first page, lines may also share one bullet ("run") or one paragraph ("prose").
    form: Literal["list", "run", "prose", "table"] = "list"
    columns: tuple[str, ...] = ()  # of a table

    def paragraphs(self) -> list[tuple[Line, ...]]:
        return [self.lines] if self.form in ("run", "prose") and self.lines else [(line,) for line in self.lines]


class Section(Struct, frozen=True, kw_only=True):
    key: str  # the same in every report
    heading: str
    caption: str = ""
    blocks: tuple[Block, ...]

    def lines(self) -> Iterator[Line]:
        return (line for block in self.blocks for line in block.lines)


def reviewed(lines: Iterable[Line]) -> tuple[Line, ...]:
    """Pinned lines first and handled ones last, otherwise as they were ranked."""

    def rank(line: Line) -> int:
        return 0 if line.entry is None else 1 if line.entry.mark == "handled" else -line.entry.is_pinned

    return tuple(sorted(lines, key=rank))


def by_place(lines: Iterable[Line]) -> tuple[Line, ...]:
    """Leads with one place and one need together, where the first of them stood."""
    places: dict[object, list[Line]] = {}
    for position, line in enumerate(lines):
        lead = line.entry
        key = (
            (place_of(lead).casefold(), lead.need, lead.mark) if isinstance(lead, Lead) and place_of(lead) else position
        )
        places.setdefault(key, []).append(line)
    return tuple(line for together in places.values() for line in together)


def place_of(lead: Lead) -> str:
    return next((capital(place.name) for place in places_of(lead)), "")


def places_of(entry: Entry) -> list[Place]:
    """The places that it names. A person may bear the name of one."""
    names = [f" {name.casefold()} " for name in entry.names] if isinstance(entry, Lead) else []
    return [place for place in entry.places if not any(f" {place.name.casefold()} " in name for name in names)]


def scoped(figure: Figure) -> str:
    return capital(", ".join(filter(None, (figure.label, figure.scope))))


def quote_once(sections: Iterable[Section]) -> tuple[Section, ...]:
    """One post often gives several figures, or a lead and word of a group. Its later lines point to the first."""
    first: dict[str, tuple[str, str]] = {}  # by text: the section, and the line's name in it

    def told(line: Line, block: Block, section: Section) -> Line:
        if line.text not in first or line.entry is None or isinstance(line.entry, Lead):
            named = line.label if isinstance(line.entry, Figure | Status) else block.heading
            first[line.text] = section.heading, named or section.heading
            return line
        heading, name = first[line.text]
        return replace(line, instead=f"Quoted under “{name if heading == section.heading else heading}”.")

    def in_block(block: Block, section: Section) -> Block:
        return replace(block, lines=tuple(told(line, block, section) for line in block.lines))

    return tuple(replace(each, blocks=tuple(in_block(block, each) for block in each.blocks)) for each in sections)


def _known(values: dict[str, str]) -> str:
    return " · ".join(f"{name}: {value}" for name, value in values.items() if value)


class Liner:
    """Makes the lines of one period."""

    def __init__(self, period: Period, clock: Clock) -> None:
        self.period, self.clock = period, clock

    def when(self, entry: Entry) -> str:
        if entry.time is None:
            return "carried forward" if entry.carried else ""
        moment = self.clock.moment(entry.time)
        return f"{moment}, {self.clock.age(entry.time, self.period)}" if entry.carried else moment

    def line(
        self,
        entry: Entry,
        *flags: str,
        label: str = "",
        value: str = "",
        tone: Tone = "",
        detail: str = "",
        groups: tuple[str, ...] = (),
        under: tuple[Line, ...] = (),
    ) -> Line:
        return Line(
            text=entry.text,
            entry=entry,
            label=label,
            value=value,
            tone=tone,
            detail=detail,
            flags=(*flags, *(MARKS[mark] for mark in MARKS if mark in (entry.mark, "pinned" * entry.pinned))),
            when=self.when(entry),
            groups=groups,
            under=under,
        )

    def lead(self, lead: Lead) -> Line:
        tone: Tone = "" if not lead.is_open else "caution" if lead.outcome or lead.doubtful else "alert"
        later = (self.line(lead.update, label="Later word"),) if lead.update else ()
        flags = "unverified", *["may not be a call for help"] * lead.doubtful, *["old"] * lead.old
        heard = self.clock.moment(lead.heard) if lead.heard and lead.heard != lead.time else ""
        known = {"People": lead.people, "Address": lead.address, "Last heard": heard}
        return self.line(
            lead,
            *flags,
            label=place_of(lead),
            value=capital(lead.need),
            tone="caution" if lead.old and tone else tone,
            detail=_known(known | {"Assigned to": lead.team, "Reviewer's note": lead.note}),
            groups=lead.groups,
            under=later,
        )

    def fact(self, fact: Fact | Development) -> Line:
        if isinstance(fact, Development):
            return self.line(fact, *["new"] * fact.new)
        line = self.line(fact, *["generated, not a quotation"] * fact.generated, groups=fact.groups)
        return replace(line, cites=COMPOSED) if fact.generated else line

    def rival(self, claim: Claim) -> Line:
        label = "Unconfirmed" if claim.unconfirmed else "Also reported"
        return self.line(claim, label=label, value=claim.display, detail=_known({"Source": claim.speaker}))

    def figure(self, figure: Figure) -> Line:
        feared = figure in self.period.feared
        line = self.line(
            figure,
            label=scoped(figure) + (" (unconfirmed)" if figure.unconfirmed else " (feared)") * feared,
            value=figure.display,
            tone="caution" if feared else "",
            detail=" · ".join(filter(None, (trend(figure), _known({"Source": figure.speaker})))),
            under=tuple(map(self.rival, figure.rivals)),
        )
        return replace(line, cites=2)

    def status(self, status: Status) -> Line:
        if status.conflicting:
            others = tuple(self.line(other, label="Also reported", value=other.status) for other in status.others)
            either = " or ".join(dict.fromkeys(each.status for each in (status, *status.others)))
            flag = "reports conflict"
            return self.line(status, flag, label=status.subject, value=either, tone="caution", under=others)
        others = tuple(replace(self.line(o, label="Earlier", value=o.status), instead="") for o in status.others)
        tone: Tone = next((tone for tone, words in TONES.items() if words.search(status.status)), "caution")
        flags, detail = ["no recent word"] * status.old, _known({"Source": status.speaker})
        return self.line(
            status, *flags, label=status.subject, value=status.status, tone=tone, detail=detail, under=others
        )

    def group_report(self, report: GroupReport, group: str) -> Line:
        known = {
            "Where": [place.name for place in report.places],
            "Needs": report.needs,
            "Resources named": report.resources,
        }
        return self.line(
            report,
            *["may not be about this group"] * report.doubtful,
            label=capital(report.who),
            detail=_known({name: ", ".join(values) for name, values in known.items()}),
            groups=(group,),
        )
