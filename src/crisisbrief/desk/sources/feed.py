"""RSS, Atom and CAP. Where an entry links to a CAP alert, the alert is read in its place."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin
from xml.etree.ElementTree import Element, tostring

import httpx2 as httpx

from crisisbrief.desk.sources.fetch import Fetcher, RateLimitedError, Reply, web_address
from crisisbrief.desk.sources.paging import Page, Read, Step, digest, walk
from crisisbrief.errors import CrisisbriefError
from crisisbrief.read import Reading, Upload
from crisisbrief.read.feeds import local_name, parse_xml
from crisisbrief.records import Tally
from crisisbrief.tables import POSTS

ALERTS_A_POLL = 200
REMEMBERED = 2_000  # alerts that need not be fetched again
ATTEMPTS = 30  # polls at which an alert is tried; the report goes on counting it as skipped
NOT_FETCHED = Reading(POSTS.to_frame(), Tally(skipped={"linked alerts that could not be fetched": 1}))
CAP_TYPES = ("application/cap+xml", "application/common-alerting-protocol+xml")
VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


def _alert_link(entry: Element) -> str | None:
    if any(local_name(child) == "alert" for child in entry.iter()):
        return None
    speaks_cap = any(":cap:" in child.tag for child in entry)
    for child in entry:
        name, address = local_name(child), (child.get("href") or child.get("url") or child.text or "").strip()
        by_its_look = address.partition("?")[0].endswith((".cap", ".xml")) or (speaks_cap and name == "link")
        if address and (
            name == "cap" or child.get("type") in CAP_TYPES or (name in ("link", "enclosure") and by_its_look)
        ):
            return address
    return None


def _identity(entry: Element) -> str:
    return " ".join("".join(entry.itertext()).split()) + (_alert_link(entry) or "")


def _is_xml(body: bytes) -> bool:
    return body[:1000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"<")


class Alerts:
    """The CAP alerts that a feed links to. One that fails is owed, and is tried again even if its entry has gone."""

    def __init__(self, fetcher: Fetcher, read: Read, bookmark: dict[str, Any]) -> None:
        self.fetcher, self.read = fetcher, read
        self.is_alert: dict[str, bool] = dict(bookmark.get("links", {}))  # by entry, for each link that is settled
        self.owed: dict[str, tuple[str, int]] = dict(bookmark.get("owed", {}))  # its address, and the failures so far
        self.problems: list[str] = []
        self._tried: set[str] = set()

    def bookmark(self) -> dict[str, Any]:
        return {"links": dict(list(self.is_alert.items())[-REMEMBERED:]), "owed": dict(self.owed)}

    def fetch(self, key: str, address: str) -> Iterator[tuple[str, Reading]]:
        if key in self.is_alert or key in self._tried:
            return
        _, failures = self.owed.setdefault(key, (address, 0))
        if len(self._tried) >= ALERTS_A_POLL:
            return
        self._tried.add(key)
        try:
            reply = self.fetcher.get(web_address(address))
            found = b"emergency:cap:" in reply.body.replace(b"\0", b"")
            reading = self.read(Upload(f"{reply.url.host}.xml", reply.body if found else b""))
        except RateLimitedError:
            raise
        except CrisisbriefError as error:
            self.problems.append(str(error))
            self.owed[key] = address, failures + 1
            found, reading = True, NOT_FETCHED
        if reading is not NOT_FETCHED or failures + 1 >= ATTEMPTS:
            self.is_alert[key] = found
            del self.owed[key]
        yield address, reading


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
        for key, (address, _) in list(self.alerts.owed.items()):
            yield from (Step(origin, reading, None) for origin, reading in self.alerts.fetch(key, address))
        if head:
            given = {asked: reply.head.headers.get(name, "") for name, asked in VALIDATORS.items()}
            conditions = {asked: value for asked, value in given.items() if value and value.isascii()}
            yield Step("", None, self.bookmark | {"conditions": conditions})

    def _page(self, reply: Reply) -> Page:
        name = reply.url.host
        if not _is_xml(reply.body):  # such as CAP as GeoJSON
            if not reply.body.lstrip().startswith((b"{", b"[")):
                raise CrisisbriefError(f"{name} did not send RSS, Atom, CAP or JSON. Check the address.")
            return Page([], None, iter([(str(reply.url), self.read(Upload(name, reply.body)))]))
        root = parse_xml(name, reply.body)
        channel = next((child for child in root if local_name(child) == "channel" and local_name(root) == "rss"), root)
        entries = [child for child in channel if local_name(child) in ("entry", "item")]
        links = (child.get("href") for child in channel if child.get("rel") in ("next", "prev-archive"))
        older = next((str(web_address(link, reply.url)) for link in links if link), None)
        return Page([*map(_identity, entries)], older, self._readings(reply.url, root, channel, entries))

    def _readings(
        self, url: httpx.URL, root: Element, channel: Element, entries: list[Element]
    ) -> Iterator[tuple[str, Reading]]:
        """The linked alerts, then the other entries. Only an alert itself says for sure that it is no exercise."""
        replaced = set()
        for entry in entries:
            if link := _alert_link(entry):
                key = digest(_identity(entry))
                yield from self.alerts.fetch(key, link if "://" in link else urljoin(str(url), link))
                if self.alerts.is_alert.get(key, True):
                    replaced.add(entry)
        channel[:] = [child for child in channel if child not in replaced]
        yield str(url), self.read(Upload(f"{url.host}.xml", tostring(root, "utf-8")))
