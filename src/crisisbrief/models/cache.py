"""Model files kept on disk. Each gets a checksum when it is whole, and is made again if it has changed since."""

import hashlib
import logging
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from crisisbrief.errors import CrisisbriefError
from crisisbrief.files import cache_folder, write_whole

log = logging.getLogger(__name__)
T = TypeVar("T")


def _checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            total = zlib.crc32(block, total)
    return total


def _checksum_file(path: Path) -> Path:
    name = path.relative_to(cache_folder()) if path.is_relative_to(cache_folder()) else path
    return cache_folder() / "models" / "seals" / hashlib.sha256(bytes(name)).hexdigest()[:24]


def record_checksum(path: Path) -> None:
    with suppress(OSError, CrisisbriefError):  # a cache that is read-only still serves
        _checksum_file(path).parent.mkdir(parents=True, exist_ok=True)
        write_whole(_checksum_file(path), b"%d %d %d" % (path.stat().st_size, path.stat().st_mtime_ns, _checksum(path)))


def is_intact(path: Path) -> bool:
    """Its bytes are read only if it was touched or copied since, so that a run starts quickly."""
    try:
        size, touched, checksum = map(int, _checksum_file(path).read_bytes().split())
        return size == path.stat().st_size and (touched == path.stat().st_mtime_ns or checksum == _checksum(path))
    except (OSError, ValueError):
        return False


def stored(name: str, make: Callable[[], bytes], load: Callable[[Path], T]) -> T:
    """What `load` makes of a file in the cache, which `make` fills when it is missing or damaged."""
    path = cache_folder() / "models" / name
    if is_intact(path):
        with suppress(Exception):  # each library has its own errors for a file that it cannot open
            return load(path)
    if path.exists() and _checksum_file(path).exists():
        log.info("Building %s again, as it is damaged", path)
    content = make()
    with suppress(OSError):  # `write_whole` says what is wrong with the folder
        path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)
    record_checksum(path)
    return load(path)
