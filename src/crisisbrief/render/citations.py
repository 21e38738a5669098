"""Sources get short numbers, in the order in which a document first cites them."""

from collections.abc import Iterator
from typing import NamedTuple

from crisisbrief.records import Post, Report
from crisisbrief.render.lines import Line
from crisisbrief.render.plain import web_link
from crisisbrief.render.wording import Clock


class Source(NamedTuple):
    number: int
    about: tuple[str, ...]  # time, kind of source, author and id
    url: str | None
    post: Post | None


class Citations:
    def __init__(self, report: Report) -> None:
        self.posts, self.clock = report.posts, Clock(report)
        self.numbers: dict[str, int] = {}

    def cite(self, line: Line) -> list[int]:
        ids = dict.fromkeys(line.entry.sources[: line.cites] if line.entry else ())
        return [self.numbers.setdefault(id, len(self.numbers) + 1) for id in ids]

    def text(self, line: Line) -> str:
        """Such as "[3, 4]"."""
        return str(numbers) if (numbers := self.cite(line)) else ""

    def source(self, id: str) -> Source:
        post = self.posts.get(id)
        about = (self.clock.dated(post.time) if post.time else None, post.source_type, post.author) if post else ()
        return Source(
            self.numbers.get(id, 0), (*filter(None, about), f"id {id}"), web_link(post.url if post else None), post
        )

    def sources(self) -> Iterator[Source]:
        """Those cited so far."""
        return map(self.source, self.numbers)
