"""The first page's leads and vulnerable groups."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from crisisbrief.records import Entry, GroupSection, Lead
from crisisbrief.render.front.room import line_size, repeats, tight, within
from crisisbrief.render.incident import Incident
from crisisbrief.render.lines import Block, Line, Section, by_place
from crisisbrief.render.sections import standing
from crisisbrief.render.wording import clip, count
from crisisbrief.text import statement

FEWEST_QUOTED = 3  # leads; if fewer fit, they are put in short
LONGEST_LEAD = 60  # words; the most dangerous lead is shown up to this, whatever the room
SHORTEST_ADDRESS = 3  # words; with fewer, only the quotation says where
LONGEST_UPDATE = 20  # words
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
    return Section(key="leads", heading="Life-safety leads", blocks=(Block(lines=by_place(lines), note=note),))


def _group(group: GroupSection, incident: Incident) -> tuple[Line, Line | None]:
    """The group's best report in short, and quoted unless it is doubtful."""
    heard = count(group.posts or len(group.sources), "post")
    if not group.reports:
        return tight(incident.liner.line(group), group.label, heard), None
    report = min(group.reports, key=lambda each: (not each.is_pinned, each.doubtful))
    line = incident.liner.group_report(report, group.group)
    if report.doubtful and not report.mark:
        return tight(line, group.label, heard, "uncertain"), None
    needs = f"need {', '.join(report.needs[:3])}" if report.needs else heard
    said = statement(report.text) or report.text
    short = tight(line, group.label, needs, *(clip(place.name, 4) for place in report.places[:1]))
    return short, tight(replace(line, text=said), group.label, said)


def groups(incident: Incident, room: int, told: Sequence[Entry]) -> Section:
    """A short line for each group heard of. The most heard of are quoted, given room and unless it is `told`."""
    heard = [group for group in incident.groups if group.sources or group.reports]
    silent = "; ".join(group.label for group in incident.groups if group not in heard)
    forms = [_group(group, incident) for group in heard[:MOST_GROUPS]]
    lines = [short for short, _ in forms]
    room -= sum(map(line_size, lines))
    for at in sorted(range(len(forms)), key=lambda at: -heard[at].posts):
        short, quoted = forms[at]
        if quoted and quoted.entry:
            said, more = replace(quoted.entry, text=quoted.text), line_size(quoted) - line_size(short)
            if more <= room and not repeats(said, told):
                lines[at], room, told = quoted, room - more, [*told, said]
    notes = (
        f"{len(heard) - len(forms)} more below." if len(heard) > len(forms) else "",
        f"Nothing heard: {clip(silent, 40)}." if silent and heard else "" if heard else "Nothing heard of any.",
    )
    block = Block(lines=tuple(lines), note=" ".join(filter(None, notes)))
    return Section(key="groups", heading="Vulnerable groups", blocks=(block,))
