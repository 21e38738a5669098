"""The parts of an outline, and how each kind of entry becomes a line."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from crisisbrief.records import Claim, Entry, Fact, Figure, GroupReport, Lead, Period, Status
from crisisbrief.render.wording import Clock, capital, trend

Tone = Literal["", "alert", "caution", "calm"]

MARKS = {"pinned": "pinned by a reviewer", "corrected": "corrected by a reviewer", "handled": "handled"}
TONES: dict[Tone, re.Pattern[str]] = {
    "calm": re.compile(r"lifted|^(?:re)?open(?:ed)?$"),
    "alert": re.compile("order|mandatory|closed|blocked|flooded"),
}
CITED_WIDTH = 44  # characters of ids that a line names before it counts the rest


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

    @property
    def head(self) -> str:
        return ": ".join(filter(None, (self.label, self.value)))

    @property
    def shown(self) -> str:
        return self.text if self.instead is None else self.instead

    @property
    def notes(self) -> str:
        return " · ".join(filter(None, (*self.flags, self.when)))

    def cited(self) -> tuple[tuple[str, ...], str]:
        """The leading ids, and the words that count the others."""
        sources = self.entry.sources if self.entry else ()
        named = sources[:3] if sum(map(len, sources[:3])) <= CITED_WIDTH else sources[:1]
        return named, f" and {len(sources) - len(named):,} more" if len(sources) > len(named) else ""

    def citation(self) -> str:
        named, more = self.cited()
        return f"[{', '.join(named)}{more}]" if named else ""


class Block(Struct, frozen=True, kw_only=True):
    heading: str = ""
    count: str = ""
    lines: tuple[Line, ...] = ()
    note: str = ""  # that nothing was found, or where the other lines are
    group: str = ""
    fold: int = 5  # lines that show before the reader asks for more


class Section(Struct, frozen=True, kw_only=True):
    key: str
    heading: str
    caption: str = ""
    blocks: tuple[Block, ...]

    def lines(self) -> Iterator[Line]:
        return (line for block in self.blocks for line in block.lines)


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
            flags=(*flags, MARKS[entry.mark]) if entry.mark else flags,
            when=self.when(entry),
            groups=groups,
            under=under,
        )

    def lead(self, lead: Lead) -> Line:
        tone: Tone = "" if not lead.is_open else "caution" if lead.outcome or lead.doubtful else "alert"
        later = (self.line(lead.update, label="Later word"),) if lead.update else ()
        flags = "unverified", *["may not be a call for help"] * lead.doubtful
        return self.line(lead, *flags, value=capital(lead.need), tone=tone, groups=lead.groups, under=later)

    def fact(self, fact: Fact) -> Line:
        return self.line(fact, *["generated, not a quotation"] * fact.generated, groups=fact.groups)

    def rival(self, claim: Claim) -> Line:
        label = "Unconfirmed" if claim.unconfirmed else "Also reported"
        return replace(self.line(claim, label=label, value=claim.display), instead="")

    def figure(self, figure: Figure) -> Line:
        rivals = tuple(map(self.rival, figure.rivals))
        return self.line(figure, label=capital(figure.label), value=figure.display, detail=trend(figure), under=rivals)

    def status(self, status: Status) -> Line:
        if status.conflicting:
            others = tuple(self.line(other, label="Also reported", value=other.status) for other in status.others)
            either = " or ".join(dict.fromkeys(each.status for each in (status, *status.others)))
            flag = "reports conflict"
            return self.line(status, flag, label=status.subject, value=either, tone="caution", under=others)
        others = tuple(replace(self.line(o, label="Earlier", value=o.status), instead="") for o in status.others)
        tone: Tone = next((tone for tone, words in TONES.items() if words.search(status.status)), "caution")
        return self.line(status, label=status.subject, value=status.status, tone=tone, under=others)

    def group_report(self, report: GroupReport, group: str) -> Line:
        known = {
            "Where": [place.name for place in report.places],
            "Needs": report.needs,
            "Resources named": report.resources,
        }
        detail = " · ".join(f"{name}: {', '.join(values)}" for name, values in known.items() if values)
        return self.line(
            report,
            *["may not be about this group"] * report.doubtful,
            label=capital(report.who),
            detail=detail,
            groups=(group,),
        )
