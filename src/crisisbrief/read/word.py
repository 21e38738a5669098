"""A Word document's headings, paragraphs, tables and text boxes."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.exceptions import OpcError
from docx.oxml.ns import qn
from lxml import etree

from crisisbrief.errors import UnreadableError
from crisisbrief.read import prose
from crisisbrief.read.documents import DAMAGE
from crisisbrief.read.prose import Block
from crisisbrief.read.sheets import Sheet

TEXT, PARAGRAPH, TABLE, ROW, CELL = map(qn, ("w:t", "w:p", "w:tbl", "w:tr", "w:tc"))
SPACES = {qn("w:tab"): " ", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}
# What is no longer said, and the copy of a text box that is kept for old versions of Word.
UNSAID = "//w:del | //w:moveFrom | //w:r[w:rPr/w:strike[not(@w:val) or @w:val='1']] | //*[local-name()='Fallback']"
RENDERED, TYPED = qn("w:lastRenderedPageBreak"), qn("w:br")


def _text(element: Any) -> str:
    parts = element.iter(TEXT, PARAGRAPH, *SPACES)
    return " ".join(
        "".join((part.text or "") if part.tag == TEXT else SPACES.get(part.tag, " ") for part in parts).split()
    )


def _level(paragraph: Any, styles: dict[str, str]) -> float | None:
    """By its style, or by being a short line all in bold."""
    if heading := re.fullmatch(r"title|heading (\d)", styles.get(paragraph.style, "")):
        return int(heading[1] or 0)
    text = _text(paragraph)
    bold = not paragraph.xpath(".//w:r[normalize-space(w:t)][not(w:rPr/w:b)]")
    return 10 if bold and 0 < len(text) <= prose.HEADING and not re.search(r"\.$|: \S", text) else None


def _cells(row: Any) -> list[str]:
    spans = ((_text(cell), min(cell.grid_span, 64)) for cell in row.iterchildren(CELL))
    return [text for own, span in spans for text in (own, *[""] * (span - 1))]


def _outermost(element: Any) -> Iterator[Any]:
    """Paragraphs and tables in order. A text box's follow the paragraph that holds it."""
    for child in element:
        if child.tag == TABLE:
            yield child
        elif child.tag == PARAGRAPH:
            boxes = child.xpath(".//w:txbxContent[not(ancestor::w:txbxContent)]")
            for box in boxes:
                box.getparent().remove(box)
            yield child
            yield from (inner for box in boxes for inner in _outermost(box))
        else:
            yield from _outermost(child)


def _blocks(document: Any) -> Iterator[Block]:
    """Word notes where each page began when it last showed the file. Other programs leave only the typed breaks."""
    body = document.element.body
    for unsaid in body.xpath(UNSAID):
        unsaid.getparent().remove(unsaid)
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    breaks = ".//w:lastRenderedPageBreak" if body.xpath(".//w:lastRenderedPageBreak") else ".//w:br[@w:type='page']"
    page = 1
    for element in _outermost(body):
        turns = element.xpath(breaks)
        words = next(element.iter(TEXT, RENDERED, TYPED), None)
        first = page + (words in turns[:1])
        if element.tag == TABLE:
            rows = [_cells(row) for row in element.iterchildren(ROW)]
            yield from (Block(row, first) for row in prose.tabulated(rows))
        else:
            yield Block(_text(element), first, _level(element, styles))
        page += len(turns)


def open_word(name: str, data: bytes) -> Sheet:
    try:
        document: Any = docx.Document(io.BytesIO(data))
        blocks = list(_blocks(document))
        parts = [link.target_part for link in document.part.rels.values() if link.reltype == RELATIONSHIP_TYPE.HEADER]
        margins = [Block(_text(paragraph)) for part in parts for paragraph in part.element.iter(PARAGRAPH)]
        described = any(
            link.reltype == RELATIONSHIP_TYPE.CORE_PROPERTIES for link in document.part.package.rels.values()
        )
        stamps = (document.core_properties.created, document.core_properties.modified) if described else ()
    except (OpcError, etree.LxmlError, KeyError, AttributeError, *DAMAGE) as error:
        raise UnreadableError(f"{name} is not a Word document that can be opened. Save it again.") from error
    if not any(block.text for block in blocks):
        raise UnreadableError(f"{name} has no text. If it holds scanned pages, run them through OCR first.")
    saved = max((stamp.date() for stamp in stamps if stamp), default=None)
    return prose.to_sheet(name, "Word", blocks, saved=saved, margins=margins[:5])
