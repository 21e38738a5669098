"""The markup of lines and their source posts. A page has thousands, so they are made here and not by a template."""

import re
from collections.abc import Callable
from html import escape

from markupsafe import Markup

from crisisbrief.records import Entry, Figure, Post, Report
from crisisbrief.render.lines import Line
from crisisbrief.render.plain import plain, web_link
from crisisbrief.render.wording import Clock, count

POSTS_A_LINE = 10
NUMERALS = re.compile(r"(\d[\d,.]*%?(?: million| billion)?)")


def text(value: str) -> str:
    return escape(plain(value))


def _tag(name: str, css: str, value: str) -> str:
    return f'<{name} class="{css}" dir="auto">{text(value)}</{name}> ' if value else ""


def number(value: str) -> Markup:
    """A figure, with its numerals set larger than the words around them."""
    parts = NUMERALS.split(value)
    larger = (f"<b>{text(part)}</b>" if n % 2 or len(parts) == 1 else text(part) for n, part in enumerate(parts))
    return Markup(f'<span class="number">{"".join(larger)}</span> ')


def _quote(line: Line) -> str:
    return _tag("span", "quote" if line.instead is None else "note", line.shown)


def _figure(line: Line, plot: str) -> str:
    head = _tag("span", "label", line.label) + str(number(line.value)) + _tag("span", "trend", line.detail)
    return f'<div class="figure"><p>{head}</p>{plot}</div><p class="said">{_quote(line)}</p>'


def _said(line: Line) -> str:
    head = _tag("b", "label", line.label) + _tag("b", f"badge {line.tone}", line.value)
    return f'<p class="said">{head}{_quote(line)}</p>{_tag("p", "detail", line.detail)}'


class Rows:
    """Writes each post out once. Later lines link to it, and the page's script copies it in when they are opened."""

    def __init__(self, report: Report, clock: Clock, controls: Callable[[Entry, int], Markup] | None) -> None:
        self.posts, self.clock, self.controls = report.posts, clock, controls
        self.anchors: dict[str, str] = {}
        self.source_types = sorted({post.source_type for post in report.posts.values() if post.source_type})
        self._type_numbers = {name: str(number) for number, name in enumerate(self.source_types)}
        groups = {group.group: group.label for period in report.periods for group in period.groups}
        self.groups = list(groups.values())
        self.group_numbers = {name: str(number) for number, name in enumerate(groups)}

    def _post(self, post: Post) -> str:
        if post.id in self.anchors:
            return f'<li><a class="again" href="#{self.anchors[post.id]}">{text(post.id)}</a></li>'
        anchor = self.anchors[post.id] = f"post-{len(self.anchors)}"
        about = (post.source_type, post.author, post.time and self.clock.moment(post.time), post.id)
        byline = " · ".join(f"<bdi>{text(part)}</bdi>" for part in about if part)
        if url := web_link(post.url):
            byline += f' · <a href="{escape(url)}" rel="noopener noreferrer" target="_blank">Open the original</a>'
        return f'<li id="{anchor}"><p dir="auto">{text(post.text)}</p><small>{byline}</small></li>'

    def _sources(self, line: Line, entry: Entry, posts: list[Post]) -> str:
        flags = "".join(f'<b class="flag">{text(flag)}</b> ' for flag in line.flags)
        when = f"<span>{text(line.when)}</span> " if line.when else ""
        if not entry.sources:
            return f'<p class="meta">{flags}{when}</p>'
        rest = len(entry.sources) - len(posts)
        more = f'<li class="rest">{count(rest, "more post")}; the JSON file lists every id.</li>' if rest else ""
        return (
            f'<details class="sources"><summary class="meta" data-cite="{text(line.citation())}">{flags}{when}'
            f'<span class="opener">{count(len(entry.sources), "source")}</span></summary>'
            f"<ol>{''.join(map(self._post, posts))}{more}</ol></details>"
        )

    def _filters(self, line: Line, posts: list[Post]) -> str:
        types = sorted({self._type_numbers[post.source_type] for post in posts if post.source_type})
        groups = [self.group_numbers[group] for group in line.groups if group in self.group_numbers]
        return f' data-source="{" ".join(types)}" data-group="{" ".join(groups)}"'

    def line(self, line: Line, period: int, plot: str = "") -> Markup:
        entry = line.entry
        posts = [self.posts[id] for id in entry.sources[:POSTS_A_LINE] if id in self.posts] if entry else []
        body = _figure(line, plot) if isinstance(entry, Figure) else _said(line)
        if entry:
            body += self._sources(line, entry, posts) + str(self.controls(entry, period) if self.controls else "")
        if line.under:
            body += f'<ul class="under">{"".join(self.line(other, period) for other in line.under)}</ul>'
        handled = " handled" if entry and entry.mark == "handled" else ""
        return Markup(f'<li class="line{handled}"{self._filters(line, posts)}>{body}</li>')
