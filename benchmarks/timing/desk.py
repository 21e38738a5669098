"""Time the desk: its readers, then one incident from its first upload to ten users at once."""

import json
import random
import statistics
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import psutil

from crisisbrief.desk.service import EXPORTS
from timing.inputs import Inputs
from timing.processes import QUESTION
from timing.results import READERS, REFRESH, USERS, Timing
from timing.server import Server

OFFERS = ("brief", "ask", *READERS, *(f"write {name}" for name in EXPORTS), REFRESH, *USERS)
NEW, ROUNDS = 1_000, 3  # posts in a refresh, and refreshes; the other later posts are imported while users browse
PAGES = ("", "", "", "?period=0", "/sources", "/decisions", "/reports")
VISITORS, PAUSE, REST = 10, 0.5, 10  # users; each one's mean seconds between requests; seconds of browsing at rest


def _seconds(call: Callable[..., object], *arguments: Any, **options: Any) -> float:
    start = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - start


def _take_in(server: Server, content: bytes | IO[bytes]) -> float:
    """Seconds from the start of the upload until the page shows the posts. Returns once the desk is idle."""
    start = time.perf_counter()
    server.add(content)
    server.wait(lambda standing: standing["report_version"] == standing["version"])
    page, seconds = server.page(), time.perf_counter() - start
    assert f"{server.call('GET', '')['posts']:,} posts read" in page
    server.wait(lambda standing: not standing["progress"]["stage"])
    return seconds


def _later_posts(inputs: Inputs) -> list[dict[str, Any]]:
    """Posts that the stream lacks, at its last moment."""
    with inputs.stream.open("rb") as stored, inputs.later.open("rb") as longer:
        last = json.loads(next(islice(stored, inputs.size - 1, None))).get("time")
        return [json.loads(line) | {"time": last} for line in islice(longer, inputs.size, None)]


def as_file(posts: Sequence[dict[str, Any]]) -> bytes:
    return "\n".join(map(json.dumps, posts)).encode()


def _browse(server: Server, posts: Sequence[dict[str, Any]], meanwhile: Callable[[], object]) -> list[float]:
    """The 95th percentile for pages, and for questions. One request in three asks what nobody has asked before."""
    taken, done = defaultdict(list), threading.Event()

    def user() -> None:
        chance = random.Random()
        while not done.wait(chance.uniform(0, 2 * PAUSE)):
            if chance.random() < 1 / 3:
                question = f"What about {' '.join(chance.choice(posts)['text'].split()[1:6])[:200]}?"
                taken["questions"].append(_seconds(server.page, "/ask", question=question))
            else:
                taken["pages"].append(_seconds(server.page, chance.choice(PAGES)))

    with ThreadPoolExecutor(VISITORS) as pool:
        users = [pool.submit(user) for _ in range(VISITORS)]
        try:
            meanwhile()
        finally:
            done.set()
    for each in users:
        each.result()
    return [sorted(taken[kind])[int(0.95 * len(taken[kind]))] for kind in ("pages", "questions")]


def _incident(server: Server, inputs: Inputs) -> Iterator[Timing]:
    later = _later_posts(inputs)
    server.create()
    with inputs.stream.open("rb") as file:
        yield Timing("brief", _take_in(server, file), psutil.Process(server.process.pid).memory_info().rss / 1e6)
    yield Timing("ask", _seconds(server.page, "/ask", question=QUESTION))
    for name in EXPORTS:
        yield Timing(f"write {name}", _seconds(server.request, "GET", "/report", params={"format": name}))
    rounds = [_take_in(server, as_file(later[n * NEW : (n + 1) * NEW])) for n in range(ROUNDS)]
    yield Timing(REFRESH, statistics.median(rounds))
    at_rest = _browse(server, later, lambda: time.sleep(REST))
    importing = _browse(server, later, lambda: _take_in(server, as_file(later[ROUNDS * NEW :])))
    yield from map(Timing, USERS, at_rest + importing)


def time_jobs(inputs: Inputs, jobs: Sequence[str]) -> Iterator[Timing]:
    with TemporaryDirectory() as scratch:
        if set(jobs) - set(READERS):
            with Server(Path(scratch, "incident.sqlite")) as server:
                yield from _incident(server, inputs)
        if readers := [job for job in jobs if job in READERS]:
            with Server(Path(scratch, "readers.sqlite")) as server:
                for job in readers:
                    server.create()
                    with inputs.file(job.removeprefix("read ")).open("rb") as file:
                        yield Timing(job, _seconds(server.add, file))
                    server.request("DELETE", "")
