"""Markdown in which nothing that a post says can become markup."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from crisisbrief.records import Report
from crisisbrief.render.citations import Citations
from crisisbrief.render.flow import SOURCES, Item, first_page, other_pages
from crisisbrief.render.ics209 import draft
from crisisbrief.render.lines import Block, Line
from crisisbrief.render.outline import outline
from crisisbrief.render.plain import plain

PREFIXES = {
    "title": "# ",
    "chapter": "## ",
    "section": "### ",
    "block": "#### ",
    "note": "",
    "notice": "> ",
}
MARKUP = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)|^[-+=#]|#(?=#*$)|:(?=//)|(?<=www)\.|(?<=\w)@")
NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def escape(text: str) -> str:
    return NUMBERED.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", plain(text).strip()))


def _line(line: Line, citations: Citations, indent: str = "") -> Iterator[str]:
    head = f"**{escape(line.head)}**" if line.head else ""
    said = " ".join(filter(None, (" — ".join(filter(None, (head, escape(line.shown)))), citations.text(line))))
    yield f"{indent}- {said}" + (f"  \n{indent}  {escape(line.remarks)}" if line.remarks else "")
    for other in line.under:
        yield from _line(other, citations, f"{indent}  ")


def _tight(line: Line, citations: Citations) -> str:
    said = " ".join(filter(None, (line.label and f"**{escape(line.label)}**", escape(line.shown))))
    return f"{said}{'' if line.end else ' '}{citations.text(line)}{line.end}".strip()


def _block(block: Block, citations: Citations) -> Iterator[str]:
    if block.form == "table":
        yield f"|{'|'.join(block.columns)}|\n|{'---|' * len(block.columns)}"
        yield from (f"|{'|'.join(map(escape, line.cells))}{citations.text(line)}|" for line in block.lines)
    else:
        bullet = "" if block.form == "prose" else "- "
        yield from (bullet + " ".join(_tight(line, citations) for line in lines) for lines in block.paragraphs())


def _sources(citations: Citations) -> Iterator[str]:
    for number, about, url, _ in citations.sources():
        link = f" · <{quote(url, safe=':/?#@&=%+,;')}>" if url else ""
        yield f"{number}. {escape(' · '.join(about))}{link}\n"


def document(items: Iterable[Item], report: Report) -> bytes:
    citations, parts, listing = Citations(report), [], False
    for item in (*items, SOURCES):
        bulleted = isinstance(item, Line) or (isinstance(item, Block) and item.form in ("list", "run"))
        parts.append("\n" if listing and bulleted else "\n\n")
        if isinstance(item, tuple):
            parts.append(PREFIXES[item[0]] + escape(item[1]))
        else:
            parts.append("\n".join(_line(item, citations) if isinstance(item, Line) else _block(item, citations)))
        listing = bulleted
    return "".join([*parts[1:], "\n\n", *_sources(citations)]).encode()


def write(report: Report) -> bytes:
    whole = outline(report)
    return document((*first_page(whole), *other_pages(whole)), report)


def write_ics209(report: Report) -> bytes:
    return document(draft(report).items(), report)
