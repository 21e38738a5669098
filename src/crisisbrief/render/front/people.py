"""The first page's leads and vulnerable groups."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from crisisbrief.records import Entry, GroupSection, Lead
from crisisbrief.render.front.room import block_size, line_size, repeats, tight, within
from crisisbrief.render.incident import Incident
from crisisbrief.render.lines import Block, Line, Section, by_place
from crisisbrief.render.sections import standing
from crisisbrief.render.wording import clip, count
from crisisbrief.text import statement

FEWEST_QUOTED = 3  # leads; if fewer fit, they are put in short
LONGEST_LEAD = 60  # words; the most dangerous lead is shown up to this, whatever the room
SHORTEST_ADDRESS = 3  # words; with fewer, only the quotation says where
LONGEST_UPDATE = 20  # words
MANY = 10  # leads, from which they are also counted by need and by place
MOST_GROUPS = 10


def _lead(lead: Lead, incident: Incident, *, quoted: bool) -> Line:
    """The whole quotation, or only who and where. Neither is ever cut."""
    line = incident.liner.lead(lead)
    if quoted or len(lead.address.split()) < SHORTEST_ADDRESS:
        text = lead.text if lead.address.casefold() in lead.text.casefold() else f"{lead.text} Address: {lead.address}"
    else:
        text = "; ".join(filter(None, (lead.people, lead.address)))
    if lead.mark == "reopened" and lead.update:
        text = f"{text} Later: {clip(lead.update.text, LONGEST_UPDATE)}"
    team = lead.team and f"with {lead.team}"
    label = f"{line.label}, {lead.need}" if line.label else line.value
    return tight(line, label, text, incident.clock.briefly(lead.heard or lead.time), "old" * lead.old, team)


def _in_sum(leads: Sequence[Lead], incident: Incident) -> str:
    """What many leads ask for, and where most of them are."""
    if len(leads) < MANY:
        return ""
    needs = Counter(lead.need.partition(",")[0] for lead in leads)
    places = Counter(label.title() for lead in leads if (label := incident.liner.lead(lead).label))
    most = ", ".join(f"{clip(place, 3)} ({leads:,})" for place, leads in places.most_common(3) if leads > 1)
    asked = ", ".join(f"{leads:,} {need}" for need, leads in needs.most_common())
    return f" Not closed: {asked}." + f" Most often named: {most}." * bool(most)


def leads(incident: Incident, room: int, states: Sequence[str]) -> Section:
    """The most dangerous in those `states`, and a count of the others."""
    every = sorted(incident.period.leads, key=lambda lead: not lead.is_pinned)
    ranked = [lead for state in states for lead in every if standing(lead) == state]
    lines = list(within((_lead(lead, incident, quoted=True) for lead in ranked), room))
    if len(lines) < min(FEWEST_QUOTED, len(ranked)):
        short = [_lead(lead, incident, quoted=False) for lead in ranked[:room]]
        lines = max(lines, list(within(short, room)), key=len) or list(within(short[:1], LONGEST_LEAD))
    shown = {id(line.entry) for line in lines}
    rest = Counter(standing(lead) for lead in every if id(lead) not in shown)
    rest["open"] += incident.period.earlier_leads
    counts = ", ".join(f"{rest[state]:,} {state}" for state in ("open", "old", "doubtful", "closed") if rest[state])
    note = f"{'Also below' if lines else 'Listed below'}: {counts}." if counts else "" if lines else "None found."
    note += _in_sum([lead for lead in every if standing(lead) in ("open", "old")], incident)
    return Section(key="leads", heading="Life-safety leads", blocks=(Block(lines=by_place(lines), note=note),))


def _is_uncertain(group: GroupSection) -> bool:
    return bool(group.reports) and all(each.doubtful and not each.mark for each in group.reports)


def _uncertain(groups: Sequence[GroupSection], incident: Incident) -> Block:
    """One line that names the groups, each with its citation."""
    lines = [
        replace(
            tight(
                incident.liner.group_report(group.reports[0], group.group),
                "Only uncertain word" * (not at),
                group.label,
            ),
            end=";" if at + 1 < len(groups) else ".",
        )
        for at, group in enumerate(groups)
    ]
    return Block(form="run", lines=tuple(lines))


def _group(group: GroupSection, incident: Incident) -> tuple[Line, Line | None]:
    """The group's best report in short, and quoted."""
    heard = count(group.posts or len(group.sources), "post")
    if not group.reports:
        return tight(incident.liner.line(group), group.label, heard), None
    report = min(group.reports, key=lambda each: (not each.is_pinned, each.doubtful))
    line = incident.liner.group_report(report, group.group)
    needs = f"need {', '.join(report.needs[:3])}" if report.needs else heard
    said = statement(report.text) or report.text
    short = tight(line, group.label, needs, *(clip(place.name, 4) for place in report.places[:1]))
    return short, tight(replace(line, text=said), group.label, said)


def groups(incident: Incident, room: int, told: Sequence[Entry]) -> Section:
    """A short line for each group heard of. The most heard of are quoted, given room and unless it is `told`."""
    heard = [group for group in incident.groups if group.sources or group.reports]
    silent = "; ".join(group.label for group in incident.groups if group not in heard)
    sure = [group for group in heard[:MOST_GROUPS] if not _is_uncertain(group)]
    doubted = _uncertain([group for group in heard[:MOST_GROUPS] if _is_uncertain(group)], incident)
    forms = [_group(group, incident) for group in sure]
    lines = [short for short, _ in forms]
    room -= sum(map(line_size, lines)) + block_size(doubted)
    for at in sorted(range(len(forms)), key=lambda at: -sure[at].posts):
        short, quoted = forms[at]
        if quoted and quoted.entry:
            said, more = replace(quoted.entry, text=quoted.text), line_size(quoted) - line_size(short)
            if more <= room and not repeats(said, told):
                lines[at], room, told = quoted, room - more, [*told, said]
    notes = (
        f"{len(heard) - MOST_GROUPS} more below." if len(heard) > MOST_GROUPS else "",
        f"Nothing heard: {clip(silent, 40)}." if silent and heard else "" if heard else "Nothing heard of any.",
    )
    *blocks, last = [block for block in (Block(lines=tuple(lines)), doubted) if block.lines] or [Block()]
    last = replace(last, note=" ".join(filter(None, notes)))
    return Section(key="groups", heading="Vulnerable groups", blocks=(*blocks, last))
