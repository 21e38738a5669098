"""A watched folder: its new files, and those that have grown."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crisisbrief.desk.sources.paging import Read, Step, left_out
from crisisbrief.errors import CrisisbriefError
from crisisbrief.read import Reading, Upload
from crisisbrief.read.documents import files_in, load
from crisisbrief.read.exports import is_report, is_tags
from crisisbrief.read.limits import NotPostsError

SETTLED = 30  # seconds without a change, after which nobody is taken to be writing a file
BY_LINE = {".jsonl", ".ndjson", ".csv", ".tsv", ".txt"}
UNFINISHED = {".part", ".crdownload", ".tmp"}
SAMPLES = 4  # files in a preview
NOT_POSTS = left_out(reason="pictures, recordings or other files without posts")


def _reading(path: Path, read: Read, settled: bool) -> Reading:
    data = load(path).data
    if not settled and path.suffix.lower() in BY_LINE:  # half a line could say something else than the whole
        data = data[: data.rfind(b"\n") + 1]
    try:
        return left_out() if is_tags(data) or is_report(path.name, data) else read(Upload(path.name, data))
    except NotPostsError:
        return NOT_POSTS


def _paths(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise CrisisbriefError(f"The folder {folder} is not there. Is its drive connected?")
    next(folder.iterdir(), None)  # a folder that may not be listed must not pass for an empty one
    inside = (path for path in files_in(folder) if path.resolve().is_relative_to(folder.resolve()))
    return {ascii(str(path.relative_to(folder))): path for path in inside if path.suffix not in UNFINISHED}


def samples(folder: Path, bookmark: dict[str, Any]) -> list[Upload]:
    """The files that cannot be read, then the newest."""
    ranked = sorted(
        (not noted.get("problem"), -path.stat().st_mtime, path)
        for name, path in _paths(folder).items()
        if not (noted := bookmark.get(name, {})).get("other")
    )
    return [Upload(path.name, load(path).data) for *_, path in ranked[:SAMPLES]]


def steps(folder: Path, read: Read, bookmark: dict[str, Any]) -> Iterator[Step]:
    """The bookmark holds how each file looked when it was read, why that failed, and if it is `other` than posts."""
    paths = _paths(folder)
    seen = {name: noted for name, noted in bookmark.items() if name in paths}
    for name, path in paths.items():
        stat = path.stat()
        settled = abs(time.time() - stat.st_mtime) > SETTLED
        look = [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, settled]
        if name in seen and seen[name]["look"] == look:
            continue
        try:
            reading, problem = _reading(path, read, settled), None
        except CrisisbriefError as error:
            reading, problem = None, str(error) if settled else None
        seen[name] = {"look": look, "problem": problem, "other": reading is NOT_POSTS}
        yield Step(ascii(str(path)), reading, None)
    if seen != bookmark:  # after a kill, files are read again, which changes nothing
        yield Step("", None, seen)
    if problems := [noted["problem"] for noted in seen.values() if noted["problem"]]:
        raise CrisisbriefError(f"{len(problems):,} of its files cannot be read; the others are. {problems[0]}")
