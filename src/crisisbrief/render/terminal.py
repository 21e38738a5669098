"""Wrapped text, in colour on a terminal."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterator

from crisisbrief.records import Report
from crisisbrief.render.flow import Style, flow
from crisisbrief.render.lines import Line
from crisisbrief.render.plain import plain

WIDTH = 100
BOLD, DIM = "1", "2"
COLOURS = {"alert": "1;31", "caution": "1;33", "calm": "1;32", "notice": "33", "section": "1;36", "note": DIM}
RULES = {"title": "=", "chapter": "=", "section": "-"}


class Screen:
    def __init__(self, width: int, colour: bool) -> None:
        self.width, self.colour = width, colour

    def paint(self, text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour and text else text

    def wrap(self, text: str, first: str = "", rest: str = "") -> list[str]:
        text = plain(text)
        if len(first) + len(text) <= self.width:
            return [first + text]
        return textwrap.wrap(
            text,
            self.width,
            initial_indent=first,
            subsequent_indent=rest,
            break_long_words=False,
            break_on_hyphens=False,
        ) or [first]

    def heading(self, style: Style, text: str) -> Iterator[str]:
        rows = self.wrap(text, "! ", "  ") if style == "notice" else self.wrap(text)
        yield from (self.paint(row, COLOURS.get(style, BOLD)) for row in rows)
        if style in RULES:
            yield self.paint(RULES[style] * min(max(map(len, rows)), self.width), DIM)

    def line(self, line: Line, indent: str = "") -> Iterator[str]:
        bullet, hang = f"{indent}- ", f"{indent}  "
        first, *rows = self.wrap(" — ".join(filter(None, (line.head, line.shown))), bullet, hang)
        cut = len(bullet) + len(plain(line.head))
        yield bullet + self.paint(first[len(bullet) : cut], COLOURS.get(line.tone, BOLD)) + first[cut:]
        yield from rows
        if notes := " · ".join(filter(None, (line.detail, line.notes, line.citation()))):
            yield from (self.paint(row, DIM) for row in self.wrap(notes, hang, hang))
        for other in line.under:
            yield from self.line(other, hang)

    def text(self, report: Report, contacts: bool) -> str:
        rows: list[str] = []
        after_line = False
        for item in flow(report, contacts=contacts):
            if isinstance(item, Line):
                rows += self.line(item)
            else:
                rows += [""] * (after_line or item[0] in ("chapter", "section", "block"))
                rows += self.heading(*item)
            after_line = isinstance(item, Line)
        return "\n".join(rows) + "\n"


def write(report: Report, contacts: bool) -> bytes:
    return Screen(WIDTH, colour=False).text(report, contacts).encode()


def show(report: Report, contacts: bool) -> None:
    terminal = sys.stdout.isatty()
    width = min(max(shutil.get_terminal_size().columns - 1, 40), WIDTH) if terminal else WIDTH
    colour = terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    encoding = sys.stdout.encoding or "utf-8"
    sys.stdout.write(Screen(width, colour).text(report, contacts).encode(encoding, "replace").decode(encoding))
    sys.stdout.flush()
