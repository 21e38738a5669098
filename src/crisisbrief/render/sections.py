"""The sections that list everything: of the whole incident, and of each period."""

from collections.abc import Iterable, Iterator, Sequence

from crisisbrief.records import LIFELINES, TOPICS, County, GroupSection, Lead, Period
from crisisbrief.render.incident import STATUS_KINDS, Incident
from crisisbrief.render.lines import Block, Line, Liner, Section, by_place, quote_once, reviewed
from crisisbrief.render.wording import capital, count, nothing_found

CALLS = "reports of people trapped, missing or in urgent need"
LEAD_BLOCKS = {"open": "", "old": "Not heard of for days", "doubtful": "May not be calls for help", "closed": "Closed"}
TOPIC_HEADINGS = {"declaration": "Declarations", "lifeline": "Lifelines", "warning": "Warnings", "need": "Needs"}


def standing(lead: Lead) -> str:
    """One of `LEAD_BLOCKS`. A reviewer's pin outweighs age and doubt."""
    if not lead.is_open:
        return "closed"
    return "open" if lead.is_pinned else "doubtful" if lead.doubtful else "old" if lead.old else "open"


def _block(lines: Iterable[Line], what: str, posts: int, *, heading: str = "") -> Block:
    found = reviewed(lines)
    return Block(heading=heading, lines=found, note="" if found else nothing_found(what, posts))


def _leads(liner: Liner, posts: int) -> Section:
    blocks = [
        Block(heading=heading, count=f"{len(lines):,}" if heading else "", lines=lines)
        for state, heading in LEAD_BLOCKS.items()
        if (lines := by_place(reviewed(liner.lead(lead) for lead in liner.period.leads if standing(lead) == state)))
    ]
    caption = "Unverified, by place, most urgent first"
    return Section(
        key="leads", heading="Life-safety leads", caption=caption, blocks=(*blocks,) or (_block((), CALLS, posts),)
    )


def _figures(liner: Liner, posts: int) -> Section:
    period = liner.period
    blocks = [
        Block(heading=heading, lines=reviewed(map(liner.figure, figures)), fold=fold)
        for heading, figures, fold in (
            ("", period.figures, 12),
            ("Feared or unconfirmed", period.feared, 4),
            ("By place or kind of people: not totals", period.parts, 4),
        )
        if figures
    ]
    none = _block((), "figures for this incident", posts)
    return Section(key="figures", heading="Key figures", blocks=(*blocks,) or (none,))


def _statuses(liner: Liner, incident: Incident | None) -> Section:
    blocks = []
    for kind, heading in STATUS_KINDS.items():
        lines = reviewed(liner.status(status) for status in liner.period.statuses if status.kind == kind)
        if lines:
            blocks.append(Block(heading=heading, count=f"{len(lines):,}", lines=lines))
        elif incident:
            word = [liner.line(entry, "none is listed by name") for entry in filter(None, [incident.word_on(kind)])]
            blocks.append(_block(word, f"word on {heading.lower()}", incident.posts, heading=heading))
    return Section(key="statuses", heading="Evacuations, shelters, roads and services", blocks=(*blocks,))


def _developments(incident: Incident) -> Section:
    blocks = [
        Block(heading=TOPIC_HEADINGS.get(topic, capital(topic)), lines=lines)
        for topic in dict.fromkeys((*TOPICS, *(each.topic for each in incident.developments)))
        if (lines := reviewed(incident.liner.fact(each) for each in incident.developments if each.topic == topic))
    ]
    return Section(key="developments", heading="All developments", blocks=(*blocks,))


def _group_block(group: GroupSection, liner: Liner, posts: int) -> Block:
    lines = reviewed(liner.group_report(report, group.group) for report in group.reports)
    if not lines and group.sources:
        lines = (liner.line(group, groups=(group.group,)),)
    note = "" if lines else nothing_found("reports", posts)
    if group.follow_up:
        lines = (liner.line(group.follow_up, value="Follow up", tone="caution", groups=(group.group,)), *lines)
    heard = count(group.posts, "post") if group.posts else ""
    return Block(heading=group.label, count=heard, lines=lines, note=note, group=group.group, fold=3)


def _groups(groups: Sequence[GroupSection], liner: Liner, posts: int, *, languages: bool = True) -> Section:
    blocks = sorted((_group_block(group, liner, posts) for group in groups), key=lambda b: (bool(b.note), not b.lines))
    blocks = blocks or [_block((), "reports on vulnerable groups", posts)]
    if written := liner.period.languages * languages:
        blocks.append(
            Block(
                heading="Posts by language",
                note=", ".join(f"{language.name} {language.posts:,}" for language in written) + ".",
                lines=tuple(liner.line(e, value=language.name) for language in written for e in language.shown),
                fold=3,
            )
        )
    return Section(key="groups", heading="Vulnerable groups", blocks=(*blocks,))


def _lifeline_blocks(period: Period, liner: Liner) -> Iterator[Block]:
    facts = [fact for fact in period.shown_facts() if fact.section != "new"]
    lines = {name: reviewed(liner.fact(fact) for fact in facts if fact.lifeline == name) for name in LIFELINES}
    yield from (Block(heading=name, lines=found) for name, found in lines.items() if found)
    if others := reviewed(liner.fact(fact) for fact in facts if fact.lifeline not in LIFELINES):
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


def _gaps(period: Period, counties: tuple[County, ...] | None = None) -> Section:
    lines = tuple(Line(text=gap.text) for gap in period.gaps)
    block = Block(
        lines=lines, note="" if lines else "No unanswered question was found. Answers may be partial.", fold=12
    )
    return Section(
        key="gaps",
        heading="Gaps",
        caption=f"Questions with no answer found among the period's {count(period.posts, 'post')}",
        blocks=(block,) if counties is None else (block, _county_block(counties)),
    )


def whole_sections(incident: Incident) -> tuple[Section, ...]:
    """The full lists behind the first page."""
    liner, posts = incident.liner, incident.posts
    sections = (
        _leads(liner, posts),
        _figures(liner, posts),
        _statuses(liner, incident),
        _developments(incident),
        _groups(incident.groups, liner, posts),
        _gaps(liner.period, incident.report.quiet_counties),
    )
    return quote_once(section for section in sections if section.blocks)


def period_sections(liner: Liner, listed: Incident | None) -> tuple[Section, ...]:
    """What a period told. The latest one leaves out what is `listed` for the whole incident."""
    period, posts = liner.period, liner.period.posts
    facts = (liner.fact(fact) for fact in period.shown_facts() if fact.section == "new")
    new = Section(key="new", heading="What is new", blocks=(_block(facts, "new developments", posts),))
    lifelines = Section(key="lifelines", heading="Lifelines and weather", blocks=(*_lifeline_blocks(period, liner),))
    groups = _groups(period.groups, liner, posts, languages=not listed)
    if listed:
        return quote_once((new, lifelines) if period.groups in ((), listed.groups) else (new, groups, lifelines))
    leads, figures, statuses = _leads(liner, posts), _figures(liner, posts), _statuses(liner, None)
    return quote_once(each for each in (leads, new, figures, statuses, groups, lifelines, _gaps(period)) if each.blocks)
