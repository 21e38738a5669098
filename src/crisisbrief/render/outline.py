"""What people read, in order. The terminal, Markdown, Word and the page all follow this outline."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from crisisbrief.records import CASUALTIES, LIFELINES, County, Entry, Figure, GroupSection, Period, Report, Status
from crisisbrief.render import wording
from crisisbrief.render.lines import Block, Line, Liner, Section, quote_once
from crisisbrief.render.wording import Clock, count, nothing_found

STATUS_KINDS = {"evacuation": "Evacuations", "shelter": "Shelters", "road": "Roads"}
THIN = 0.1  # a period with under this share of the busiest one's posts cannot stand alone


class Chapter(Struct, frozen=True, kw_only=True):
    """One period."""

    index: int  # in `Report.periods`
    heading: str
    count: str
    notices: tuple[str, ...]
    glance: tuple[tuple[str, Line], ...]  # the one-minute summary: each line with the key of its section
    sections: tuple[Section, ...]


class Outline(Struct, frozen=True, kw_only=True):
    kicker: str
    title: str
    about: tuple[str, ...]
    notices: tuple[str, ...]
    chapters: tuple[Chapter, ...]  # latest first
    footnotes: tuple[str, ...]


def _reviewed(lines: Iterable[Line]) -> tuple[Line, ...]:
    """Pinned lines first and handled ones last, otherwise as they were ranked."""
    order = {"pinned": -1, "handled": 1}
    return tuple(sorted(lines, key=lambda line: order.get(str(line.entry and line.entry.mark), 0)))


def _block(lines: Iterable[Line], what: str, period: Period, *, heading: str = "", fold: int = 5) -> Block:
    found = _reviewed(lines)
    return Block(heading=heading, lines=found, note="" if found else nothing_found(what, period.posts), fold=fold)


def _status_blocks(period: Period, liner: Liner) -> Iterator[Block]:
    for kind, heading in STATUS_KINDS.items():
        lines = (liner.status(status) for status in period.statuses if status.kind == kind)
        yield _block(lines, f"word on {heading.lower()}", period, heading=heading)


def _group_block(group: GroupSection, period: Period, liner: Liner) -> Block:
    lines = _reviewed(liner.group_report(report, group.group) for report in group.reports)
    if not lines and group.sources:
        lines = (liner.line(group, groups=(group.group,)),)
    note = "" if lines else nothing_found("reports", period.posts)
    if group.follow_up:
        lines = (liner.line(group.follow_up, value="Follow up", tone="caution", groups=(group.group,)), *lines)
    posts = count(group.posts, "post") if group.posts else ""
    return Block(heading=group.label, count=posts, lines=lines, note=note, group=group.group, fold=3)


def _group_blocks(period: Period, liner: Liner) -> Iterator[Block]:
    blocks = [_group_block(group, period, liner) for group in period.groups]
    yield from sorted(blocks, key=lambda block: (bool(block.note), not block.lines))
    if not blocks:
        yield _block((), "reports on vulnerable groups", period)
    if period.languages:
        yield Block(
            heading="Posts by language",
            note=", ".join(f"{language.name} {language.posts:,}" for language in period.languages) + ".",
            lines=tuple(liner.line(e, value=language.name) for language in period.languages for e in language.shown),
            fold=3,
        )


def _lifeline_blocks(period: Period, liner: Liner) -> Iterator[Block]:
    facts = [fact for fact in period.shown_facts() if fact.section != "new"]
    lines = {name: _reviewed(liner.fact(fact) for fact in facts if fact.lifeline == name) for name in LIFELINES}
    yield from (Block(heading=name, lines=found) for name, found in lines.items() if found)
    if others := _reviewed(liner.fact(fact) for fact in facts if fact.lifeline not in LIFELINES):
        yield Block(heading="Other", lines=others)
    if silent := [name for name, found in lines.items() if not found]:
        yield Block(note=f"Nothing further was selected from {count(period.posts, 'post')} on: {'; '.join(silent)}.")


def _county_block(counties: tuple[County, ...]) -> Block:
    lines = tuple(
        Line(
            label=f"{county.name}, {county.state}",
            text=f"Vulnerability {county.vulnerability:.2f} of 1, {count(county.population, 'resident')}, "
            f"{count(county.posts, 'post') if county.posts else 'no posts'} found.",
        )
        for county in counties
    )
    note = "" if lines else "None was found near the places that posts name. Others may still be cut off."
    return Block(heading="Vulnerable counties little heard from", lines=lines, note=note, fold=8)


def _gap_blocks(period: Period, counties: tuple[County, ...] | None) -> Iterator[Block]:
    lines = tuple(Line(text=gap.text) for gap in period.gaps)
    yield Block(lines=lines, note="" if lines else "No unanswered question was found. Answers may be partial.", fold=12)
    if counties is not None:
        yield _county_block(counties)


def _sections(period: Period, clock: Clock, counties: tuple[County, ...] | None) -> tuple[Section, ...]:
    liner = Liner(period, clock)
    leads = _block(
        map(liner.lead, period.leads), "reports of people trapped, missing or in urgent need", period, fold=3
    )
    new = _block(
        (liner.fact(fact) for fact in period.shown_facts() if fact.section == "new"), "new developments", period
    )
    figures = _block(map(liner.figure, period.figures), "figures for this incident", period, fold=12)
    unanswered = f"Questions with no answer found among {count(period.posts, 'post')}"
    return (
        Section(key="leads", heading="Life-safety leads", caption="Unverified, most urgent first", blocks=(leads,)),
        Section(key="new", heading="What is new", blocks=(new,)),
        Section(key="figures", heading="Key figures", blocks=(figures,)),
        Section(key="statuses", heading="Evacuations, shelters and roads", blocks=(*_status_blocks(period, liner),)),
        Section(key="groups", heading="Vulnerable groups", blocks=(*_group_blocks(period, liner),)),
        Section(key="lifelines", heading="Lifelines and weather", blocks=(*_lifeline_blocks(period, liner),)),
        Section(key="gaps", heading="Gaps", caption=unanswered, blocks=(*_gap_blocks(period, counties),)),
    )


def _count_states(statuses: Iterable[Status]) -> str:
    """Such as "2 lifted, 1 order (Peardale)". Orders are named while they are few."""
    subjects: dict[str, list[str]] = {}
    for status in statuses:
        subjects.setdefault("conflicting" if status.conflicting else status.status, []).append(status.subject)
    told: list[str] = []
    for state, names in sorted(subjects.items(), key=lambda item: (item[0] != "order", -len(item[1]))):
        counted = count(len(names), state) if state in ("order", "warning") else f"{len(names):,} {state}"
        if state == "evacuations reported":
            counted = f"reported in {count(len(names), 'other area' if told else 'area')}"
        told.append(f"{counted} ({'; '.join(names)})" if state == "order" and len(names) <= 2 else counted)
    return ", ".join(told)


def _staleness(entries: Sequence[Entry], period: Period, clock: Clock) -> str:
    """How old the lines that a count sums up are, if any stands from an earlier period."""
    times = [entry.time for entry in entries if entry.time]
    if not (times and any(entry.carried for entry in entries)):
        return ""
    newest, oldest = clock.age(max(times), period), clock.age(min(times), period)
    return newest if newest == oldest else f"newest {newest}, oldest {oldest}"


def _groups_heard(groups: Sequence[GroupSection]) -> str:
    now = "; ".join(group.label for group in groups if group.sources and group.posts)
    before = "; ".join(group.label for group in groups if group.sources and not group.posts)
    if not (now or before):
        return "no reports found"
    unheard = sum(not group.sources for group in groups)
    rest = f"No reports found on {count(unheard, 'other group')}" if unheard else ""
    return ". ".join(filter(None, (now, before and f"Earlier reports only: {before}", rest)))


def _figure_notes(figure: Figure, period: Period, clock: Clock) -> str:
    unconfirmed = [f"unconfirmed: {rival.display}" for rival in figure.rivals if rival.unconfirmed]
    notes = (
        figure.trend if figure.trend != "steady" else "",
        clock.age(figure.time, period) if figure.time and figure.carried else "",
        *(unconfirmed or ["reports differ"] * bool(figure.rivals)),
    )
    return ", ".join(filter(None, notes))


def _glance(period: Period, clock: Clock) -> Iterator[tuple[str, Line]]:
    waiting = [lead for lead in period.leads if lead.is_open]
    if still_open := len(waiting) + period.earlier_leads:
        text = ", ".join(filter(None, ("unverified", _staleness(waiting, period, clock))))
        yield "leads", Line(label="Life-safety leads", value=f"{still_open:,} open", text=text, tone="alert")
    else:
        value = "none left open" if period.leads else "none found"
        yield "leads", Line(label="Life-safety leads", value=value, text=f"among {count(period.posts, 'post')}")
    for figure in period.figures:
        text = _figure_notes(figure, period, clock)
        yield "figures", Line(label=wording.capital(figure.label), value=figure.display, text=text)
    if unknown := [kind for kind in CASUALTIES if all(figure.kind != kind for figure in period.figures)]:
        yield "figures", Line(label=wording.capital(", ".join(unknown)), text="no credible count found")
    for kind, heading in STATUS_KINDS.items():
        statuses = [status for status in period.statuses if status.kind == kind]
        told = "; ".join(filter(None, (_count_states(statuses), _staleness(statuses, period, clock))))
        yield "statuses", Line(label=heading, text=told or "no word found")
    yield "groups", Line(label="Vulnerable groups", text=_groups_heard(period.groups))


def latest_first(report: Report) -> list[int]:
    """The periods' indices as they are read. Posts without times come last."""
    return sorted(range(len(report.periods)), key=lambda index: (report.periods[index].start is None, -index))


def last_busy(report: Report) -> int:
    """The index of the latest period that is more than a trickle of posts."""
    busiest = max(period.posts for period in report.periods)
    return next(index for index in latest_first(report) if report.periods[index].posts >= THIN * busiest)


def _thin_notice(report: Report, index: int, clock: Clock) -> tuple[str, ...]:
    if (busy := last_busy(report)) == index:
        return ()
    return (
        f"This period holds only {count(report.periods[index].posts, 'post')}. "
        f"Read the earlier ones too: the last busy one is {clock.span(report.periods[busy])}.",
    )


def _chapter(report: Report, index: int, clock: Clock) -> Chapter:
    period, latest = report.periods[index], index == latest_first(report)[0]
    return Chapter(
        index=index,
        heading=clock.span(period),
        count=count(period.posts, "post"),
        notices=period.notices + (_thin_notice(report, index, clock) if latest else ()),
        glance=tuple(_glance(period, clock)),
        sections=quote_once(_sections(period, clock, report.quiet_counties if latest else None)),
    )


def outline(report: Report, *, contacts: bool, period: int | None = None) -> Outline:
    """Every period in full, or only the one at index `period`. `contacts` says whether the report still holds them."""
    clock = Clock(report)
    timed = any(each.start for each in report.periods)
    about = (
        "Title inferred from the posts" if report.title_inferred else "",
        wording.tally(report.tally),
        f"Times in {report.timezone}" if timed else "No post has a time, so the latest word cannot be told",
    )
    audience = {"responders": "For responders", "public": "For the public", None: ""}[report.audience]
    number = "" if report.number is None else f" no. {report.number}"
    return Outline(
        kicker=f"Situation report{number}" + (f" · {report.hazard}" if report.hazard != "general" else ""),
        title=report.title,
        about=tuple(filter(None, (audience, *about))),
        notices=report.notices + ((wording.CONTACTS_SHOWN,) if contacts else ()),
        chapters=tuple(_chapter(report, i, clock) for i in (latest_first(report) if period is None else [period])),
        footnotes=(
            f"{wording.CAUTION} Method: {report.method}.",
            *([wording.AUDIENCES[report.audience]] if report.audience else []),
        ),
    )
