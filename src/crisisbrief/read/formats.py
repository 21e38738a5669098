"""Tell a file's format from its first bytes, and open it."""

import re
from collections.abc import Mapping

import polars as pl

from crisisbrief.files import utf8
from crisisbrief.read import limits, sheets, tabular
from crisisbrief.read.documents import ZIP, Upload, extension
from crisisbrief.read.json_files import open_json

OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
JSON = re.compile(rb'\[\s*(?:[{\]]|\[\s*[{\[]|"[^\n]*"\s*[,\]])|\{\s*["}]')
XML = re.compile(rb"<(?:\?xml|!--|!doctype|html|rss|feed|(?:\w+:)?(?:alerts?|rdf|edxldistribution)\b)", re.IGNORECASE)
NOT_POSTS = set(".pdf .png .jpg .jpeg .gif .svg .mp4 .doc .docx .pptx .rtf .md .py .tar .tgz .7z .rar".split())
BINARY = re.compile(rb"[\x00-\x06\x0e-\x1a\x1c-\x1f]")


def open_file(upload: Upload, columns: Mapping[str, str]) -> list[sheets.Sheet]:
    name, data = upload
    start = data[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")  # the same in every Unicode encoding
    if extension(name) in NOT_POSTS or data.startswith((b"%PDF", b"{\\rtf")):
        raise _not_posts(name)
    if data.startswith(b"PAR1"):
        frame = pl.scan_parquet(data)
        limits.check(name, frame.select(pl.len()).collect().item(), limits.MOST_ROWS, "rows")
        return [sheets.of_frame(name, frame)]
    if data.startswith((ZIP, OLD_WORKBOOK)):
        return tabular.open_workbook(name, data, columns)
    if not start and len(data) <= 4096:
        return []
    if len(data) > limits.MOST_ROWS:
        limits.check(name, data.count(b"\n"), limits.MOST_ROWS, "lines")
    if XML.match(start) or extension(name) in {".xml", ".rss", ".atom", ".cap"}:
        from crisisbrief.read.feeds import open_xml

        return [open_xml(name, data)]
    if JSON.match(start) or extension(name) in {".json", ".jsonl", ".ndjson", ".geojson"}:
        return [open_json(name, data)]
    text = utf8(data)
    if len(BINARY.findall(text[:4096])) > max(10, len(text[:4096]) // 20):
        raise _not_posts(name)
    return [tabular.open_text(name, text, columns)]


def _not_posts(name: str) -> limits.UnreadableError:
    return limits.UnreadableError(
        f"{name} is not in a format that holds posts. Use CSV, TSV, xlsx, Parquet, JSON, a feed or plain text."
    )
