"""A table of scores for the terminal, Markdown, CSV or JSON."""

import csv
import io
import shutil
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

from crisisbrief.errors import check_choice
from crisisbrief.records.scores import Column, Estimate, Scores
from crisisbrief.render.data import cell, encode
from crisisbrief.render.markdown import escape
from crisisbrief.render.plain import plain

UNDEFINED = "n/a"
CORRELATION = "Spearman ρ with words"
GAP = "  "
Row = tuple[str, list[str]]  # its name, and a cell for each column


def _number(value: float | None, digits: int) -> str:
    return UNDEFINED if value is None else f"{value:.{digits}f}"


def _estimate(estimate: Estimate, digits: int) -> str:
    low_high = ", ".join(f"{bound:+z.{digits}f}" for bound in estimate.interval or ())
    return _number(estimate.value, digits) + (f" [{low_high}]" if low_high else "")


def _shown(scores: Scores) -> list[Column]:
    """The columns that are defined for some method. A note accounts for the others."""
    return [c for c in scores.columns if any(estimates[c.name].units for estimates in scores.methods.values())]


def _rows(scores: Scores, columns: Sequence[Column]) -> Iterator[Row]:
    for method, estimates in scores.methods.items():
        own = [unit for unit in scores.units if unit.method == method]
        name = f"{method} (failed{' in part' if own else ''})" if method in scores.failures else method
        if scores.listed and (len(own) > 1 or scores.by == "day"):
            for unit in own:
                place = ", ".join(filter(None, [method, unit.event, unit.day]))
                yield place, [_number(unit.scores.get(column.name), column.digits) for column in columns]
            name += ", all"
        yield name, [_estimate(estimates[column.name], column.digits) for column in columns]
    if any(value is not None for value in scores.length_correlation.values()):
        rho = scores.length_correlation
        yield CORRELATION, [_number(rho[column.name], 2) if column.name in rho else "" for column in columns]


def _notes(scores: Scores) -> list[str]:
    places = {(unit.event, unit.day) for unit in scores.units}
    scope = (
        f"Scored by {scores.by}: {len(places)} in all." if len(places) > 1 else f"Scored on {scores.units[0].event}."
    )
    return [*(f"{method} {cause}" for method, cause in scores.failures.items()), scope, *scores.notes]


def _panels(columns: Sequence[Column], widths: Sequence[int], room: int) -> Iterator[list[int]]:
    """Runs of neighbouring columns that share a heading and fit the terminal."""
    panel: list[int] = []
    for index, column in enumerate(columns):
        fits = sum(widths[i] + len(GAP) for i in (*panel, index)) <= room
        if panel and not (fits and columns[panel[-1]].heading == column.heading):
            yield panel
            panel = []
        panel.append(index)
    yield panel


def _text(scores: Scores) -> bytes:
    columns, width = _shown(scores), shutil.get_terminal_size((120, 24)).columns
    header = [column.label for column in columns]
    rows = [(plain(name), cells) for name, cells in _rows(scores, columns)]
    widths = [max(map(len, cells)) for cells in zip(header, *(cells for _, cells in rows), strict=True)]
    left = max(map(len, [*(name for name, _ in rows), *(column.heading for column in columns)]))
    lines = []
    for panel in _panels(columns, widths, width - left):
        top = [(plain(columns[panel[0]].heading), header), ("-" * left, ["-" * each for each in widths])]
        for name, cells in [*top, *rows]:
            if any(cells[i] for i in panel):
                lines.append(GAP.join([name.ljust(left), *(cells[i].ljust(widths[i]) for i in panel)]).rstrip())
        lines.append("")
    lines += [textwrap.fill(plain(note), width, initial_indent="- ", subsequent_indent="  ") for note in _notes(scores)]
    return "\n".join(lines).encode()


def _title(column: Column) -> str:
    """A column's name where no heading stands above it."""
    shared = ":" in column.name or column.name.startswith("llm_")
    return escape(f"{column.label} ({column.heading})" if shared else column.label)


def _markdown(scores: Scores) -> bytes:
    columns = _shown(scores)
    table = [
        ["Method", *map(_title, columns)],
        ["---", *("--:" for _ in columns)],
        *([escape(name), *cells] for name, cells in _rows(scores, columns)),
    ]
    lines = [*(f"| {' | '.join(cells)} |" for cells in table), "", *(f"- {escape(note)}" for note in _notes(scores))]
    return "\n".join([*lines, ""]).encode()


def _flat(estimates: Mapping[str, Estimate]) -> dict[str, float | None]:
    cells = {}
    for name, estimate in estimates.items():
        cells[name] = estimate.value
        if estimate.interval:
            cells[f"{name} low"], cells[f"{name} high"] = estimate.interval
    return cells


def _records(scores: Scores) -> Iterator[Mapping[str, object]]:
    for method, estimates in scores.methods.items():
        yield {"row": "all", "method": method, **_flat(estimates)}
    for unit in scores.units if scores.listed else ():
        yield {"row": scores.by, "method": unit.method, "event": unit.event, "day": unit.day, **unit.scores}
    yield {"row": "length correlation", **scores.length_correlation}
    yield from ({"row": "note", "note": note} for note in _notes(scores))


def _csv(scores: Scores) -> bytes:
    records = list(_records(scores))
    measures = (column.name + part for column in scores.columns for part in ("", " low", " high"))
    names = ["row", "method", "event", "day", *(name for name in measures if any(name in r for r in records)), "note"]
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(map(cell, names))
    writer.writerows([cell(record.get(name)) for name in names] for record in records)
    return sheet.getvalue().encode("utf-8-sig")


WRITERS: dict[str, Callable[[Scores], bytes]] = {"txt": _text, "md": _markdown, "csv": _csv, "json": encode}


def format_of(path: str | PathLike[str]) -> str:
    return check_choice("format for scores", Path(path).suffix[1:].lower(), WRITERS)


def render(scores: Scores, format: str) -> bytes:
    return WRITERS[check_choice("format for scores", format, WRITERS)](scores)
