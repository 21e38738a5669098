"""A PDF's lines, put back together as headings, paragraphs and tables."""

import ctypes
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from datetime import date, datetime
from itertools import groupby
from threading import Lock
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from crisisbrief.errors import UnreadableError
from crisisbrief.read import limits, prose
from crisisbrief.read.prose import Block
from crisisbrief.read.sheets import Sheet

ONE_AT_A_TIME = Lock()  # PDFium is not safe in threads
MARGIN = 0.12  # of a page's height, where running headers and footers stand
BULLET = re.compile(r"^(?:[•●▪■◦‣·\x7f\uf000-\uf8ff]\s*|[-–*o] )")
NUMBERED = re.compile(r"\d\d?[.)] ")
PAGE_NUMBER = re.compile(r"(?i)\W*(?:(?:page|p[áa]gina|seite|p\.) ?)?\d+(?: ?(?:/|of|de|sur|von) ?\d+)?\W*")
ENDED = (".", "!", "?", ".”", '."', "。", "।", "؟")
UNFINISHED = re.compile(r"(?:[,\x02]| (?:the|an?|of|to|at|in|on|by|for|from|with|and|de|la|el|le|en|y|et))$")
BOLD = 600  # a font's weight


class Line(NamedTuple):
    cells: tuple[str, ...]  # the stretches of text between wide gaps
    page: int
    left: float
    right: float
    top: float
    size: float
    bold: bool
    marginal: bool

    @property
    def text(self) -> str:
        return " ".join(self.cells)


def _is_bold(text: Any, index: int) -> bool:
    font = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text, index, font, len(font), None)
    return b"bold" in font.value.lower() or (not font.value and raw.FPDFText_GetFontWeight(text, index) >= BOLD)


def _lines(page: Any, number: int) -> Iterator[Line]:
    text, height = page.get_textpage(), page.get_height()
    codes = (raw.FPDFText_GetUnicode(text, index) for index in range(text.count_chars()))
    content = "".join(chr(code) if code < 0x110000 else " " for code in codes)  # so a position is a character's index
    # PDFium writes U+0002 for a hyphen at the end of a line, and no line break.
    for line in re.finditer(r"[^\r\n\x02]+\x02?", content):
        words = list(re.compile(r"\S+").finditer(content, *line.span()))
        if not words:
            continue
        edges = [[text.get_charbox(at, loose=True) for at in (word.start(), word.end() - 1)] for word in words]
        _, bottom, _, top = edges[-1][0]
        size, cells = top - bottom, [words[0][0]]
        for word, before, box in zip(words[1:], edges, edges[1:], strict=False):
            if box[0][0] - before[1][2] > size and not BULLET.fullmatch(cells[-1] + " " * (len(cells[-1]) == 1)):
                cells.append(word[0])
            else:
                cells[-1] += f" {word[0]}"
        bold = _is_bold(text, words[0].start()) and _is_bold(text, words[-1].start())
        marginal = not MARGIN * height < top < (1 - MARGIN) * height
        yield Line(tuple(cells), number, edges[0][0][0], edges[-1][1][2], top, size, bold, marginal)


def _running(lines: Sequence[Line]) -> set[Line]:
    """Page numbers, and what stands at one height in the margins of half the pages, but for the page's number."""

    def look(line: Line) -> tuple[str, int]:
        return re.sub(rf"\b{line.page}\b" if len(line.text) < 12 else r"\d+", "", line.text), round(line.top / 12)

    marginal = [line for line in lines if line.marginal]
    pages = Counter(key for key, _ in {(look(line), line.page) for line in marginal})
    often = max(2, lines[-1].page // 2)
    return {line for line in marginal if pages[look(line)] >= often or PAGE_NUMBER.fullmatch(line.text)}


def _continues(before: Line, line: Line, right: float) -> bool:
    """Whether the line goes on with the paragraph before it, whose column reaches to `right`."""
    if BULLET.match(line.text) or abs(line.size - before.size) > 0.15 * before.size:
        return False
    ended, below = before.text.endswith(ENDED), line.page == before.page and before.top - line.top > 0
    if not ended and line.text[0].islower():
        return True
    near = below and before.top - line.top < 1.75 * before.size
    if before.text.endswith(":") and len(before.text) <= 40 and len(line.text) <= 40 and below:
        return True
    if before.bold != line.bold or NUMBERED.match(line.text) or (not near and (below or ended)):
        return False
    if not ended and re.search(r": \S*\d", before.text[-20:]) and re.match(r"[^:]{1,30}: ", line.text):
        return False
    if UNFINISHED.search(before.text):
        return True
    first_word = (line.right - line.left) * (len(line.text.split()[0]) + 3) / len(line.text)
    return before.right + first_word > right and len(before.text) > 25


def _paragraphs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    paragraph: list[Line] = []
    for place, line in enumerate(lines):
        nearby = [*paragraph[-3:], *lines[place : place + 2]]
        right = max(each.right for each in nearby if abs(each.left - line.left) < 3 * line.size or each is line)
        if paragraph and not _continues(paragraph[-1], line, right):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    yield from [paragraph] if paragraph else []


def _blocks(lines: Sequence[Line]) -> Iterator[Block]:
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[round(line.size)] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    runs = [list(run) for _, run in groupby(lines, lambda line: len(line.cells))]
    is_table = [len(run[0].cells) > 1 and len(run) > 1 and bool(re.search(r"\d", run[-1].text)) for run in runs]
    for tabular, group in groupby(zip(runs, is_table, strict=True), lambda pair: pair[1]):
        parts = [run for run, _ in group]
        if tabular:
            yield from (Block(row, run[0].page) for run in parts for row in prose.tabulated([x.cells for x in run]))
            continue
        for paragraph in _paragraphs([line for run in parts for line in run]):
            first, text = paragraph[0], BULLET.sub("", " ".join(line.text for line in paragraph))
            text = re.sub(r"\x02 ?", "-", re.sub(r"(?<=[^\W\d]{3})\x02 (?=[a-zà-ÿ])", "", text))
            stands_out = first.size > 1.12 * body or all(line.bold for line in paragraph) or text.isupper()
            heading = stands_out and len(text) <= prose.SHORT and not re.search(r"\.$|: \S", text)
            yield Block(text, first.page, -round(first.size) - first.bold / 2 if heading else None)


def _saved(document: Any) -> date | None:
    with suppress(ValueError):
        return datetime.strptime(document.get_metadata_value("CreationDate").removeprefix("D:")[:8], "%Y%m%d").date()
    return None


def open_pdf(name: str, data: bytes) -> Sheet:
    lines: list[Line] = []
    try:
        with ONE_AT_A_TIME, closing(pdfium.PdfDocument(data)) as document:
            limits.check(name, pages := len(document), limits.MOST_PAGES, "pages")
            saved, characters = _saved(document), 0
            for number in range(1, pages + 1):
                with closing(document[number - 1]) as page:
                    characters += page.get_textpage().count_chars()
                    limits.check(name, characters, limits.LONGEST_DOCUMENT, "characters")
                    lines += _lines(page, number)
    except pdfium.PdfiumError as error:
        raise UnreadableError(
            f"{name} is not a PDF that can be opened. If it has a password, remove it; or download it again."
        ) from error
    running = _running(lines) if lines else set()
    body = [line for line in lines if line not in running]
    if not body:
        raise UnreadableError(f"{name} has no text: it may be a scan. Run it through OCR first, such as OCRmyPDF.")
    margins = [Block(line.text) for line in lines if line in running]
    sheet = prose.to_sheet(name, "PDF", list(_blocks(body)), saved=saved, margins=margins[:5])
    blank = sorted(set(range(1, pages + 1)) - {line.page for line in body})
    notice = f"{name}: no text on {limits.listed('page', blank)}, which may be scanned. Run the file through OCR."
    return sheet._replace(notices=[*sheet.notices, *[notice] * bool(blank)])
