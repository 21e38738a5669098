"""The report page inside the desk's frame, its status line, and questions."""

from collections import Counter
from collections.abc import Callable
from hashlib import blake2b

import msgspec
from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from crisisbrief.desk.draft import Draft
from crisisbrief.desk.errors import NotReadyError
from crisisbrief.desk.unseen import Place
from crisisbrief.desk.web.views import PAGES, Id, TheDesk, fill, remember, show, standing
from crisisbrief.records import Entry
from crisisbrief.records.lines import Offer

router = APIRouter(prefix="/incidents/{id}")

SLOT = "<!--desk-->"  # where the part that differs between visits goes; a post's text cannot hold it unescaped
# A page has hundreds of these, so they are not made by a template. The form is in the page's top.
BUTTON = Markup('<button form="review" formaction="{at}/{action}">{label}</button>')
LINK = Markup('<a href="{at}{query}">{label}</a>')
CONTROLS = Markup('<span class="controls" id="{anchor}" role="group" aria-label="Review" tabindex="-1">{inner}</span>')


def anchor(offer: Offer) -> str:
    """The same before and after a decision on the line."""
    line = offer.original
    name = line.kind, line.role, line.topic, getattr(line.entry, "scope", ""), line.value * (line.role == "other")
    quoted = "" if line.value or line.kind == "lead" else line.entry.text
    return f"line-{blake2b(msgspec.json.encode((name, quoted)), digest_size=6).hexdigest()}"


def _controls(incident: int, draft: Draft) -> Callable[[Entry], Markup]:
    lines, anchors = {id(line.entry): line for line in draft.lines}, Counter[str]()

    def controls(entry: Entry) -> Markup:
        if not (line := lines.get(id(entry))) or not line.actions:
            return Markup()
        offer = draft.offer(line)
        at, name = f"/incidents/{incident}/lines/{offer.key}", anchor(offer)
        pin = ("pin/undo", "Unpin") if entry.is_pinned else ("pin", "Pin")
        handle = ("handle/undo", "Reopen") if entry.mark == "handled" else ("handle", "Mark handled")
        buttons = {"handle": handle, "pin": pin, "strike": ("strike", "Strike")}
        made = {key: BUTTON.format(at=at, action=action, label=label) for key, (action, label) in buttons.items()}
        made["correct"] = LINK.format(at=at, query="", label="Correct")
        parts = [LINK.format(at=at, query="?contacts=true", label="Contact details")] * (line.kind == "lead")
        parts += [made[action] for action in line.actions if action in made]
        anchors[name] += 1
        return CONTROLS.format(anchor=name + "-again" * (anchors[name] - 1), inner=Markup(" ").join(parts))

    return controls


def _framed(id: int, draft: Draft, period: int) -> tuple[str, str]:
    before, _, after = PAGES.report(draft.report, period, fill("head.html"), SLOT, _controls(id, draft)).partition(SLOT)
    return before, after


@router.get("")
def report_page(desk: TheDesk, id: Id, period: int = -1, struck: int = 0, decided: bool = False) -> HTMLResponse:
    """Coming back to one line after a decision does not count as reading the report."""
    try:
        draft = desk.draft(id)
    except NotReadyError:
        return show(desk, id, "waiting.html")
    periods, latest, place = draft.period_names(), draft.report.latest_first()[0], Place.of(draft)
    period = period if period in periods else latest
    before, after = draft.once(period, lambda: _framed(id, draft, period))
    struck = struck if struck in draft.decisions and not draft.decisions[struck].undone else 0
    values = standing(desk, id) | {"reading": place, "periods": periods, "period": period, "struck": struck}
    response = HTMLResponse(before + fill("report_top.html", **values) + after)
    return remember(response, id, place) if period == latest and not decided else response


@router.get("/status")
def status(desk: TheDesk, id: Id, place: str = "") -> HTMLResponse:
    """The part of a page that its script keeps up to date."""
    return show(desk, id, "status.html", reading=Place.parse(place))


@router.get("/ask")
def ask(desk: TheDesk, id: Id, question: str = "") -> HTMLResponse:
    answers = msgspec.to_builtins(desk.ask(id, question)) if question.strip() else None
    searched = 0 if answers is None else desk.draft(id).report.tally.read
    return show(desk, id, "ask.html", question=question, answers=answers, searched=searched)
