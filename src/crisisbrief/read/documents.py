"""From paths and uploads to the bytes of each file in them, unpacked within the limits."""

import bz2
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from crisisbrief.errors import UnreadableError
from crisisbrief.read import limits
from crisisbrief.records.posts import Upload

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BLOCK = 1 << 22
LONG_WINDOW = {int(zstd.DecompressionParameter.window_log_max): 31}  # Reddit's dumps are packed with --long=31
STREAMS: dict[bytes | tuple[bytes, ...], Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    tuple(b"BZh%d1AY" % level for level in range(1, 10)): bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda file: zstd.open(file, options=LONG_WINDOW),
}
DAMAGE = (OSError, EOFError, RuntimeError, ValueError, BadZipFile, zlib.error, lzma.LZMAError, zstd.ZstdError)
PACKED = {".gz", ".bz2", ".xz", ".zst", ".zip"}
ZIP = b"PK\x03\x04"


def extension(name: str) -> str:
    """The extension under any that only say how the file is packed."""
    return next((suffix for suffix in reversed(PurePath(name.lower()).suffixes) if suffix not in PACKED), "")


def files_in(folder: Path) -> list[Path]:
    """All but clutter, and the pictures, scripts and adverts that a browser saves beside a page."""
    paths = [path for path in folder.rglob("*") if not _is_clutter(path.relative_to(folder)) and path.is_file()]
    beside = {path.with_name(f"{path.stem}_files") for path in paths if path.suffix in (".html", ".htm")}
    return sorted(path for path in paths if not beside or beside.isdisjoint(path.parents))


def _is_clutter(path: PurePath) -> bool:
    """Hidden files, Office's lock files, and the notes that travel with a data set."""
    hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    return hidden or path.stem.lower() in {"readme", "license", "licence"}


def load(path: str | os.PathLike[str]) -> Upload:
    """A file, or standard input for `-`."""
    name = os.fspath(path)
    if name == "-":
        return Upload("standard input", _drain("standard input", sys.stdin.buffer))
    try:
        with Path(name).expanduser().open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            limits.check(name, size, limits.LARGEST_FILE, "bytes")
            return Upload(name, file.read() if size else _drain(name, file))  # a pipe has no size
    except OSError as error:
        raise UnreadableError(f"Cannot read {name}: {error.strerror}. Check the name and the folder.") from error


def _drain(name: str, file: IO[bytes], allowed: Callable[[], int] = lambda: limits.LARGEST_FILE) -> bytes:
    content = io.BytesIO()
    while block := file.read(BLOCK):
        content.write(block)
        limits.check(name, content.tell(), allowed(), "bytes")
    return content.getvalue()


def _allowance(packed: int) -> int:
    """The most that this many packed bytes may grow to."""
    return min(limits.LARGEST_FILE, max(limits.FREE_EXPANSION, packed * limits.GREATEST_EXPANSION))


def unpack(upload: Upload, depth: int = 0) -> Iterator[Upload]:
    """The file itself, or what it holds if it is compressed. A workbook stays whole."""
    name, data = upload
    limits.check(name, len(data), limits.LARGEST_FILE, "bytes")
    limits.check(name, depth, limits.DEEPEST_PACKING, "archives within archives", "Unpack it first")
    opener = next((opener for magic, opener in STREAMS.items() if data.startswith(magic)), None)
    packed = io.BytesIO(data)
    try:
        if opener:
            content = _drain(f"{name}, once unpacked,", opener(packed), lambda: _allowance(packed.tell()))
            yield from unpack(Upload(name, content), depth + 1)
        elif data.startswith(ZIP):
            yield from _members(upload, ZipFile(packed), depth)
        else:
            yield upload
    except DAMAGE as error:
        raise UnreadableError(f"{name} cannot be unpacked: {error}. Download or export it again.") from error


def _members(upload: Upload, archive: ZipFile, depth: int) -> Iterator[Upload]:
    name, allowed = upload.name, _allowance(len(upload.data))
    members = sorted(archive.infolist(), key=lambda member: member.filename)
    limits.check(name, len(members), limits.MOST_MEMBERS, "files")
    limits.check(f"{name}, once unpacked,", sum(member.file_size for member in members), allowed, "bytes")
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # an office document
        yield upload
        return
    total = 0
    for member in members:
        if not member.is_dir() and not _is_clutter(PurePath(member.filename)):
            for inner in unpack(Upload(f"{name}/{member.filename}", _drain(name, archive.open(member))), depth + 1):
                total += len(inner.data)
                limits.check(f"{name}, once unpacked,", total, allowed, "bytes")
                yield inner
