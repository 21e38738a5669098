"""Open the files that scoring reads, plain or gzipped."""

import gzip
import zlib
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from crisisbrief.errors import CrisisbriefError

T = TypeVar("T")
File = str | PathLike[str]
LARGEST = 500_000_000  # bytes, once decompressed


def text_of(path: File) -> str:
    try:
        with gzip.open(path) if Path(path).suffix == ".gz" else Path(path).open("rb") as file:
            content = file.read(LARGEST + 1)
        if len(content) > LARGEST:
            raise CrisisbriefError(f"{path} holds over {LARGEST // 10**6} MB. Keep only the facts that are scored.")
        return content.decode("utf-8-sig")
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise CrisisbriefError(f"Cannot read {path}: {cause}. Check its name, and that it is whole.") from error
    except UnicodeDecodeError as error:
        raise CrisisbriefError(f"{path} is not UTF-8 text. Save it as UTF-8, or name it .gz if gzipped.") from error


def lines_of(path: File) -> list[str]:
    """Lines as JSON Lines counts them: a fact may hold Unicode's other line breaks."""
    return text_of(path).removesuffix("\n").split("\n")


def parse(content: str | Any, kind: type[T], place: object, expected: str) -> T:
    """JSON text, or what was parsed from it, as `kind`."""
    try:
        return msgspec.json.decode(content, type=kind) if isinstance(content, str) else msgspec.convert(content, kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise CrisisbriefError(f"{place} is not {expected}: {error}.") from error


def stem(path: File) -> str:
    """A file's name without its extensions. Runs are often named like baseline.v1, so other dots stay."""
    name = Path(path).name
    for extension in (".gz", ".jsonl", ".json", ".txt", ".md", ".run"):
        name = name.removesuffix(extension)
    return name
