"""RSS, Atom and CAP, as flat records for the table of layouts."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from crisisbrief.read import limits, sheets

ROOTS = {"rss", "feed", "RDF", "alert", "alerts", "EDXLDistribution"}
SHARED_NAMES = {"identifier", "status"}  # other vocabularies use these for other things than CAP does
ASIDES = ("{http://search.yahoo.com/mrss/}", "{http://www.itunes.com/")  # their titles are those of attachments


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def parse_xml(name: str, data: bytes) -> Element:
    limits.check(name, len(data), limits.LARGEST_XML, "bytes of XML")
    depth = 0
    try:
        events = iterparse(io.BytesIO(data.lstrip()), events=("start", "end"))
        for event, element in events:  # noqa: B007 (the last one to end is the root)
            depth += 1 if event == "start" else -1
            limits.check(name, depth, limits.DEEPEST_XML, "levels of nesting", "Flatten it")
    except DefusedXmlException as error:
        raise limits.UnreadableError(f"{name} declares XML entities, which are unsafe. Remove its DOCTYPE.") from error
    except (ParseError, ValueError, LookupError) as error:
        raise limits.UnreadableError(f"{name} is not valid XML: {error}. Mend it, or download it again.") from error
    return element


def _flat(element: Element) -> dict[str, str]:
    """The words of everything in the element, by local name. Of two with one name, the outer and first counts."""
    record: dict[str, str] = {}
    for child in (*element, *element.iter()):
        if child.tag.startswith(ASIDES) or child.get("rel", "alternate") != "alternate":
            continue
        name = (
            f"cap.{local_name(child)}"
            if ":cap:" in child.tag and local_name(child) in SHARED_NAMES
            else local_name(child)
        )
        if words := child.get("href") or " ".join(child.itertext()).strip():
            record.setdefault(name, words)
    return record


def _alert(alert: Element) -> dict[str, str]:
    """One post for the whole alert, with what its blocks say in each of their languages."""
    said = []
    for block in alert.iterfind("{*}info"):
        info = _flat(block)
        areas = "; ".join(area.text or "" for area in block.iterfind("{*}area/{*}areaDesc"))
        said += [info.get("headline") or info.get("event"), info.get("description"), info.get("instruction")]
        said.append(areas and f"Area: {areas}")
    headline, *rest = [part if part[-1] in ".!?" else f"{part}." for part in dict.fromkeys(said) if part] or [""]
    return _flat(alert) | {"headline": headline, "alert.text": "\n".join(rest)}


def _records(root: Element) -> Iterator[dict[str, str]]:
    feed = root.findtext("{*}title") or root.findtext("{*}channel/{*}title") or ""
    alerts = [element for element in root.iter() if local_name(element) == "alert" and ":cap:" in element.tag]
    if alerts:  # a feed that embeds whole alerts only repeats them in its entries
        return map(_alert, alerts)
    return (_flat(entry) | {"feed.title": feed} for entry in root.iter() if local_name(entry) in {"item", "entry"})


def open_xml(name: str, data: bytes) -> sheets.Sheet:
    root = parse_xml(name, data)
    records = list(_records(root))
    if not records and local_name(root) not in ROOTS:
        raise limits.UnreadableError(
            f"{name} is a <{local_name(root)}> document, not RSS, Atom or CAP. Use the feed itself, or save it as CSV."
        )
    return sheets.of_records(name, records)
