"""RSS, Atom and CAP. Where an entry links to a CAP alert, the alert is read in its place."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, tostring

import httpx2 as httpx

from crisisbrief.desk.sources.fetch import Fetcher, RateLimitedError, Reply, web_address
from crisisbrief.desk.sources.paging import Page, Read, Step, digest, walk
from crisisbrief.errors import CrisisbriefError
from crisisbrief.read import Reading, Upload
from crisisbrief.read.feeds import local_name, parse_xml

ALERTS_A_POLL = 200
REMEMBERED = 2_000  # alerts that need not be fetched again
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


class Feed:
    """One poll of a feed."""

    def __init__(self, fetcher: Fetcher, read: Read, bookmark: dict[str, Any]) -> None:
        self.fetcher, self.read, self.bookmark = fetcher, read, bookmark
        self.fetched = dict.fromkeys(bookmark.get("alerts", []))
        self.allowance = ALERTS_A_POLL
        self.missed: list[str] = []

    def steps(self) -> Iterator[Step]:
        reply = self.fetcher.get(self.fetcher.named, self.bookmark.get("conditions"))
        head = None if reply.head.status_code == 304 else self._page(reply)
        bookmark = self.bookmark
        for step in walk(head, lambda address: self._page(self.fetcher.get(web_address(address))), bookmark):
            bookmark = step.bookmark | {"alerts": list(self.fetched)[-REMEMBERED:]}
            yield step._replace(bookmark=bookmark)
        if self.missed:  # without new validators, the next poll gets the feed again and retries them
            raise CrisisbriefError(f"{len(self.missed):,} of its alerts could not be fetched yet. {self.missed[0]}")
        if head:
            conditions = {
                asked: reply.head.headers[given] for given, asked in VALIDATORS.items() if given in reply.head.headers
            }
            yield Step("", None, bookmark | {"conditions": conditions})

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
                try:
                    if alert := self._alert(web_address(link, url), digest(_identity(entry))):
                        yield link, alert
                except NotAnAlertError:
                    continue
                except RateLimitedError:
                    raise
                except CrisisbriefError as error:
                    self.missed.append(str(error))
                replaced.add(entry)
        channel[:] = [child for child in channel if child not in replaced]
        yield str(url), self.read(Upload(f"{url.host}.xml", tostring(root, "utf-8")))

    def _alert(self, url: httpx.URL, key: str) -> Reading | None:
        """The alert, unless an earlier poll has read it."""
        if f"not {key}" in self.fetched:
            raise NotAnAlertError
        if key in self.fetched:
            return None
        if self.allowance <= 0:
            raise CrisisbriefError(f"A poll fetches at most {ALERTS_A_POLL}; the next goes on.")
        self.allowance -= 1
        body = self.fetcher.get(url).body
        if b"emergency:cap:" not in body.replace(b"\0", b""):
            self.fetched[f"not {key}"] = None
            raise NotAnAlertError
        reading = self.read(Upload(f"{url.host}.xml", body))
        self.fetched[key] = None
        return reading


class NotAnAlertError(Exception):
    """The link leads to something else, so the entry is read as it is."""
