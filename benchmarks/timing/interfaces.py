"""What each interface offers, and how its jobs are timed."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from time import perf_counter
from typing import NamedTuple
from zoneinfo import ZoneInfo

import crisisbrief
from crisisbrief.read import read
from timing import desk
from timing.inputs import HAZARD, OBJECTS, Inputs, apart
from timing.processes import as_command, as_program, time_process
from timing.results import EXPORTS, FRAMES, METHODS, READERS, Timing

VERBS = (*METHODS, "tag", "evaluate", "compare")


def _read(inputs: Inputs, job: str) -> Timing:
    name = job.removeprefix("read ")
    source = OBJECTS[name](inputs.posts()) if name in OBJECTS else inputs.file(name)
    start = perf_counter()
    found = read(source, zone=ZoneInfo("UTC"), day_first=True).tally.read
    seconds = perf_counter() - start
    if found != inputs.size:
        print(f"{job}: {found:,} of {inputs.size:,} posts", file=sys.stderr)
    return Timing(job, seconds if found == inputs.size else None)


@cache
def _report(inputs: Inputs) -> "crisisbrief.SituationReport":
    return crisisbrief.report(inputs.file("crisisfacts"), hazard=HAZARD, days=inputs.days)


def _write(inputs: Inputs, job: str) -> Timing:
    report, start = _report(inputs), perf_counter()
    report.render(job.removeprefix("write "))
    return Timing(job, perf_counter() - start)


def command(inputs: Inputs, jobs: Sequence[str]) -> Iterator[Timing]:
    for job in jobs:
        yield from time_process(as_command, inputs, job)


def library(inputs: Inputs, jobs: Sequence[str]) -> Iterator[Timing]:
    with apart() as other:
        for job in jobs:
            if step := {"read": _read, "write": _write}.get(job.split()[0]):
                yield other.submit(step, inputs, job).result()
            else:
                yield from time_process(as_program, inputs, job)


class Interface(NamedTuple):
    offers: Sequence[str]
    time: Callable[[Inputs, Sequence[str]], Iterator[Timing]]


INTERFACES = {
    "command": Interface((*VERBS, *READERS, *(job for job in EXPORTS if job != "write notebook")), command),
    "library": Interface((*VERBS, "ask", *READERS, *FRAMES, *EXPORTS), library),
    "desk": Interface(desk.OFFERS, desk.time_jobs),
}
