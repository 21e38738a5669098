"""The first page's table of figures."""

from itertools import compress

from msgspec.structs import replace

from crisisbrief.records import CASUALTIES, NONE, Figure
from crisisbrief.render.front.room import mark_of, within
from crisisbrief.render.incident import Incident
from crisisbrief.render.lines import Block, Line, Section
from crisisbrief.render.wording import clip, trend

COLUMNS = ("Figure", "Value", "As of", "Change", "Source")  # the citation closes the last
MOST_ROWS = 13
LIVES = (*CASUALTIES, "stranded", "cases")  # kinds whose parts and fears are worth a row
MANY_POSTS = 250  # from which it is worth saying that only one of them gives a figure
PARTS = 2  # under each total


def _row(figure: Figure, incident: Incident) -> Line:
    line = incident.liner.figure(figure)
    doubts = [f"unconfirmed: {rival.display}" for rival in figure.rivals if rival.unconfirmed][:1]
    change = "; ".join(filter(None, (trend(figure), *doubts, mark_of(figure))))
    is_lone = len(figure.sources) == 1 and incident.posts > MANY_POSTS and not figure.mark
    source = clip(figure.speaker, 5) if any(map(str.isalpha, figure.speaker)) else "one post" * is_lone
    cells = line.label, figure.display, incident.clock.briefly(figure.time), change, source
    return Line(text=line.text, entry=figure, tone=line.tone, cells=cells, cites=1)


def figures(incident: Incident, room: int) -> Section:
    """Every total, and in the room that is left, what is feared and the largest parts. Each stands under its total."""
    harm = tuple(each for each in incident.period.feared if each.display != NONE or each.is_pinned)
    period = replace(incident.period, feared=harm)  # a zero that is not borne out must not read as safety
    labels = list(dict.fromkeys(figure.label for figure in (*period.figures, *period.parts, *period.feared)))
    totals = {figure.label for figure in period.figures}
    parts = [part for label in labels for part in [each for each in period.parts if each.label == label][:PARTS]]
    others = [
        *(figure for figure in (*period.feared, *parts) if figure.is_pinned or figure.kind in LIVES),
        *(part for part in parts if not part.is_pinned and part.kind not in LIVES and part.label not in totals),
    ]
    ranked = [*period.figures, *sorted(others, key=lambda figure: not figure.is_pinned)][:MOST_ROWS]
    rows = [_row(figure, incident) for figure in ranked]
    grave = sum(figure.kind in CASUALTIES for figure in period.feared)  # a feared toll is never left for lack of room
    kept = ranked[
        : max(len(list(within(rows, room))), len(list(within(rows[: len(period.figures) + grave], 2 * room))))
    ]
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
