"""RSS, Atom and CAP. Where an entry links to a CAP alert, the alert is read in its place."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urljoin
from xml.etree.ElementTree import Element, tostring

import httpx2 as httpx
import msgspec

from crisisbrief.desk.sources.fetch import Fetcher, RateLimitedError, Reply, web_address
from crisisbrief.desk.sources.paging import Page, Read, Step, digest, left_out, walk
from crisisbrief.errors import CrisisbriefError
from crisisbrief.read import Reading, Upload
from crisisbrief.read.feeds import ROOTS, local_name, parse_xml
from crisisbrief.read.ids import is_made_up
from crisisbrief.read.json_files import unwrap
from crisisbrief.render.contacts import hide_contacts

ALERTS_A_POLL = 200
REMEMBERED = 2_000  # alerts that need not be fetched again
ATTEMPTS = 30  # polls at which an alert is tried; the report goes on counting it as skipped
NOT_FETCHED = left_out(reason="linked alerts that could not be fetched")
CAP_TYPES = ("application/cap+xml", "application/common-alerting-protocol+xml")
FAULTS = {"error", "errors", "fault", "exception"}  # where APIs that always answer 200 put the bad news
VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


def _alert_link(entry: Element) -> str | None:
    if any(local_name(child) == "alert" for child in entry.iter()):
        return None
    speaks_cap = any(":cap:" in child.tag for child in entry)
    for child in entry:
        name, address = local_name(child), (child.get("href") or child.get("url") or child.text or "").strip()
        by_its_look = address.partition("?")[0].endswith((".cap", ".xml")) or (speaks_cap and name == "link")
        if address and (child.get("type") in CAP_TYPES or (name in ("link", "enclosure") and by_its_look)):
            return address
    return None


def _id(entry: Element) -> str:
    return (entry.findtext("{*}identifier") or entry.findtext("{*}guid") or entry.findtext("{*}id") or "").strip()


def _stand_in(entry: Element) -> str:
    """The entry's id if it can stand for an alert that is out of reach: it must say whether that is an exercise."""
    return _id(entry) if any(":cap:" in child.tag and local_name(child) == "status" for child in entry) else ""


def _identity(entry: Element) -> str:
    return " ".join("".join(entry.itertext()).split()) + (_alert_link(entry) or "")


def _is_xml(body: bytes) -> bool:
    return body[:1000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"<")


def _not_a_feed(reply: Reply) -> CrisisbriefError:
    start = " ".join(reply.body[:160].decode(errors="replace").split())
    if "authorization" in reply.head.request.headers:  # the server may quote the token
        start = "[not shown]"
    sent = f"It began: {hide_contacts(start)}" if start else "Its answer was empty."
    return CrisisbriefError(f"{reply.url.host} sent an error or another page, not a feed. Check the address. {sent}")


def _tells_of_failure(record: Any) -> bool:
    return isinstance(record, dict) and any(
        (name.lower() in FAULTS and value)
        or (name.lower() in ("ok", "success") and value is False)
        or (name.lower() == "status" and str(value).lower() in ("error", "fail", "failed", "failure"))
        for name, value in record.items()
    )


def _json(reply: Reply, read: Read) -> Reading:
    """Such as CAP as GeoJSON. A feed is a list of items, and they have ids or times; an error's message has neither."""
    if not reply.body.lstrip().startswith((b"{", b"[")):
        raise _not_a_feed(reply)
    try:
        document = msgspec.json.decode(reply.body)
    except (msgspec.MsgspecError, UnicodeError, RecursionError):  # JSON Lines, or for the reader to explain
        document = None
    alone = document[0] if isinstance(document, list) and len(document) == 1 else document
    if _tells_of_failure(alone) or (isinstance(document, dict) and next(unwrap(document), None) is document):
        raise _not_a_feed(reply)
    reading = read(Upload(reply.url.host, reply.body))
    posts = reading.posts
    if (posts.is_empty() and document is None) or (
        len(posts) == posts["time"].null_count() == posts.select(is_made_up().sum()).item() == 1
    ):
        raise _not_a_feed(reply)
    return reading


def _channel(reply: Reply, root: Element) -> Element:
    """What holds the entries."""
    channel = root.find("{*}channel") if local_name(root) == "rss" else root
    is_feed = local_name(root) in ROOTS or any(":cap:" in child.tag for child in root.iter())
    if channel is None or not is_feed or any(local_name(child).lower() in FAULTS for child in (*root, *channel)):
        raise _not_a_feed(reply)
    return channel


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
        if not _is_xml(reply.body):
            return Page([], None, iter([(str(reply.url), _json(reply, self.read))]))
        root = parse_xml(reply.url.host, reply.body)
        channel = _channel(reply, root)
        entries = [child for child in channel if local_name(child) in ("entry", "item")]
        links = (child.get("href") for child in channel if child.get("rel") in ("next", "prev-archive"))
        older = next((str(web_address(link, reply.url)) for link in links if link), None)
        return Page([*map(_identity, entries)], older, self._readings(reply.url, root, channel, entries))

    def _readings(
        self, url: httpx.URL, root: Element, channel: Element, entries: list[Element]
    ) -> Iterator[tuple[str, Reading]]:
        """The linked alerts, then the other entries."""
        replaced = set()
        for entry in entries:
            if address := _alert_link(entry):
                key = digest(_identity(entry))
                link = Link(address if "://" in address else urljoin(str(url), address), _stand_in(entry))
                if any(child.get("type") in CAP_TYPES for child in entry):
                    link = link._replace(promised_by=_id(entry))
                yield from self.alerts.fetch(key, link)
                if self.alerts.replaces(key):
                    replaced.add(entry)
        channel[:] = [child for child in channel if child not in replaced]
        yield str(url), self.read(Upload(f"{url.host}.xml", tostring(root, "utf-8")))
