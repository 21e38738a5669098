"""Wrapped text, in colour on a terminal."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest

from crisisbrief.records import Entry, Post, Report, Tally
from crisisbrief.render.citations import Citations
from crisisbrief.render.flow import SOURCES, Item, Style, first_page, other_pages
from crisisbrief.render.lines import Block, Line
from crisisbrief.render.outline import outline
from crisisbrief.render.plain import plain
from crisisbrief.render.wording import Clock

WIDTH, NARROWEST_TABLE = 100, 76
NO_ANSWER = "No answer was found in these posts. That does not mean that nothing happened."
BOLD, DIM = "1", "2"
COLOURS = {"alert": "1;31", "caution": "1;33", "calm": "1;32", "notice": "33", "chapter": "1;36", "note": DIM}
RULES = {"title": "=", "chapter": "=", "section": "-"}


class Screen:
    def __init__(self, width: int, colour: bool, report: Report) -> None:
        self.width, self.colour, self.report, self.citations = width, colour, report, Citations(report)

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

    def led(self, line: Line, text: str, bullet: str) -> Iterator[str]:
        """The text, which opens with the line's head."""
        first, *rows = self.wrap(text, bullet, " " * len(bullet))
        cut = len(bullet) + len(plain(line.head))
        yield bullet + self.paint(first[len(bullet) : cut], COLOURS.get(line.tone, BOLD)) + first[cut:]
        yield from rows

    def line(self, line: Line, indent: str = "") -> Iterator[str]:
        said, hang = " — ".join(filter(None, (line.head, line.shown))), f"{indent}  "
        yield from self.led(line, f"{said} {self.citations.text(line)}".strip(), f"{indent}- ")
        if line.remarks:
            yield from (self.paint(row, DIM) for row in self.wrap(line.remarks, hang, hang))
        for other in line.under:
            yield from self.line(other, hang)

    def table(self, block: Block) -> Iterator[str]:
        """In columns, or as a list where the screen is too narrow for them."""
        rows = [
            [*map(plain, line.cells[:-1]), f"{plain(line.cells[-1])} {self.citations.text(line)}".strip()]
            for line in block.lines
        ]
        widths = [max(map(len, column)) for column in zip(block.columns, *rows, strict=True)]
        while sum(widths) + 2 * (len(widths) - 1) > self.width:
            widths[widths.index(max(widths))] -= 1
        if self.width < NARROWEST_TABLE:
            yield from (each for row in rows for each in self.wrap(" · ".join(filter(None, row)), "- ", "  "))
            return
        for row in (block.columns, *rows):
            for cells in zip_longest(*map(textwrap.wrap, row, widths), fillvalue=""):
                text = "  ".join(map(str.ljust, cells, widths)).rstrip()
                yield self.paint(text, DIM) if row is block.columns else text

    def block(self, block: Block) -> Iterator[str]:
        for lines in block.paragraphs():
            said = (f"{each.label} {each.shown} {self.citations.text(each)}".strip() + each.end for each in lines)
            yield from self.led(lines[0], " ".join(said), "" if block.form == "prose" else "- ")

    def text(self, items: Iterable[Item]) -> str:
        rows: list[str] = []
        after_line = False
        for item in items:
            if isinstance(item, Line):
                rows += self.line(item)
            elif isinstance(item, Block):
                rows += [""] * (item.form == "prose")
                rows += self.table(item) if item.form == "table" else self.block(item)
            else:
                rows += [""] * (after_line or item[0] in ("chapter", "section", "block"))
                rows += self.heading(*item)
            after_line = isinstance(item, Line)
        for number, about, url, _ in self.citations.sources():
            rows += self.wrap(" · ".join(filter(None, (*about, url))), f"[{number}] ", "    ")
        return "\n".join(rows) + "\n"


def _items(report: Report) -> list[Item]:
    whole = outline(report)
    return [*first_page(whole), *other_pages(whole), SOURCES]


def _print(report: Report, items: Iterable[Item]) -> None:
    terminal = sys.stdout.isatty()
    width = min(max(shutil.get_terminal_size().columns - 1, 40), WIDTH) if terminal else WIDTH
    colour = terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    encoding = sys.stdout.encoding or "utf-8"
    sys.stdout.write(Screen(width, colour, report).text(items).encode(encoding, "replace").decode(encoding))
    sys.stdout.flush()


def write(report: Report) -> bytes:
    return Screen(WIDTH, False, report).text(_items(report)).encode()


def show(report: Report) -> None:
    _print(report, _items(report))


def show_answers(answers: Sequence[Entry], posts: Mapping[str, Post], timezone: str) -> None:
    """Print the answers to a question, cited as a report's lines are."""
    cited = Report(title="", hazard="", method="", timezone=timezone, tally=Tally(), periods=(), posts=dict(posts))
    clock = Clock(cited)
    lines = [Line(text=e.text, entry=e, when=clock.dated(e.time) if e.time else "", cites=2) for e in answers]
    _print(cited, [*lines, SOURCES] if lines else [("note", NO_ANSWER)])
