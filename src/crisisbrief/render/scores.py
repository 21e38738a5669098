"""A table of scores for the terminal, Markdown, LaTeX, CSV or JSON."""

import csv
import io
import re
import shutil
import textwrap
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

from crisisbrief.errors import check_choice
from crisisbrief.records.scores import MARKS, SIGNIFICANT, Column, Estimate, Scores, Seen
from crisisbrief.render.data import cell, encode
from crisisbrief.render.markdown import escape
from crisisbrief.render.plain import plain

UNDEFINED = "n/a"
CORRELATION = "Spearman ρ with words"
GAP = "  "
LATEX_WIDTH = 90  # characters of small type that fit the text of a page
LATEX = {character: f"\\{character}" for character in "{}$&#_%"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "|": r"\textbar{}",
    "<": "$<$",
    ">": "$>$",
    "*": "$^*$",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
    "α": r"$\alpha$",
    "ρ": r"$\rho$",
}
Row = tuple[str, list[str]]  # its name, and a cell for each column


def _number(value: float | None, digits: int) -> str:
    return UNDEFINED if value is None else f"{value:.{digits}f}"


def _estimate(estimate: Estimate, digits: int, places: int) -> str:
    low_high = ", ".join(f"{bound:+z.{digits}f}" for bound in estimate.interval or ())
    star = "*" if estimate.p_holm is not None and estimate.p_holm < SIGNIFICANT else ""
    fewer = f" (n={estimate.units})" if 0 < estimate.units < places else ""
    return _number(estimate.value, digits) + star + (f" [{low_high}]" if low_high else "") + fewer


def _places(scores: Scores) -> int:
    return len({(unit.event, unit.day) for unit in scores.units})


def _marks(seen: Collection[Seen]) -> str:
    return "".join(mark for kind, mark in MARKS.items() if kind in seen)


def _shown(scores: Scores) -> list[Column]:
    """The columns that are defined for some method. A note accounts for the others."""
    return [c for c in scores.columns if any(estimates[c.name].units for estimates in scores.methods.values())]


def _rows(scores: Scores, columns: Sequence[Column]) -> Iterator[Row]:
    places = _places(scores)
    for method, estimates in scores.methods.items():
        own = [unit for unit in scores.units if unit.method == method]
        name = method + _marks(scores.seen.get(method, ()))
        if method in scores.failures:
            name += f" (failed{' in part' if own else ''})"
        if scores.listed and (len(own) > 1 or scores.by == "day"):
            for unit in own:
                place = ", ".join(filter(None, [method + _marks(unit.seen), unit.event, unit.day]))
                yield place, [_number(unit.scores.get(column.name), column.digits) for column in columns]
            name += ", all"
        yield name, [_estimate(estimates[column.name], column.digits, places) for column in columns]
    if any(value is not None for value in scores.length_correlation.values()):
        rho = scores.length_correlation
        yield CORRELATION, [_number(rho[column.name], 2) if column.name in rho else "" for column in columns]


def _notes(scores: Scores) -> list[str]:
    places = _places(scores)
    scope = f"Scored by {scores.by}: {places} in all." if places > 1 else f"Scored on {scores.units[0].event}."
    if any(0 < estimate.units < places for row in scores.methods.values() for estimate in row.values()):
        scope += " A figure that rests on fewer gives their number as n."
    return [*(f"{method} {cause}" for method, cause in scores.failures.items()), scope, *scores.notes]


def _runs(columns: Sequence[Column], widths: Sequence[int], room: int) -> Iterator[list[int]]:
    """Runs of neighbouring columns that share a heading and fit the room."""
    run: list[int] = []
    for index, column in enumerate(columns):
        fits = sum(widths[i] + len(GAP) for i in (*run, index)) <= room
        if run and not (fits and columns[run[-1]].heading == column.heading):
            yield run
            run = []
        run.append(index)
    yield run


def _panels(scores: Scores, width: int) -> Iterator[list[list[str]]]:
    """The table in parts of at most so many characters: rows of padded cells, the header first."""
    columns = _shown(scores)
    header = [column.label for column in columns]
    rows = [(plain(name), cells) for name, cells in _rows(scores, columns)]
    widths = [max(map(len, cells)) for cells in zip(header, *(cells for _, cells in rows), strict=True)]
    left = max(map(len, [*(name for name, _ in rows), *(column.heading for column in columns)]))
    for run in _runs(columns, widths, width - left):
        yield [
            [name.ljust(left), *(cells[i].ljust(widths[i]) for i in run)]
            for name, cells in [(plain(columns[run[0]].heading), header), *rows]
            if any(cells[i] for i in run)
        ]


def _text(scores: Scores) -> bytes:
    lines, width = [], shutil.get_terminal_size((120, 24)).columns
    for header, *rows in _panels(scores, width):
        lines += [GAP.join(cells).rstrip() for cells in (header, ["-" * len(text) for text in header], *rows, [])]
    lines += [textwrap.fill(plain(note), width, initial_indent="- ", subsequent_indent="  ") for note in _notes(scores)]
    return "\n".join(lines).encode()


def _tex(text: str) -> str:
    """In braces, since a bracket at the start of a row or an item would be read as an option."""
    return "{" + re.sub(r"-(?=-)", "-{}", plain(text).strip().translate(str.maketrans(LATEX))) + "}"


def _latex(scores: Scores) -> bytes:
    lines = [r"% Needs \usepackage{booktabs}"]
    for panel in _panels(scores, LATEX_WIDTH):
        header, *rows = (" & ".join(map(_tex, cells)) + r" \\" for cells in panel)
        lines += [r"\begin{center}\footnotesize", rf"\begin{{tabular}}{{{'l' * len(panel[0])}}}"]
        lines += [r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", r"\end{center}"]
    notes = (rf"\item {_tex(note)}" for note in _notes(scores))
    return "\n".join([*lines, r"\begin{itemize}\footnotesize", *notes, r"\end{itemize}", ""]).encode()


def _title(column: Column) -> str:
    """A column's name where no heading stands above it."""
    shared = ":" in column.name or column.name.startswith("llm_")
    return escape(f"{column.label} ({column.heading})" if shared else column.label)


def _markdown(scores: Scores) -> bytes:
    columns = _shown(scores)
    table = [
        ["Method", *map(_title, columns)],
        ["---", *("--:" for _ in columns)],
        *([escape(name), *(text.replace("*", r"\*") for text in cells)] for name, cells in _rows(scores, columns)),
    ]
    lines = [*(f"| {' | '.join(cells)} |" for cells in table), "", *(f"- {escape(note)}" for note in _notes(scores))]
    return "\n".join([*lines, ""]).encode()


def _flat(estimates: Mapping[str, Estimate], places: int) -> dict[str, float | None]:
    cells = {}
    for name, estimate in estimates.items():
        cells[name] = estimate.value
        if estimate.interval:
            cells[f"{name} low"], cells[f"{name} high"] = estimate.interval
            cells[f"{name} p"], cells[f"{name} p_holm"] = estimate.p, estimate.p_holm
        if estimate.units < places:
            cells[f"{name} n"] = estimate.units
    return cells


def _records(scores: Scores) -> Iterator[Mapping[str, object]]:
    for method, estimates in scores.methods.items():
        seen = " ".join(kind for kind in MARKS if kind in scores.seen.get(method, ()))
        yield {"row": "all", "method": method, "seen": seen, **_flat(estimates, _places(scores))}
    for unit in scores.units if scores.listed else ():
        place = {"event": unit.event, "day": unit.day}
        yield {"row": scores.by, "method": unit.method, **place, "seen": " ".join(unit.seen), **unit.scores}
    yield {"row": "length correlation", **scores.length_correlation}
    yield from ({"row": "note", "note": note} for note in _notes(scores))


def _csv(scores: Scores) -> bytes:
    records = list(_records(scores))
    parts = ("", " low", " high", " p", " p_holm", " n")
    measures = (column.name + part for column in scores.columns for part in parts)
    filled = (name for name in measures if any(name in record for record in records))
    names = ["row", "method", "event", "day", "seen", *filled, "note"]
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(map(cell, names))
    writer.writerows([cell(record.get(name)) for name in names] for record in records)
    return sheet.getvalue().encode("utf-8-sig")


WRITERS: dict[str, Callable[[Scores], bytes]] = {
    "txt": _text,
    "md": _markdown,
    "csv": _csv,
    "json": encode,
    "tex": _latex,
}


def format_of(path: str | PathLike[str]) -> str:
    return check_choice("format for scores", Path(path).suffix[1:].lower(), WRITERS)


def render(scores: Scores, format: str) -> bytes:
    return WRITERS[check_choice("format for scores", format, WRITERS)](scores)
