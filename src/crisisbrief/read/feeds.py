"""RSS, Atom and CAP, as flat records for the table of layouts."""

import io
import re
from collections.abc import Iterator
from functools import lru_cache
from html.entities import html5
from xml.etree.ElementTree import Element, ParseError, iterparse

from defusedxml import DefusedXmlException, ElementTree

from crisisbrief.errors import UnreadableError
from crisisbrief.read import limits, sheets

ROOTS = {"rss", "feed", "RDF", "alert", "alerts", "EDXLDistribution"}
SHARED_NAMES = {"identifier", "status"}  # other vocabularies use these for other things than CAP does
ASIDES = ("{http://search.yahoo.com/mrss/}", "{http://www.itunes.com/")  # their titles are those of attachments
ENTRIES, ALERT = {"item", "entry"}, "cap.alert"
# What XML forbids but feeds hold: HTML's entities, bare ampersands and control characters. CDATA is passed over.
SLIP = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)(\w{1,32};)?|[\x01-\x08\x0b\x0c\x0e-\x1f]")
CDATA = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))", re.DOTALL)


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


@lru_cache(1024)
def _column(tag: str) -> str | None:
    """What an element's words are called in a record, unless they belong in none."""
    name = tag.rpartition("}")[2]
    if ":cap:" in tag and name in SHARED_NAMES | {"alert"}:
        return f"cap.{name}"
    return None if tag.startswith(ASIDES) else name


def _mended(data: bytes) -> bytes:
    def mend(slip: re.Match[bytes]) -> bytes:
        if sign := html5.get((slip[1] or b"").decode()):
            return b"".join(b"&#%d;" % ord(character) for character in sign)
        return b"&amp;" + (slip[1] or b"") if slip[0].startswith(b"&") else b" "

    if b"\0" in data[:100] or not SLIP.search(data):  # the first is UTF-16
        return data
    return b"".join(part if place % 2 else SLIP.sub(mend, part) for place, part in enumerate(CDATA.split(data)))


def _elements(name: str, data: bytes) -> Iterator[Element]:
    """Each element as it ends, and so the root last."""
    limits.check(name, len(data), limits.LARGEST_XML, "bytes of XML")
    data, depth = _mended(data.lstrip()), 0
    try:
        # Entities can be declared only before the root, so the parser that refuses them, which is slow, stops there.
        next(ElementTree.iterparse(io.BytesIO(data), events=("start",)))
        for event, element in iterparse(io.BytesIO(data), events=("start", "end")):
            if event == "end":
                depth -= 1
                yield element
            elif (depth := depth + 1) > limits.DEEPEST_XML:
                limits.check(name, depth, limits.DEEPEST_XML, "levels of nesting", "Flatten it")
    except DefusedXmlException as error:
        raise UnreadableError(f"{name} declares XML entities, which are unsafe. Remove its DOCTYPE.") from error
    except (ParseError, ValueError, LookupError) as error:
        raise UnreadableError(f"{name} is not valid XML: {error}. Mend it, or download it again.") from error


def parse_xml(name: str, data: bytes) -> Element:
    *_, root = _elements(name, data)
    return root


def _flat(element: Element) -> dict[str, str]:
    """The words of everything in the element, by local name. Of two with one name, the outer and first counts."""
    record: dict[str, str] = {}
    for child in (*element, *(inner for outer in element if len(outer) for inner in outer.iter())):
        name = _column(child.tag)
        if name and name not in record and child.get("rel", "alternate") == "alternate":
            words = child.get("href") or (" ".join(child.itertext()) if len(child) else child.text or "").strip()
            if words:
                record[name] = words
    return record


def _alert(alert: Element) -> dict[str, str]:
    """One post for the whole alert, with what its blocks say in each of their languages."""
    said, vocabulary = [], alert.tag.removesuffix("alert")
    for block in alert.findall(f"{vocabulary}info"):
        info = _flat(block)
        areas = "; ".join(area.text or "" for area in block.iter(f"{vocabulary}areaDesc"))
        said += [info.get("headline") or info.get("event"), info.get("description"), info.get("instruction")]
        said.append(areas and f"Area: {areas}")
    headline, *rest = [part if part[-1] in ".!?" else f"{part}." for part in dict.fromkeys(said) if part] or [""]
    return (
        _flat(alert)
        | {"expires": max((x.text or "" for x in alert.iter(f"{vocabulary}expires")), default="")}
        | {"headline": headline, "alert.text": "\n".join(rest)}
    )


def open_xml(name: str, data: bytes) -> sheets.Sheet:
    """Each entry or alert is let go once it is a record, so the document is never in memory as a tree."""
    alerts, entries = [], []
    for element in _elements(name, data):
        if (kind := _column(element.tag)) == ALERT:
            alerts.append(_alert(element))
            element.clear()
        elif kind in ENTRIES:
            entries.append(_flat(element))
            element.clear()
    if not (alerts or entries) and local_name(element) not in ROOTS:
        raise UnreadableError(
            f"{name} is a <{local_name(element)}> document, not RSS, Atom or CAP. "
            "Use the feed itself, or save it as CSV."
        )
    title = element.findtext("{*}title") or element.findtext("{*}channel/{*}title") or ""
    for entry in entries:
        entry["feed.title"] = title
    return sheets.of_records(
        name, alerts or entries
    )  # a feed that embeds whole alerts only repeats them in its entries
