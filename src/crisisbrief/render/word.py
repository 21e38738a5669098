"""Word documents: the report, and the ICS-209 draft as a form."""

import io
from collections.abc import Iterable, Mapping
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor
from docx.table import _Cell
from docx.text.paragraph import Paragraph

from crisisbrief.records import Post, Report
from crisisbrief.render.flow import Item, flow
from crisisbrief.render.ics209 import Box, draft
from crisisbrief.render.lines import Line
from crisisbrief.render.plain import plain, web_link

INK, MUTED, NAVY = "17212B", "56616D", "14395B"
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
}
RUN_STYLES = {"Alert": "A8231A", "Caution": "7A4A00", "Calm": "1B6340", "Citation": MUTED}
BULLETS = ("ListBullet", "ListBullet2")
FORM_COLUMNS = 12  # divides into rows of one to four blocks


def _new_document(title: str) -> Document:
    document = docx.Document()
    document.core_properties.title = plain(title)[:255]
    document.core_properties.author = "crisisbrief"
    document.core_properties.comments = ""
    page = document.sections[0]
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Inches(0.8)
    styles = document.styles
    for name, size, bold, colour, before, after in PARAGRAPH_STYLES.values():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.element.get_or_add_rPr()._remove_rFonts()  # a theme's font would win over ours
        style.font.name, style.font.size, style.font.bold = "Arial", Pt(size), bold
        style.font.color.rgb = RGBColor.from_string(colour)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.05
    styles["Form Label"].paragraph_format.keep_with_next = True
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


# Styles are set by id: python-docx's look-up by name costs more than all the rest.
def _paragraph(parent: Document | _Cell, style: str) -> Paragraph:
    paragraph = parent.add_paragraph()
    paragraph._p.style = style
    return paragraph


def _run(paragraph: Paragraph, text: str, style: str | None = None) -> None:
    if text:
        run = paragraph._p.add_r()
        run.add_t(plain(text))
        if style:
            run.style = style


def _wrap_run(paragraph: Paragraph, tag: str, attribute: str, value: str, text: str) -> None:
    _run(paragraph, text, "Citation")
    wrapper = OxmlElement(tag, {qn(attribute): value})
    wrapper.append(paragraph._p[-1])
    paragraph._p.append(wrapper)


def _cite(paragraph: Paragraph, line: Line, posts: Mapping[str, Post]) -> None:
    """The citation, with the quoted post's id as a link where the post has an address."""
    citation, quoted = line.citation(), "".join(line.cited()[0][:1])
    if quoted and quoted in posts and (url := web_link(posts[quoted].url)):
        link = paragraph.part.relate_to(url, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        _run(paragraph, "[", "Citation")
        _wrap_run(paragraph, "w:hyperlink", "r:id", link, quoted)
        citation = citation.removeprefix(f"[{quoted}")
    _run(paragraph, citation, "Citation")


def _add_line(parent: Document | _Cell, line: Line, posts: Mapping[str, Post], style: str) -> None:
    paragraph = _paragraph(parent, style)
    _run(paragraph, line.head, line.tone.capitalize() or "Strong")
    _run(paragraph, f" — {line.shown}" if line.head and line.shown else line.shown)
    notes, citation = " · ".join(filter(None, (line.detail, line.notes))), line.citation()
    if notes or citation:
        paragraph.add_run().add_break()
        _run(paragraph, f"{notes} · " if notes and citation else notes, "Citation")
        _cite(paragraph, line, posts)
    for other in line.under:
        _add_line(parent, other, posts, BULLETS[style == BULLETS[0]])


def _add_items(document: Document, items: Iterable[Item], posts: Mapping[str, Post]) -> None:
    for item in items:
        if isinstance(item, Line):
            _add_line(document, item, posts, BULLETS[0])
        else:
            _run(_paragraph(document, PARAGRAPH_STYLES[item[0]][0].replace(" ", "")), item[1])


def _add_grid(document: Document, rows: list[list[Box]], posts: Mapping[str, Post]) -> None:
    table = document.add_table(rows=len(rows), cols=FORM_COLUMNS, style="Table Grid")
    for row, boxes in zip(table.rows, rows, strict=True):
        cells, width = row.cells, FORM_COLUMNS // len(boxes)
        for position, box in enumerate(boxes):
            cell = cells[position * width].merge(cells[(position + 1) * width - 1])
            cell.paragraphs[0]._p.style = "FormLabel"
            _run(cell.paragraphs[0], box.label)
            for line in box.lines or [Line(text="")]:
                _add_line(cell, line, posts, "Normal")


def _saved(document: Document) -> bytes:
    """The file without the time of saving, so that the same report gives the same bytes."""
    stamped, fixed = io.BytesIO(), io.BytesIO()
    document.save(stamped)
    with ZipFile(stamped) as source, ZipFile(fixed, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return fixed.getvalue()


def write(report: Report, contacts: bool) -> bytes:
    document = _new_document(report.title)
    _add_items(document, flow(report, contacts=contacts), report.posts)
    return _saved(document)


def write_ics209(report: Report, contacts: bool) -> bytes:
    form = draft(report, contacts=contacts)
    document = _new_document(f"ICS 209 draft: {report.title}")
    _add_items(document, form.preface, report.posts)
    for heading, rows in form.parts.items():
        _add_items(document, [("section", heading)], report.posts)
        _add_grid(document, rows, report.posts)
    return _saved(document)
