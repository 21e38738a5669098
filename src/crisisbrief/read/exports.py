"""Keep our own output out of the input, and the input from being written over."""

import io
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

from crisisbrief.errors import CrisisbriefError, UnreadableError
from crisisbrief.read import chats, documents, mail

STARTS = re.compile(
    rb'(?:\xef\xbb\xbf)?(?:"?period_start"?[,;]"?period_end"?[,;]"?section'
    rb'|\{\s*"format":\s*\d+,\s*"title":'
    rb'|\{"type":"FeatureCollection","name":"[^\n]*?","notices":\['
    rb'|\{"requestID":\s*"[^"]*",\s*"factText"'
    rb"|<\?xml[^>]*>\s*<graphml)"
)
LAST = 1 << 20  # bytes among which a page's last words are, before its scripts
TAGS = re.compile(rb'\{"id":[^\n]*"groups":\[[^\n]*"urgent":(?:true|false)')
# The words with which every report for people ends, and with which an ICS-209 draft begins.
COLOPHON = re.compile(
    rb"Written by machine from posts that nobody\s+has\s+verified|A draft from unverified posts, to be"
)


class OwnExportError(UnreadableError):
    """Beside files of posts, it is passed over without a notice: a report must not change by being saved there."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} was written by crisisbrief. Give the posts that it was made from.")


def is_report(name: str, data: bytes) -> bool:
    if data.startswith(documents.ZIP):
        with suppress(KeyError, *documents.DAMAGE):
            return b"<dc:creator>crisisbrief<" in ZipFile(io.BytesIO(data)).read("docProps/core.xml")
        return False
    if STARTS.match(data[:4096]):
        return True
    if documents.extension(name) not in (".md", ".txt", ".html") or not COLOPHON.search(data[:4096] + data[-LAST:]):
        return False
    return not (mail.is_mail(data) or chats.is_whatsapp(name, data[:4096].decode(errors="replace")))  # it may quote one


def is_tags(data: bytes) -> bool:
    return bool(TAGS.match(data))


def _is_read(out: Path, source: str | os.PathLike[str]) -> bool:
    if source == "-":
        return os.path.samestat(os.fstat(sys.stdin.fileno()), out.stat())
    if not (path := Path(source).expanduser()).is_dir():
        return path.samefile(out)
    if not any(map(out.samefile, documents.files_in(path))):
        return False
    return not all(is_report(name, data) or is_tags(data) for name, data in documents.unpack(documents.load(out)))


def check_apart(out: str | os.PathLike[str] | None, *inputs: object) -> None:
    """Refuse an output that is an input under any name, or in an input's folder. An input may be a list, or no file."""
    if out is None or not os.path.isfile(out):  # noqa: PTH113 (Path raises on a long name)
        return
    for source in (item for given in inputs for item in (given if isinstance(given, list | tuple | set) else [given])):
        with suppress(OSError, ValueError):  # it does not exist
            if isinstance(source, str | os.PathLike) and _is_read(Path(out), source):
                raise CrisisbriefError(f"{out} is one of the inputs, and would be lost. Give --out another name.")
