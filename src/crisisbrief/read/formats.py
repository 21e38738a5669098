"""Tell a file's format from its first bytes, and open it."""

import io
import re
from collections.abc import Iterator
from zipfile import ZipFile

import polars as pl

from crisisbrief.errors import NotPostsError, UnreadableError
from crisisbrief.files import utf8
from crisisbrief.read import chats, exports, limits, mail, sheets, tabular
from crisisbrief.read.documents import ZIP, extension
from crisisbrief.read.json_files import open_json
from crisisbrief.read.layouts import ColumnNames
from crisisbrief.records.posts import Upload

OLD_OFFICE = b"\xd0\xcf\x11\xe0"
JSON = re.compile(rb'\[\s*(?:[{\]]|\[\s*[{\[]|"[^\n]*"\s*[,\]])|\{\s*["}]')
XML = re.compile(rb"<(?:\?xml|!--|!doctype|rss|feed|(?:\w+:)?(?:alerts?|rdf|edxldistribution)\b)", re.IGNORECASE)
HTML = re.compile(rb"(?is)(?:<\?xml[^>]*>\s*|<!--(?:(?!-->).)*-->\s*)*<(?:!doctype html|html|head|body)\b")
MEDIA = set(".png .jpg .jpeg .gif .svg .webp .heic .mp4 .mov .3gp .opus .ogg .mp3 .m4a .aac .amr .tgs .vcf".split())
NOT_POSTS = set(".md .py .css .js .woff .woff2 .ico .tar .tgz .7z .rar".split())
SAVE_AS = {".msg": ".eml"} | dict.fromkeys((".doc", ".odt", ".rtf", ".ppt", ".pptx"), "PDF")
BINARY = re.compile(rb"[\x00-\x06\x0e-\x1a\x1c-\x1f]")


class MediaError(NotPostsError):
    """A chat or a mailbox may come with hundreds, so one notice counts them all."""


def _document(name: str, data: bytes, start: bytes) -> sheets.Sheet | None:
    """Each of these needs a library that is slow to load."""
    if data.startswith(b"%PDF") or extension(name) == ".pdf":
        from crisisbrief.read.pdf import open_pdf

        return open_pdf(name, data)
    if data.startswith(ZIP) and any(part.startswith("word/") for part in ZipFile(io.BytesIO(data)).namelist()):
        from crisisbrief.read.word import open_word

        return open_word(name, data)
    if HTML.match(start) or extension(name) in {".html", ".htm", ".xhtml"}:
        from crisisbrief.read.web import open_page

        return open_page(name, data)
    return None


def _text(name: str, data: bytes, start: bytes, columns: ColumnNames) -> sheets.Sheet:
    if len(data) > limits.MOST_ROWS:
        limits.check(name, data.count(b"\n"), limits.MOST_ROWS, "lines")
    if XML.match(start) or extension(name) in {".xml", ".rss", ".atom", ".cap"}:
        from crisisbrief.read.feeds import open_xml

        return open_xml(name, data)
    if JSON.match(start) or extension(name) in {".json", ".jsonl", ".ndjson", ".geojson"}:
        return open_json(name, data)
    text = utf8(data)
    if len(BINARY.findall(text[:4096])) > max(10, len(text[:4096]) // 20):
        raise _not_posts(name)
    if chats.is_whatsapp(name, text[: tabular.HEAD].decode(errors="replace")):
        return chats.open_whatsapp(name, text.decode(errors="replace"))
    return tabular.open_text(name, text, columns)


def open_file(upload: Upload, columns: ColumnNames) -> Iterator[sheets.Sheet | Upload]:
    """The file's tables, and the files that are attached to it."""
    name, data = upload
    start = data[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")  # the same in every Unicode encoding
    if exports.is_report(name, data):
        raise exports.OwnExportError(name)
    if extension(name) in MEDIA:
        raise MediaError(f"{name} is a picture, a recording or a contact card, and holds no text that can be read.")
    if extension(name) in SAVE_AS:
        raise UnreadableError(f"{name} is in a format that is not read. Save it as {SAVE_AS[extension(name)]}.")
    if extension(name) in NOT_POSTS or data.startswith(b"{\\rtf"):
        raise _not_posts(name)
    if document := _document(name, data, start):
        yield document
    elif data.startswith(b"PAR1"):
        frame = pl.scan_parquet(data)
        limits.check(name, frame.select(pl.len()).collect().item(), limits.MOST_ROWS, "rows")
        yield sheets.of_frame(name, frame)
    elif data.startswith((ZIP, OLD_OFFICE)):
        yield from tabular.open_workbook(name, data, columns)
    elif mail.is_mail(data):
        yield from mail.open_mail(name, data)
    elif start or len(data) > 4096:
        yield _text(name, data, start, columns)


def _not_posts(name: str) -> NotPostsError:
    return NotPostsError(
        f"{name} is not in a format that holds posts. Use a table, JSON, a feed, a chat, e-mail, a document or text."
    )
