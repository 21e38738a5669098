"""The first page's table of figures."""

from itertools import compress

from msgspec.structs import replace

from crisisbrief.records import CASUALTIES, Figure
from crisisbrief.render.front.room import within
from crisisbrief.render.incident import Incident
from crisisbrief.render.lines import Block, Line, Section
from crisisbrief.render.wording import clip, trend

COLUMNS = ("Figure", "Value", "As of", "Change", "Source")  # the citation closes the last
MOST_ROWS = 13
PARTS = 2  # under each total


def _row(figure: Figure, incident: Incident) -> Line:
    line = incident.liner.figure(figure)
    doubts = [f"unconfirmed: {rival.display}" for rival in figure.rivals if rival.unconfirmed][:1]
    change = "; ".join(filter(None, (trend(figure), *doubts, "corrected" * (figure.mark == "corrected"))))
    cells = line.label, figure.display, incident.clock.briefly(figure.time), change, clip(figure.speaker, 5)
    return Line(text=line.text, entry=figure, tone=line.tone, cells=cells, cites=1)


def figures(incident: Incident, room: int) -> Section:
    """Totals come first for room, then what is feared and the largest parts. Each stands under its total."""
    period = incident.period
    totals = {figure.label for figure in period.figures}
    labels = list(dict.fromkeys(figure.label for figure in (*period.figures, *period.parts, *period.feared)))
    parts = [part for label in labels for part in [each for each in period.parts if each.label == label][:PARTS]]
    ranked = sorted(
        (*period.figures, *period.feared, *parts),
        key=lambda f: (
            f.mark != "pinned",
            (f not in period.figures) + (f.kind not in CASUALTIES and f.label in totals),
        ),
    )[:MOST_ROWS]
    kept = ranked[: len(list(within((_row(figure, incident) for figure in ranked), room)))]
    kept.sort(key=lambda figure: (labels.index(figure.label), figure in period.feared, figure in parts))
    rows = [_row(figure, incident) for figure in kept]
    used = [name == "Source" or any(row.cells[at] for row in rows) for at, name in enumerate(COLUMNS)]
    counted = {figure.kind for figure in (*period.figures, *period.parts, *period.feared)}
    unknown = [kind for kind in CASUALTIES if kind not in counted and not incident.word_on(kind)]
    more = sum(figure not in kept for figure in period.figures)
    notes = (f"{more} more below." if more else "", f"No count found: {', '.join(unknown)}." if unknown else "")
    table = Block(
        form="table",
        columns=tuple(compress(COLUMNS, used)) if rows else (),
        lines=tuple(replace(row, cells=tuple(compress(row.cells, used))) for row in rows),
        note=" ".join(filter(None, notes)) or ("" if rows else "No credible total found."),
    )
    return Section(key="figures", heading="Figures", blocks=(table,))
