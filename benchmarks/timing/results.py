"""The jobs, and the file that keeps each timing as soon as it is made."""

from pathlib import Path

import msgspec

from crisisbrief.pipelines.table import TABLE
from crisisbrief.render import FORMATS
from timing.inputs import FILES, OBJECTS

SIZES = (2_000, 30_000, 550_000)
METHODS = tuple(TABLE)
READERS, FRAMES = (tuple(f"read {name}" for name in names) for names in (FILES, OBJECTS))
EXPORTS = tuple(f"write {name}" for name in FORMATS)
REFRESH = "1,000 more posts"
USERS = tuple(f"ten users' {kind}{when}" for when in ("", " during an import") for kind in ("pages", "questions"))
JOBS = ("recipe", *METHODS, "tag", "evaluate", "compare", "ask", *READERS, *FRAMES, *EXPORTS, REFRESH, *USERS)


class Timing(msgspec.Struct, frozen=True):
    job: str
    seconds: float | None  # None if it failed
    megabytes: float | None = None  # the peak of its process
    charged: bool = False  # it is what `compare` charged the method, and no process of its own
    one_period: bool = False  # see `Inputs`


class _Line(msgspec.Struct):
    interface: str
    size: int
    timing: Timing


class Results:
    """JSON Lines, so that a run which is cut short loses nothing. A cell's latest line counts."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines = msgspec.json.Decoder(_Line).decode_lines(path.read_bytes()) if path.exists() else []

    def add(self, interface: str, size: int, timing: Timing) -> None:
        self.lines.append(_Line(interface, size, timing))
        with self.path.open("ab") as file:
            file.write(msgspec.json.encode(self.lines[-1]) + b"\n")

    def get(self, interface: str, size: int, job: str, *, charged: bool = False) -> Timing | None:
        cell = (line.timing for line in reversed(self.lines) if (line.interface, line.size) == (interface, size))
        return next((timing for timing in cell if (timing.job, timing.charged) == (job, charged)), None)
