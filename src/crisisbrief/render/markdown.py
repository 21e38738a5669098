"""Markdown in which nothing that a post says can become markup."""

import re
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote

from crisisbrief.records import Post, Report
from crisisbrief.render.flow import Item, flow
from crisisbrief.render.ics209 import draft
from crisisbrief.render.lines import Line
from crisisbrief.render.plain import plain, web_link

PREFIXES = {
    "title": "# ",
    "chapter": "## ",
    "section": "### ",
    "block": "#### ",
    "note": "",
    "notice": "> **Notice:** ",
}
MARKUP = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)|^[-+=#]|#(?=#*$)|:(?=//)|(?<=www)\.|(?<=\w)@")
NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def escape(text: str) -> str:
    return NUMBERED.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", plain(text).strip()))


def _source(id: str, posts: Mapping[str, Post]) -> str:
    url = web_link(posts[id].url) if id in posts else None
    return f"[{escape(id)}]({quote(url, safe=':/?#@&=%+,;')})" if url else escape(id)


def _line(line: Line, posts: Mapping[str, Post], indent: str = "") -> Iterator[str]:
    head = f"**{escape(line.head)}**" if line.head else ""
    named, more = line.cited()
    citation = f"\\[{', '.join(_source(id, posts) for id in named)}{more}\\]" if named else ""
    notes = " · ".join(filter(None, (escape(line.detail), escape(line.notes), citation)))
    yield f"{indent}- {' — '.join(filter(None, (head, escape(line.shown))))}" + (
        f"  \n{indent}  {notes}" if notes else ""
    )
    for other in line.under:
        yield from _line(other, posts, f"{indent}  ")


def document(items: Iterable[Item], posts: Mapping[str, Post]) -> bytes:
    parts, listing = [], False
    for item in items:
        if isinstance(item, Line):
            parts += ["\n" if listing else "\n\n", "\n".join(_line(item, posts))]
        else:
            parts += ["\n\n", PREFIXES[item[0]] + escape(item[1])]
        listing = isinstance(item, Line)
    return "".join([*parts[1:], "\n"]).encode()


def write(report: Report, contacts: bool) -> bytes:
    return document(flow(report, contacts=contacts), report.posts)


def write_ics209(report: Report, contacts: bool) -> bytes:
    return document(draft(report, contacts=contacts).items(), report.posts)
