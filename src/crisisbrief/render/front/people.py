"""The first page's leads and vulnerable groups."""

from collections import Counter

from msgspec.structs import replace

from crisisbrief.records import GroupSection, Lead
from crisisbrief.render.front.room import line_size, size, tight, within
from crisisbrief.render.incident import Incident
from crisisbrief.render.lines import Block, Line, Section, by_place, places_of
from crisisbrief.render.sections import standing
from crisisbrief.render.wording import clip, count

FEWEST_QUOTED = 3  # leads; if fewer fit, they are put in short
LONGEST_LEAD = 60  # words; the most dangerous lead is shown up to this, whatever the room
MOST_GROUPS = 10


def _lead(lead: Lead, incident: Incident, *, quoted: bool) -> Line:
    """The whole quotation, or only who and where. Neither is ever cut."""
    line = incident.liner.lead(lead)
    if quoted or not (lead.address or (lead.people and line.label)):
        text = lead.text if lead.address.casefold() in lead.text.casefold() else f"{lead.text} Address: {lead.address}"
    else:
        text = "; ".join(filter(None, (lead.people, lead.address)))
    label = f"{line.label}, {lead.need}" if line.label else line.value
    return tight(line, label, text, incident.clock.briefly(lead.heard or lead.time), "old" * lead.old)


def leads(incident: Incident, room: int, *, spare: bool = False) -> Section:
    """The most dangerous that are open, and a count of the others. Old ones get only `spare` room."""
    every = sorted(incident.period.leads, key=lambda lead: lead.mark != "pinned")
    ranked = [lead for state in ("open", "old")[: 1 + spare] for lead in every if standing(lead) == state]
    lines = list(within((_lead(lead, incident, quoted=True) for lead in ranked), room))
    if len(lines) < min(FEWEST_QUOTED, len(ranked)):
        short = [_lead(lead, incident, quoted=False) for lead in ranked[:room]]
        lines = max(lines, list(within(short, room)), key=len) or list(within(short[:1], LONGEST_LEAD))
    shown = {id(line.entry) for line in lines}
    rest = Counter(standing(lead) for lead in every if id(lead) not in shown)
    rest["open"] += incident.period.earlier_leads
    counts = ", ".join(f"{rest[state]:,} {state}" for state in ("open", "old", "doubtful", "closed") if rest[state])
    note = f"{'Also below' if lines else 'Listed below'}: {counts}." if counts else "" if lines else "None found."
    places = {id(lead): next((place.name for place in places_of(lead)), "") for lead in ranked[: len(lines)]}
    order = [id(each.entry) for each in by_place(replace(line, label=places[id(line.entry)]) for line in lines)]
    lines.sort(key=lambda line: order.index(id(line.entry)))
    return Section(key="leads", heading="Life-safety leads", blocks=(Block(lines=tuple(lines), note=note),))


def _group(group: GroupSection, incident: Incident) -> tuple[Line, Line]:
    """The group's best report in short, and quoted."""
    heard = count(group.posts or len(group.sources), "post")
    if not group.reports:
        return (tight(incident.liner.line(group), group.label, heard),) * 2
    report = min(group.reports, key=lambda each: (each.mark != "pinned", each.doubtful))
    line = incident.liner.group_report(report, group.group)
    needs = f"need {', '.join(report.needs[:3])}" if report.needs else ""
    where = clip(report.places[0].name, 4) if report.places else ""
    short = f"{needs or heard} ({where})" if where else needs or heard
    doubt = "uncertain" * report.doubtful
    return tight(line, group.label, short, doubt), tight(line, group.label, report.text, doubt)


def groups(incident: Incident, room: int, told: frozenset[str]) -> Section:
    """A short line for each group heard of, quoted while there is room and unless the page has `told` it."""
    heard = [group for group in incident.groups if group.sources or group.reports]
    silent = "; ".join(group.label for group in incident.groups if group not in heard)
    forms = [_group(group, incident) for group in heard[:MOST_GROUPS]]
    notes = (
        f"{len(heard) - len(forms)} more below." if len(heard) > len(forms) else "",
        f"Nothing heard: {clip(silent, 40)}." if silent and heard else "" if heard else "Nothing heard of any.",
    )
    note = " ".join(filter(None, notes))
    lines = [short for short, _ in forms]
    room -= size(note) + sum(map(line_size, lines))
    for at, (short, quoted) in enumerate(forms):
        if quoted.text not in told and (more := line_size(quoted) - line_size(short)) <= room:
            lines[at], room, told = quoted, room - more, told | {quoted.text}
    return Section(key="groups", heading="Vulnerable groups", blocks=(Block(lines=tuple(lines), note=note),))
