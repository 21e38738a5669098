"""The markup of lines and their source posts. A page has thousands, so they are made here and not by a template."""

import re
from collections.abc import Callable, Mapping
from html import escape

from markupsafe import Markup

from crisisbrief.records import Entry, Figure, Post, Report
from crisisbrief.records.report import POSTS_AN_ENTRY
from crisisbrief.render.citations import Citations, Source
from crisisbrief.render.incident import parts_of
from crisisbrief.render.lines import Block, Line
from crisisbrief.render.plain import plain
from crisisbrief.render.wording import count

SHORT_CELL = 12  # letters that stay on one line, as a date does
CELL = '<td class="{}">{}</td>'
NUMERALS = re.compile(r"(\d[\d,.]*%?(?: million| billion)?)")


def text(value: str) -> str:
    return escape(plain(value))


def _tag(name: str, css: str, value: str) -> str:
    return f'<{name} class="{css}" dir="auto">{text(value)}</{name}> ' if value else ""


def _number(value: str) -> str:
    """A figure, with its numerals set larger than the words around them."""
    parts = NUMERALS.split(value)
    larger = (f"<b>{text(part)}</b>" if n % 2 or len(parts) == 1 else text(part) for n, part in enumerate(parts))
    return f'<span class="number">{"".join(larger)}</span> '


def _quote(line: Line) -> str:
    return _tag("span", "quote" if line.instead is None else "note", line.shown)


def _figure(line: Line, plot: str, cited: str) -> str:
    head = _tag("span", "label", line.label) + _number(line.value) + _tag("span", "trend", line.detail)
    return f'<div class="figure"><p>{head}</p>{plot}</div><p class="said">{_quote(line)}{cited}</p>'


def _said(line: Line, cited: str) -> str:
    head = _tag("b", "label", line.label) + _tag("b", f"badge {line.tone}", line.value)
    return f'<p class="said">{head}{_quote(line)}{cited}</p>{_tag("p", "detail", line.detail)}'


def _post_body(source: Source) -> str:
    byline = " · ".join(f"<bdi>{text(part)}</bdi>" for part in source.about)
    if source.url:
        byline += f' · <a href="{escape(source.url)}" rel="noopener noreferrer" target="_blank">Open the original</a>'
    return (f'<p dir="auto">{text(source.post.text)}</p>' if source.post else "") + f"<small>{byline}</small>"


class Rows:
    """Writes each post out once. Other lines link to it, and the page's script copies it in when they are opened."""

    def __init__(
        self, report: Report, controls: Callable[[Entry], Markup] | None, places: Mapping[int, list[int]]
    ) -> None:
        self.posts, self.controls, self.places, self.citations = report.posts, controls, places, Citations(report)
        self.anchors: dict[str, str] = {}
        self.source_types = sorted({post.source_type for post in report.posts.values() if post.source_type})
        self._type_numbers = {name: str(number) for number, name in enumerate(self.source_types)}
        groups = {group.group: group.label for part in parts_of(report) for group in part.groups}
        self.groups = list(groups.values())
        self.group_numbers = {name: str(number) for number, name in enumerate(groups)}

    def _post(self, post: Post) -> str:
        number = self.citations.numbers.get(post.id)
        if anchor := f"source-{number}" if number else self.anchors.get(post.id):
            return f'<li><a class="again" href="#{anchor}">{text(post.id)}</a></li>'
        anchor = self.anchors[post.id] = f"post-{len(self.anchors)}"
        return f'<li id="{anchor}">{_post_body(self.citations.source(post.id))}</li>'

    def _cited(self, line: Line) -> str:
        links = ", ".join(f'<a href="#source-{number}">{number}</a>' for number in self.citations.cite(line))
        return f'<span class="cite">[{links}]</span>' if links else ""

    def _controls(self, line: Line) -> str:
        return str(self.controls(line.entry)) if self.controls and line.entry else ""

    def _sources(self, line: Line, entry: Entry, posts: list[Post]) -> str:
        flags = "".join(f'<b class="flag">{text(flag)}</b> ' for flag in line.flags)
        when = f"<span>{text(line.when)}</span> " if line.when else ""
        if not entry.sources:
            return f'<p class="meta">{flags}{when}</p>'
        rest = len(entry.sources) - len(posts)
        more = f'<li class="rest">{count(rest, "more post")}; the JSON file lists every id.</li>' if rest else ""
        return (
            f'<details class="sources"><summary class="meta">{flags}{when}'
            f'<span class="opener">{count(len(entry.sources), "source")}</span></summary>'
            f"<ol>{''.join(map(self._post, posts))}{more}</ol></details>"
        )

    def _filters(self, line: Line, posts: list[Post]) -> str:
        types = sorted({self._type_numbers[post.source_type] for post in posts if post.source_type})
        groups = [self.group_numbers[group] for group in line.groups if group in self.group_numbers]
        places = " ".join(map(str, self.places.get(id(line), ())))
        return f' data-source="{" ".join(types)}" data-group="{" ".join(groups)}" data-place="{places}"'

    def line(self, line: Line, plot: str = "") -> Markup:
        entry = line.entry
        posts = [self.posts[id] for id in entry.sources[:POSTS_AN_ENTRY] if id in self.posts] if entry else []
        cited = self._cited(line)
        body = _figure(line, plot, cited) if isinstance(entry, Figure) else _said(line, cited)
        if entry:
            body += self._sources(line, entry, posts) + self._controls(line)
        if line.under:
            body += f'<ul class="under">{"".join(self.line(other) for other in line.under)}</ul>'
        handled = " handled" if entry and entry.mark == "handled" else ""
        return Markup(f'<li class="line{handled}"{self._filters(line, posts)}>{body}</li>')

    def _tight(self, line: Line, tone: str) -> str:
        said = _tag("b", f"label {tone}", line.label) + f"<bdi>{text(line.shown)}</bdi>"
        return f'<span class="told">{said}{self._cited(line)}{line.end}{self._controls(line)}</span>'

    def _table_row(self, line: Line, totals: set[str]) -> str:
        name, value, *others, source = map(text, line.cells)
        part = (
            ' class="part"' if isinstance(line.entry, Figure) and line.entry.label in totals - {line.cells[0]} else ""
        )
        return (
            f'<tr class="told"><th scope="row"{part}>{name}</th><td><b class="{line.tone}">{value}</b></td>'
            f"{''.join(CELL.format('short' * (len(cell) <= SHORT_CELL), cell) for cell in others)}"
            f"<td>{source}{self._cited(line)}{self._controls(line)}</td></tr>"
        )

    def block(self, block: Block) -> Markup:
        """A block of the first page."""
        if block.form == "table":
            header = "".join(f'<th scope="col">{name}</th>' for name in block.columns)
            totals = {line.cells[0] for line in block.lines}
            rows = "".join(self._table_row(line, totals) for line in block.lines)
            return Markup(f"<table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>")
        told = [
            " ".join(self._tight(line, line.tone * (block.form == "list")) for line in lines)
            for lines in block.paragraphs()
        ]
        items = "".join(f"<li>{each}</li>" for each in told)
        return Markup(f'<p class="prose">{told[0]}</p>' if block.form == "prose" else f"<ul>{items}</ul>")

    def sources(self) -> Markup:
        """Those that the lines so far have cited."""
        item = '<li id="source-{0}" value="{0}">{1}</li>'.format
        return Markup("".join(item(source.number, _post_body(source)) for source in self.citations.sources()))
