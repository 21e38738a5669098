"""Word documents: the report, and the ICS-209 draft as a form."""

import io
from collections.abc import Iterable
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import docx
from docx.blkcntnr import BlockItemContainer
from docx.document import Document
from docx.enum.section import WD_SECTION
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph

from crisisbrief.records import Report
from crisisbrief.render import sheet
from crisisbrief.render.citations import Citations
from crisisbrief.render.flow import SOURCES, Item, first_page, other_pages
from crisisbrief.render.ics209 import Box, draft
from crisisbrief.render.lines import Block, Line
from crisisbrief.render.outline import outline
from crisisbrief.render.plain import plain

INK, MUTED, NAVY, LINK = "17212B", "56616D", "14395B", "1C5A8F"
# Style, points, bold, colour, and points of space before and after.
PARAGRAPH_STYLES = {
    "line": ("Normal", 10, False, INK, 0, 4),
    "title": ("Title", 22, True, NAVY, 0, 6),
    "chapter": ("Heading 1", 14, True, NAVY, 14, 2),
    "section": ("Heading 2", 12, True, NAVY, 11, 3),
    "block": ("Heading 3", 10, True, MUTED, 7, 2),
    "note": ("Note", 9, False, MUTED, 0, 4),
    "notice": ("Notice", 10, True, "7A4A00", 2, 4),
    "label": ("Form Label", 8, True, NAVY, 2, 2),
    "source": ("Source", 8, False, INK, 0, 1),
}
# The first page has its own styles, in the type that fits its sheet: name, bold and colour.
FIRST_STYLES = {
    "line": ("First Text", False, INK),
    "bullet": ("First Bullet", False, INK),
    "title": ("First Title", True, NAVY),
    "chapter": ("First Heading", True, NAVY),
    "note": ("First Note", False, MUTED),
    "notice": ("First Notice", True, "7A4A00"),
}
BASED_ON = {"First Bullet": "List Bullet", "First Title": "Title", "First Heading": "Heading 1"}
MARGIN = 0.6  # inches
RUN_STYLES = {"Alert": "A8231A", "Caution": "7A4A00", "Calm": "1B6340", "Citation": MUTED}
BULLETS = ("ListBullet", "ListBullet2")
FORM_COLUMNS = 12  # divides into rows of one to four blocks


def _new_document(title: str, first_size: float = sheet.SIZES[0]) -> Document:
    document = docx.Document()
    document.core_properties.title = plain(title)[:255]
    document.core_properties.author = "crisisbrief"
    document.core_properties.comments = ""
    page = document.sections[0]
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Inches(MARGIN)
    page.footer_distance = Inches(MARGIN / 2)
    styles = document.styles
    first = [
        (name, round(2 * first_size * sheet.SCALES.get(key, 1)) / 2, bold, colour, before, sheet.SPACE)
        for key, (name, bold, colour) in FIRST_STYLES.items()
        for before in [sheet.SPACE_BEFORE_HEADING * (key == "chapter")]
    ]
    for name, size, bold, colour, before, after in (*PARAGRAPH_STYLES.values(), *first):
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        for themed in style.element.xpath(".//w:rFonts"):  # a theme's font would win over ours
            themed.getparent().remove(themed)
        style.font.name, style.font.size, style.font.bold = "Arial", Pt(size), bold
        style.font.color.rgb = RGBColor.from_string(colour)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
    for name, base in BASED_ON.items():
        styles[name].base_style = styles[base]
    indent = styles["First Bullet"].paragraph_format
    indent.left_indent, indent.first_line_indent = Pt(10), Pt(-10)
    indent.tab_stops.add_tab_stop(Pt(10))
    styles.add_style("Cited", WD_STYLE_TYPE.CHARACTER).font.color.rgb = RGBColor.from_string(LINK)
    for name in ("List Bullet", "List Bullet 2"):
        styles[name].paragraph_format.keep_together = True
        for tight in styles[name].element.xpath(".//w:contextualSpacing"):
            tight.getparent().remove(tight)
    for name, colour in RUN_STYLES.items():
        font = styles.add_style(name, WD_STYLE_TYPE.CHARACTER).font
        font.color.rgb = RGBColor.from_string(colour)
        font.bold, font.size = (False, Pt(8.5)) if name == "Citation" else (True, None)
    footer = page.footer.paragraphs[0]
    _run(footer, f"{title} · from unverified posts · page ", "Citation")
    _wrap_run(footer, "w:fldSimple", "w:instr", "PAGE", "1")
    return document


def _xml(paragraph: Paragraph) -> Any:
    return paragraph.paragraph_format.element


# Styles are set by id: python-docx's look-up by name costs more than all the rest.
def _paragraph(parent: Document | BlockItemContainer, style: str) -> Paragraph:
    paragraph = parent.add_paragraph()
    _xml(paragraph).style = style
    return paragraph


def _run(paragraph: Paragraph, text: str, style: str | None = None) -> None:
    if text:
        run = _xml(paragraph).add_r()
        run.add_t(plain(text))
        if style:
            run.style = style


def _wrap_run(paragraph: Paragraph, tag: str, attribute: str, value: str, text: str, style: str = "Citation") -> None:
    _run(paragraph, text, style)
    wrapper = OxmlElement(tag, {qn(attribute): value})
    wrapper.append(_xml(paragraph)[-1])
    _xml(paragraph).append(wrapper)


def _cite(paragraph: Paragraph, line: Line, citations: Citations) -> None:
    """Each number leads to its place in the list of sources."""
    numbers = citations.cite(line)
    for number in numbers:
        text = (" [" if number == numbers[0] else " ") + str(number) + ("]" if number == numbers[-1] else ",")
        _wrap_run(paragraph, "w:hyperlink", "w:anchor", f"source{number}", text, "Cited")


def _add_sources(document: Document, citations: Citations) -> None:
    _add_items(document, [SOURCES], citations)
    for number, about, url, _ in citations.sources():
        paragraph = _paragraph(document, "Source")
        _xml(paragraph).append(
            OxmlElement("w:bookmarkStart", {qn("w:id"): str(number), qn("w:name"): f"source{number}"})
        )
        _run(paragraph, f"[{number}] {' · '.join(about)}" + " · " * bool(url))
        _xml(paragraph).append(OxmlElement("w:bookmarkEnd", {qn("w:id"): str(number)}))
        if url:
            link = document.part.rels.add_relationship(RELATIONSHIP_TYPE.HYPERLINK, url, f"source{number}", True)
            _wrap_run(paragraph, "w:hyperlink", "r:id", link.rId, url)


def _add_line(parent: Document | BlockItemContainer, line: Line, citations: Citations, style: str) -> None:
    paragraph = _paragraph(parent, style)
    _run(paragraph, line.head, line.tone.capitalize() or "Strong")
    _run(paragraph, f" — {line.shown}" if line.head and line.shown else line.shown)
    _cite(paragraph, line, citations)
    if line.remarks:
        paragraph.add_run().add_break()
        _run(paragraph, line.remarks, "Citation")
    for other in line.under:
        _add_line(parent, other, citations, BULLETS[style == BULLETS[0]])


def _add_table(document: Document, block: Block, citations: Citations) -> None:
    table = document.add_table(rows=len(block.lines) + 1, cols=len(block.columns), style="Table Grid")
    table.autofit, widths = False, sheet.column_widths(block)
    for row, line in zip(table.rows, (Line(text="", cells=block.columns), *block.lines), strict=True):
        for at, (cell, text) in enumerate(zip(row.cells, line.cells, strict=True)):
            cell.width = table.columns[at].width = Pt(widths[at])
            paragraph = cell.paragraphs[0]
            _xml(paragraph).style = "FirstText" if line.entry else "FirstNote"
            _run(paragraph, text, (line.tone.capitalize() or "Strong") if line.entry and at == 1 else None)
        _cite(paragraph, line, citations)


def _add_block(document: Document, block: Block, citations: Citations) -> None:
    for lines in block.paragraphs():
        paragraph = _paragraph(document, "FirstText" if block.form == "prose" else "FirstBullet")
        for line in lines:
            _run(paragraph, line.label, line.tone.capitalize() if block.form == "list" and line.tone else "Strong")
            _run(paragraph, f" {line.shown}" if line.label or line is not lines[0] else line.shown)
            _cite(paragraph, line, citations)
            _run(paragraph, line.end)


def _add_items(document: Document, items: Iterable[Item], citations: Citations, *, first: bool = False) -> None:
    for item in items:
        if isinstance(item, Line):
            _add_line(document, item, citations, BULLETS[0])
        elif isinstance(item, Block):
            (_add_table if item.form == "table" else _add_block)(document, item, citations)
        else:
            name = FIRST_STYLES[item[0]][0] if first else PARAGRAPH_STYLES[item[0]][0]
            _run(_paragraph(document, name.replace(" ", "")), item[1])


def _end_section(document: Document, columns: int) -> None:
    """Set what came before in so many columns, and go on on the same sheet."""
    document.add_section(WD_SECTION.CONTINUOUS)
    mark = document.paragraphs[-1]
    mark.paragraph_format.line_spacing, mark.paragraph_format.space_after = Pt(1), Pt(0)
    (layout,) = _xml(mark).xpath(".//w:cols")
    layout.set(qn("w:num"), str(columns))
    layout.set(qn("w:space"), str(Pt(sheet.GUTTER).twips))


def _add_grid(document: Document, rows: list[list[Box]], citations: Citations) -> None:
    table = document.add_table(rows=len(rows), cols=FORM_COLUMNS, style="Table Grid")
    for row, boxes in zip(table.rows, rows, strict=True):
        cells, width = row.cells, FORM_COLUMNS // len(boxes)
        for position, box in enumerate(boxes):
            cell = cells[position * width].merge(cells[(position + 1) * width - 1])
            _xml(cell.paragraphs[0]).style = "FormLabel"
            _run(cell.paragraphs[0], box.label)
            for line in box.lines or [Line(text="")]:
                _add_line(cell, line, citations, "Normal")


def _saved(document: Document) -> bytes:
    """The file without the time of saving, so that the same report gives the same bytes."""
    stamped, fixed = io.BytesIO(), io.BytesIO()
    document.save(stamped)
    with ZipFile(stamped) as source, ZipFile(fixed, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return fixed.getvalue()


def write(report: Report) -> bytes:
    whole, citations = outline(report), Citations(report)
    first, (heading, *others) = list(first_page(whole)), other_pages(whole)
    document = _new_document(report.title, sheet.type_size(first))
    for columns, items in enumerate(sheet.split(first), 1):
        _add_items(document, items, citations, first=True)
        _end_section(document, columns)
    _add_items(document, [heading], citations)
    document.paragraphs[-1].paragraph_format.page_break_before = True
    _add_items(document, others, citations)
    _add_sources(document, citations)
    return _saved(document)


def write_ics209(report: Report) -> bytes:
    form, citations = draft(report), Citations(report)
    document = _new_document(f"ICS 209 draft: {report.title}")
    _add_items(document, form.preface, citations)
    for heading, rows in form.parts.items():
        _add_items(document, [("section", heading)], citations)
        _add_grid(document, rows, citations)
    _add_sources(document, citations)
    return _saved(document)
