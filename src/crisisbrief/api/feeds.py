"""One page of a feed: its entries, the CAP alerts that they link to, and the next page. The caller fetches them."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, tostring

import msgspec

from crisisbrief.errors import CrisisbriefError
from crisisbrief.read.feeds import ROOTS, local_name, parse_xml
from crisisbrief.read.ids import is_made_up
from crisisbrief.read.json_files import unwrap
from crisisbrief.records.posts import Reading, Upload
from crisisbrief.render.contacts import hide_contacts

CAP_TYPES = ("application/cap+xml", "application/common-alerting-protocol+xml")
FAULTS = {"error", "errors", "fault", "exception"}  # where APIs that always answer 200 put the bad news


class FeedEntry(NamedTuple):
    identity: str  # what tells it from the others
    link: str | None  # to its alert
    stand_in: str  # its id, if it can stand for an alert that is out of reach: it must say whether that is an exercise
    promised_by: str  # its id, if it says outright that the link leads to CAP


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


def _is_xml(body: bytes) -> bool:
    return body[:1000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"<")


def _tells_of_failure(record: Any) -> bool:
    return isinstance(record, dict) and any(
        (name.lower() in FAULTS and value)
        or (name.lower() in ("ok", "success") and value is False)
        or (name.lower() == "status" and str(value).lower() in ("error", "fail", "failed", "failure"))
        for name, value in record.items()
    )


def _entry(entry: Element) -> FeedEntry:
    id = (entry.findtext("{*}identifier") or entry.findtext("{*}guid") or entry.findtext("{*}id") or "").strip()
    has_status = any(":cap:" in child.tag and local_name(child) == "status" for child in entry)
    promises, link = any(child.get("type") in CAP_TYPES for child in entry), _alert_link(entry)
    return FeedEntry(" ".join("".join(entry.itertext()).split()) + (link or ""), link, id * has_status, id * promises)


class FeedPage:
    """What `host` answered. It is refused if it is an error or another page, which is quoted only if `quotable`."""

    def __init__(self, host: str, body: bytes, *, quotable: bool) -> None:
        self._host, self._body, self._quotable = host, body, quotable
        self._root = parse_xml(host, body) if _is_xml(body) else None
        self._channel = Element("channel") if self._root is None else self._channel_of(self._root)
        self._elements = {child: _entry(child) for child in self._channel if local_name(child) in ("entry", "item")}
        self.entries = list(self._elements.values())  # a feed in JSON lists none
        links = (child.get("href") for child in self._channel if child.get("rel") in ("next", "prev-archive"))
        self.older = next(filter(None, links), None)

    def read(self, read: Callable[[Upload], Reading], without: Collection[FeedEntry]) -> Reading:
        if self._root is None:
            return self._json(read)
        self._channel[:] = [child for child in self._channel if self._elements.get(child) not in without]
        return read(Upload(f"{self._host}.xml", tostring(self._root, "utf-8")))

    def _channel_of(self, root: Element) -> Element:
        """What holds the entries."""
        channel = root.find("{*}channel") if local_name(root) == "rss" else root
        is_feed = local_name(root) in ROOTS or any(":cap:" in child.tag for child in root.iter())
        if channel is None or not is_feed or any(local_name(child).lower() in FAULTS for child in (*root, *channel)):
            raise self._not_a_feed()
        return channel

    def _json(self, read: Callable[[Upload], Reading]) -> Reading:
        """Such as CAP as GeoJSON. A feed is a list of items with ids or times; an error's message has neither."""
        if not self._body.lstrip().startswith((b"{", b"[")):
            raise self._not_a_feed()
        try:
            document = msgspec.json.decode(self._body)
        except (msgspec.MsgspecError, UnicodeError, RecursionError):  # JSON Lines, or for the reader to explain
            document = None
        alone = document[0] if isinstance(document, list) and len(document) == 1 else document
        if _tells_of_failure(alone) or (isinstance(document, dict) and next(unwrap(document), None) is document):
            raise self._not_a_feed()
        reading = read(Upload(self._host, self._body))
        posts = reading.posts
        if (posts.is_empty() and document is None) or (
            len(posts) == posts["time"].null_count() == posts.select(is_made_up().sum()).item() == 1
        ):
            raise self._not_a_feed()
        return reading

    def _not_a_feed(self) -> CrisisbriefError:
        start = " ".join(self._body[:160].decode(errors="replace").split()) if self._quotable else "[not shown]"
        sent = f"It began: {hide_contacts(start)}" if start else "Its answer was empty."
        return CrisisbriefError(f"{self._host} sent an error or another page, not a feed. Check the address. {sent}")
