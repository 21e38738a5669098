"""RSS, Atom and CAP. Where an entry links to a CAP alert, the alert is read in its place."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urljoin

from crisisbrief.api.feeds import FeedPage
from crisisbrief.desk.sources.fetch import Fetcher, RateLimitedError, Reply, web_address
from crisisbrief.desk.sources.paging import Page, Read, Step, digest, left_out, walk
from crisisbrief.errors import CrisisbriefError
from crisisbrief.records.posts import Reading, Upload

ALERTS_A_POLL = 200
REMEMBERED = 2_000  # alerts that need not be fetched again
ATTEMPTS = 30  # polls at which an alert is tried; the report goes on counting it as skipped
NOT_FETCHED = left_out(reason="linked alerts that could not be fetched")
VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class Link(NamedTuple):
    address: str
    stand_in: str
    failures: int = 0
    promised_by: str = ""  # the entry's id, if it says outright that the link leads to CAP


class Alerts:
    """The CAP alerts that a feed links to. One that fails is owed, and is tried again even if its entry has gone."""

    def __init__(self, fetcher: Fetcher, read: Read, bookmark: dict[str, Any]) -> None:
        self.fetcher, self.read = fetcher, read
        self.is_alert: dict[str, bool] = dict(bookmark.get("links", {}))  # by entry, for each link that is settled
        self.owed = {key: Link(*link) for key, link in bookmark.get("owed", {}).items()}
        self.problems: list[str] = []
        self._tried: set[str] = set()

    def bookmark(self) -> dict[str, Any]:
        return {"links": dict(list(self.is_alert.items())[-REMEMBERED:]), "owed": dict(self.owed)}

    def replaces(self, key: str) -> bool:
        """Whether an entry is left to its alert."""
        return self.is_alert[key] if key in self.is_alert else not (self.owed[key].stand_in and self.owed[key].failures)

    def fetch(self, key: str, link: Link) -> Iterator[tuple[str, Reading]]:
        if key in self.is_alert or key in self._tried:
            return
        link = self.owed.setdefault(key, link)
        if len(self._tried) >= ALERTS_A_POLL:
            return
        self._tried.add(key)
        try:
            reply = self.fetcher.get(web_address(link.address))
            found = b"emergency:cap:" in reply.body.replace(b"\0", b"")
            if link.promised_by and not found:  # an error page must not hide a cancellation for good
                link = link._replace(stand_in=link.promised_by)
                raise CrisisbriefError(f"{reply.url.host} sent an error or another page in place of an alert.")
            reading = self.read(Upload(f"{reply.url.host}.xml", reply.body if found else b""))
        except RateLimitedError:
            raise
        except CrisisbriefError as error:
            self.problems.append(str(error))
            self.owed[key] = link._replace(failures=link.failures + 1)
            if link.failures + 1 >= ATTEMPTS:
                self.is_alert[key] = not self.owed.pop(key).stand_in
            yield link.address, NOT_FETCHED
        else:
            self.is_alert[key] = found
            del self.owed[key]
            if found and link.stand_in and link.failures and link.stand_in not in reading.posts["id"]:
                reading = reading._replace(withdrawn=(*reading.withdrawn, link.stand_in))
            yield link.address, reading


class Feed:
    """One poll of a feed."""

    def __init__(self, fetcher: Fetcher, read: Read, bookmark: dict[str, Any]) -> None:
        self.fetcher, self.read, self.bookmark = fetcher, read, bookmark
        self.alerts = Alerts(fetcher, read, bookmark)

    def steps(self) -> Iterator[Step]:
        for origin, reading, moved in self._steps():
            self.bookmark = (moved or self.bookmark) | self.alerts.bookmark()
            yield Step(origin, reading, self.bookmark)
        if problems := self.alerts.problems:
            raise CrisisbriefError(f"{len(problems):,} of its alerts could not be fetched. {problems[0]}")

    def _steps(self) -> Iterator[Step]:
        reply = self.fetcher.get(self.fetcher.named, {} if self.alerts.owed else self.bookmark.get("conditions"))
        head = None if reply.head.status_code == 304 else self._page(reply)
        yield from walk(head, lambda address: self._page(self.fetcher.get(web_address(address))), self.bookmark)
        for key, link in list(self.alerts.owed.items()):
            yield from (Step(origin, reading, None) for origin, reading in self.alerts.fetch(key, link))
        if head:
            given = {asked: reply.head.headers.get(name, "") for name, asked in VALIDATORS.items()}
            conditions = {asked: value for asked, value in given.items() if value and value.isascii()}
            yield Step("", None, self.bookmark | {"conditions": conditions})

    def _page(self, reply: Reply) -> Page:
        has_token = "authorization" in reply.head.request.headers  # which the server may quote
        page = FeedPage(reply.url.host, reply.body, quotable=not has_token)
        older = page.older and str(web_address(page.older, reply.url))
        return Page([entry.identity for entry in page.entries], older, self._readings(str(reply.url), page))

    def _readings(self, url: str, page: FeedPage) -> Iterator[tuple[str, Reading]]:
        """The linked alerts, then the other entries."""
        replaced = set()
        for entry in page.entries:
            if entry.link:
                key, address = digest(entry.identity), entry.link if "://" in entry.link else urljoin(url, entry.link)
                yield from self.alerts.fetch(key, Link(address, entry.stand_in, promised_by=entry.promised_by))
                if self.alerts.replaces(key):
                    replaced.add(entry)
        yield url, page.read(self.read, without=replaced)
