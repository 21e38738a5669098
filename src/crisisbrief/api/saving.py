"""Keep what `compare` made: each method's reports, its run file for the track's events, and an index of them."""

import dataclasses
import gzip
import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec.structs import replace

from crisisbrief.api.analysis import Analysis
from crisisbrief.errors import CrisisbriefError
from crisisbrief.files import write_whole
from crisisbrief.metrics.loading import File, parse, text_of
from crisisbrief.metrics.outputs import Output
from crisisbrief.pipelines.sweep import Outcome
from crisisbrief.pipelines.table import Method

log = logging.getLogger(__name__)
INDEX = "comparison.json"


def _file_name(name: str) -> str:
    """A name that any file system takes. One that had to change gets a digest, so that no two meet."""
    safe = re.sub(r"[^\w=,-]+", "_", name).strip("_")[:80]
    return safe if safe == name else f"{safe}-{sha256(name.encode()).hexdigest()[:6]}"


def _folder(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CrisisbriefError(f"Cannot make the folder {path}: {error.strerror}. Choose another.") from error
    return path


def report_file(folder: Path, output: Output) -> Path:
    return folder / _file_name(output.method) / f"{_file_name(output.event)}.json"


def run_file(folder: Path, output: Output) -> Path:
    return folder / f"{_file_name(output.method)}.run.jsonl.gz"


def index(folder: Path) -> list[Output]:
    """The rows of the comparisons that were saved here, without their rankings."""
    path = folder / INDEX
    return parse(text_of(path), list[Output], path, "the index that compare --save writes") if path.is_file() else []


class Saved:
    def __init__(self, folder: File) -> None:
        self.folder = _folder(Path(folder))
        self._index = {(output.method, output.event): output for output in index(self.folder)}
        self._runs: dict[Path, list[bytes]] = defaultdict(list)
        self._notes: list[str] = []

    def keep(self, output: Output, analysis: Analysis, outcomes: Sequence[Outcome]) -> Output:
        """Write the report with all its sections, as `report` would, and give the output those sections too."""
        if output.failure:
            return output
        summaries = (outcome.summary for outcome in outcomes)
        most = max(len(outcome.summary.candidates) for outcome in outcomes)  # 2022's protocol may pass the usual count
        roomy = dataclasses.replace(analysis, count=max(most, analysis.count))
        report = roomy.report(Method(output.method, lambda _: next(summaries), {}))
        path = report_file(self.folder, output)
        _folder(path.parent)
        report.save(path)
        try:
            self._runs[run_file(self.folder, output)].append(report.render("run"))
        except CrisisbriefError as error:
            self._notes.append(f"Events that lack the track's ids are in no run file. {error}")
        rankings = zip(output.rankings, report.periods, strict=True)
        return replace(output, rankings=tuple(replace(day, sections=period.groups) for day, period in rankings))

    def record(self, outputs: Sequence[Output]) -> None:
        """Add rows to the index. A failure does not take the place of a report that an earlier run saved."""
        for output in outputs:
            if not (output.failure and (output.method, output.event) in self._index):
                self._index[output.method, output.event] = replace(output, rankings=())
        write_whole(self.folder / INDEX, msgspec.json.encode([*self._index.values()]))

    def finish(self) -> list[str]:
        """Write the run files, and say what they lack."""
        for path, parts in self._runs.items():
            if parts:
                write_whole(path, gzip.compress(b"".join(parts), mtime=0))
        log.info("Saved each method's output in %s", self.folder)
        return self._notes[:1]
