"""The first page: the whole incident in 700 words. Main developments get all that the other sections can spare."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from crisisbrief.records import SECTIONS, Development, Entry
from crisisbrief.render.front.figures import figures
from crisisbrief.render.front.people import groups, leads
from crisisbrief.render.front.room import line_size, repeats, section_size, size, tight, within
from crisisbrief.render.front.statuses import statuses
from crisisbrief.render.incident import Incident
from crisisbrief.render.lines import COMPOSED, Block, Line, Section
from crisisbrief.render.wording import READERS, clip, count

WORDS = 700
ROOM = {"notices": 60, "summary": 110, "figures": 50, "leads": 50, "statuses": 52, "groups": 80}  # in words
MOST_DEVELOPMENTS = 26  # further lines are mostly minor, and the other sections need the words
FOR_OLD_LEADS = 80  # words that must be over before old leads are quoted
STEP = 8  # words by which a section's spare room is cut until it fits
LASTING = ("cause", "declaration", "funding")  # topics whose lines do not mislead without their date


class Front(Struct, frozen=True, kw_only=True):
    dateline: str
    notices: tuple[str, ...]
    sections: tuple[Section, ...]  # their lines have a bold `label`, then `shown`, the citation and `end`


def _dateline(incident: Incident) -> str:
    report, clock = incident.report, incident.clock
    posts = count(report.tally.read, "unverified post")
    as_of = clock.as_of and f"As of {clock.dated(clock.as_of)} {clock.local(clock.as_of):%Z}, from {posts}"
    said = (
        report.number is not None and f"Report {report.number}",
        as_of or f"From {posts} without times",
        report.title_inferred and "Title inferred",
        READERS[report.audience],
    )
    return " ".join(f"{each}." for each in said if each)


def _notices(notices: Sequence[str]) -> tuple[str, ...]:
    kept = [line.text for line in within((Line(text=clip(each, 45)) for each in notices), ROOM["notices"])]
    more = len(notices) - len(kept)
    return (*kept, f"{count(more, 'more notice')} below.") if more else tuple(kept)


def _summary(incident: Incident) -> Section:
    lines = (replace(tight(incident.liner.line(each), "", each.text), cites=COMPOSED) for each in incident.summary)
    return Section(key="summary", heading="", blocks=(Block(form="prose", lines=(*within(lines, ROOM["summary"]),)),))


def _quoting(sections: Iterable[Section]) -> list[Entry]:
    return [line.entry for each in sections for line in each.lines() if line.entry and line.text in line.shown]


def _developments(incident: Incident, room: int, quoted: list[Entry]) -> Section:
    """The most important that fit, in their own order."""
    told, clock = list(incident.told()), incident.clock
    some_old = not all(new for _, _, new in told)
    kept: dict[int, Line] = {}
    empty = Section(key="developments", heading="Main developments", blocks=(Block(note="None found."),))
    room -= 1 + size(empty.heading)
    for at in sorted(range(len(told)), key=lambda at: (not told[at][0].is_pinned, -told[at][1])):
        entry, _, new = told[at]
        passing = not isinstance(entry, Development) or entry.topic not in LASTING
        day = clock.day(entry.time) if entry.time and passing and not (new or clock.is_recent(entry.time)) else ""
        generated = "generated" if not isinstance(entry, Development) and entry.generated else ""
        line = tight(incident.liner.fact(entry), "New" * (new and some_old), entry.text, day, generated)
        if line_size(line) <= room and len(kept) < MOST_DEVELOPMENTS and not repeats(entry, quoted):
            kept[at], room, quoted = line, room - line_size(line), [*quoted, entry]
    if not told:
        return empty
    return replace(empty, blocks=(Block(lines=tuple(kept[at] for at in sorted(kept))),) if kept else ())


def first_page(incident: Incident, notices: Sequence[str]) -> Front:
    dateline, shown = _dateline(incident), _notices(notices)
    room = WORDS - 1 - size(incident.report.title) - size(dateline) - sum(1 + size(notice) for notice in shown)
    notes = {key: Block(note=f"Reviewer's note: {note}") for key, note in incident.notes.items()}
    room -= sum(size(block.note) for block in notes.values())
    page = {"summary": _summary(incident)}

    def left() -> int:
        return room - sum(map(section_size, page.values()))

    makers: dict[str, Callable[[int], Section]] = {
        "leads": lambda room: leads(incident, room, ("open",)),
        "statuses": lambda room: statuses(incident, room),
        "groups": lambda room: groups(incident, room, _quoting(s for s in page.values() if s.key != "groups")),
        "figures": lambda room: figures(incident, room),
    }
    for key, make in makers.items():
        page[key] = make(ROOM[key])
    page["developments"] = _developments(incident, left(), _quoting(page.values()))

    def widen(key: str, make: Callable[[int], Section], share: int) -> None:
        """Give a section a share of the words that are over."""
        now, over = section_size(page[key]), left()
        wider = map(make, range(now + over // share, now, -STEP))
        page[key] = next((each for each in wider if now <= section_size(each) <= now + over), page[key])

    for key, share in (("leads", 2), ("groups", 2), ("statuses", 3), ("figures", 3)):
        widen(key, makers[key], share)
    mostly_calls = len(incident.period.leads) > sum(1 for _ in page["developments"].lines())
    states = ("open", "old") if mostly_calls and left() >= FOR_OLD_LEADS else ("open",)
    widen("leads", lambda room: leads(incident, room, states), 1)
    page |= {key: replace(page[key], blocks=(*page[key].blocks, block)) for key, block in notes.items()}
    sections = (page[key] for key in incident.order or SECTIONS)
    return Front(
        dateline=dateline,
        notices=shown,
        sections=tuple(each for each in sections if any(block.lines or block.note for block in each.blocks)),
    )
