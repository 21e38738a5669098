"""The leads as a queue: filter them, assign one to a team, add a note, and mark it handled."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Annotated, Literal, NamedTuple
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, Response

from crisisbrief.desk.errors import ConflictError, NotReadyError
from crisisbrief.desk.service import Desk
from crisisbrief.desk.unseen import Place
from crisisbrief.desk.web.report import anchor
from crisisbrief.desk.web.views import Field, Id, Number, Reviewer, TheDesk, after_deciding, show
from crisisbrief.records import Lead
from crisisbrief.records.review import LONGEST_NOTE, Verdict

router = APIRouter(prefix="/incidents/{id}/leads")

PAGE = 50  # leads


class Row(NamedTuple):
    anchor: str
    key: str
    lead: Lead  # without private contact details

    @property
    def places(self) -> list[str]:
        return [place.name for place in self.lead.places]


@dataclass(frozen=True)
class Filters:
    place: str = ""
    need: str = ""
    assigned: str = ""  # "=" and a team's name, or "=" alone for leads without one
    state: Literal["open", "closed", "all"] = "open"
    most: int = PAGE

    def passes(self, row: Row) -> bool:
        lead = row.lead
        return (
            self.place.strip().casefold() in " ".join((*row.places, lead.address, lead.text)).casefold()
            and self.need in ("", lead.plain_need)
            and self.assigned in ("", f"={lead.team}")
            and self.state in ("all", "open" if lead.is_open else "closed")
        )

    def query(self, **more: object) -> str:
        return urlencode(asdict(self) | more)


Chosen = Annotated[Filters, Depends()]


def _page(desk: Desk, id: int, filters: Filters, keep: str, problem: str = "") -> HTMLResponse:
    """The lead that was just worked on is kept, although it may no longer pass the filters."""
    draft = desk.draft(id)
    rows = draft.once("leads", lambda: [Row(anchor(offer), offer.key, lead) for offer, lead in draft.leads()])
    passing = [row for row in rows if filters.passes(row)]
    shown = {keep, *(row.anchor for row in passing[: max(filters.most, 0)])}
    choices = {
        "places": [name for name, _ in Counter(name for row in rows for name in row.places).most_common(200)],
        "needs": sorted({filters.need, *(row.lead.plain_need for row in rows)} - {""}),
        "teams": sorted({filters.assigned[1:], *(row.lead.team for row in rows)} - {""}),
    }
    counts = {"all": len(rows), "open": sum(row.lead.is_open for row in rows), "passing": len(passing)}
    values = {
        "rows": [row for row in rows if row.anchor in shown],
        "filters": filters,
        "keep": keep,
        "problem": problem,
    }
    fixed = {"longest": LONGEST_NOTE, "page": PAGE, "searched": draft.report.tally.read}
    return show(
        desk,
        id,
        "leads.html",
        409 if problem else 200,
        reading=Place.of(draft),
        counts=counts,
        **choices,
        **values,
        **fixed,
    )


@router.get("")
def leads_page(desk: TheDesk, id: Id, filters: Chosen, keep: str = "") -> HTMLResponse:
    try:
        return _page(desk, id, filters, keep)
    except NotReadyError:
        return show(desk, id, "waiting.html")


@router.post("/{key}")
def work(
    request: Request,
    desk: TheDesk,
    id: Id,
    key: str,
    filters: Chosen,
    revision: Number,
    reviewer: Reviewer,
    team: Field = "",
    note: Field = "",
    mark: Field = "",
) -> Response:
    """Save the team and the note if they were changed, and `mark` the lead "handled" or "open"."""
    offer = desk.line(id, key)
    was, name = desk.draft(id).shown(offer), anchor(offer)
    wishes = [Verdict(action="assign", value=team, reviewer=reviewer)] * (team.strip() != was.team)
    wishes += [Verdict(action="note", text=note, reviewer=reviewer)] * (note.strip() != was.note)
    wishes += [Verdict(action="handle", reviewer=reviewer)] * (mark == "handled")
    try:
        made = len(desk.decide(id, key, wishes, revision))
        made += desk.unmark(id, key, "handle", desk.store.incident(id).revision) if mark == "open" else 0
    except ConflictError as error:
        unsaved = f" Your note was: {note}" * (note.strip() != was.note)
        return _page(desk, id, filters, name, f"{error}{unsaved}")
    return after_deciding(
        request, desk, id, f"/incidents/{id}/leads?{filters.query(keep=name, made=made)}#{name}", made
    )
