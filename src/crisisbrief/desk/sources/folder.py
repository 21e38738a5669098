"""A watched folder: its new files, and those that have grown."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crisisbrief.api.uploads import files_to_follow, is_own_output, load_file
from crisisbrief.desk.sources.paging import Read, Step, left_out
from crisisbrief.errors import CrisisbriefError, NotPostsError
from crisisbrief.records.posts import Reading, Upload

SETTLED = 30  # seconds without a change, after which nobody is taken to be writing a file
SAMPLES = 4  # files in a preview
NOT_POSTS = left_out(reason="pictures, recordings or other files without posts")


def _reading(path: Path, read: Read, settled: bool) -> Reading:
    upload = load_file(path, growing=not settled)
    try:
        return left_out() if is_own_output(upload) else read(upload)
    except NotPostsError:
        return NOT_POSTS


def _paths(folder: Path) -> dict[str, Path]:
    return {ascii(str(path.relative_to(folder))): path for path in files_to_follow(folder)}


def samples(folder: Path, bookmark: dict[str, Any]) -> list[Upload]:
    """The files that cannot be read, then the newest."""
    ranked = sorted(
        (not noted.get("problem"), -path.stat().st_mtime, path)
        for name, path in _paths(folder).items()
        if not (noted := bookmark.get(name, {})).get("other")
    )
    return [load_file(path) for *_, path in ranked[:SAMPLES]]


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
