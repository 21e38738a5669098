"""The desk at full size, and under kills: python benchmarks/desk.py SHARED [--posts 100000] [--days 7] [--kills 50]

SHARED holds `yardstick/`. It runs `crisisbrief serve` on loopback and drives it over HTTP. Models must be on disk.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import httpx2 as httpx
import psutil
from speed import measure

from crisisbrief.read import EXAMPLE

COMMAND = [sys.executable, "-m", "crisisbrief"]
NEW, ROUNDS, USERS = 1_000, 3, 10
PAGES = ("", "", "", "?period=0", "/sources", "/decisions", "/reports")
INCIDENT = {"title": "Wildfire", "hazard": "wildfire", "timezone": "UTC"}


class Server:
    def __init__(self, data: Path) -> None:
        self.process = psutil.Popen(
            [*COMMAND, "serve", "--port", "0", "--data", data], stdout=subprocess.PIPE, text=True
        )
        address = re.search(r"http://\S+", self.process.stdout.readline())[0]
        self.web = httpx.Client(base_url=address, timeout=600, trust_env=False)
        self.web.get("/").raise_for_status()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(psutil.NoSuchProcess):
            self.process.kill()
        self.process.wait()

    def call(self, method: str, path: str, **options: Any) -> Any:
        return self.web.request(method, f"/api/incidents/1{path}", **options).raise_for_status().json()

    def add(self, lines: list[bytes]) -> None:
        (file,) = self.call("POST", "/files", files={"files": ("posts.jsonl", b"".join(lines))})
        self.call("POST", f"/files/{file['id']}/add")

    def wait(self, until: Callable[[dict[str, Any]], bool]) -> None:
        while not until(standing := self.call("GET", "")):
            if standing["progress"]["problem"]:
                sys.exit(standing["progress"]["problem"])
            time.sleep(0.05)

    def take_in(self, lines: list[bytes]) -> tuple[float, float]:
        """Seconds, and the desk's CPU seconds, from the start of the upload until the page shows the posts."""
        start, used = time.perf_counter(), sum(self.process.cpu_times()[:2])
        self.add(lines)
        self.wait(lambda standing: standing["report_version"] == standing["version"])
        page = self.web.get("/incidents/1").text
        taken = time.perf_counter() - start, sum(self.process.cpu_times()[:2]) - used
        assert f"{self.call('GET', '')['posts']:,} posts read" in page
        self.wait(lambda standing: not standing["progress"]["stage"])
        return taken


def browse(server: Server, texts: list[str], pause: float, meanwhile: Callable[[], object]) -> dict[str, list[float]]:
    """Seconds for each request. One in three is a question that nobody has asked before."""
    taken, done = defaultdict(list), threading.Event()

    def user() -> None:
        chance = random.Random()
        while not done.wait(chance.uniform(0, 2 * pause)):
            question = f"What about {' '.join(chance.choice(texts).split()[1:6])[:200]}?"
            kind, path = ("questions", "/ask") if chance.random() < 1 / 3 else ("pages", chance.choice(PAGES))
            start = time.perf_counter()
            server.web.get(
                f"/incidents/1{path}", params={"question": question} if path == "/ask" else None
            ).raise_for_status()
            taken[kind].append(time.perf_counter() - start)

    with ThreadPoolExecutor(USERS) as pool:
        users = [pool.submit(user) for _ in range(USERS)]
        try:
            meanwhile()
        finally:
            done.set()
    for each in users:
        each.result()
    return taken


def row(what: str, figure: str) -> None:
    print(f"| {what} | {figure} |", flush=True)


def speed(shared: Path, folder: Path, posts: int, days: int, pause: float) -> None:
    later = max(NEW, posts // 5)
    total, made = posts + ROUNDS * NEW + later, folder / "made.jsonl"
    subprocess.run([sys.executable, shared / "yardstick/make_large.py", str(posts), str(days), made], check=True)
    stored = made.read_bytes().splitlines(keepends=True)
    options = [f"--{name}={value}" for name, value in INCIDENT.items()]
    full, _ = measure([*COMMAND, "report", made, *options, "--out", folder / "report.html"])
    row(f"A full run of `crisisbrief report` on {posts:,} posts", f"{full:.2f} s")

    # The generator is seeded, so a longer stream has the same start. Its further posts come after the stored ones.
    subprocess.run([sys.executable, shared / "yardstick/make_large.py", str(total), str(days), made], check=True)
    last = json.loads(stored[-1])["time"]
    further = [json.loads(line) | {"time": last} for line in made.read_bytes().splitlines()[posts:]]
    new = [json.dumps(post).encode() + b"\n" for post in further]
    with Server(folder / "speed.sqlite") as server:
        server.web.post("/api/incidents", json=INCIDENT).raise_for_status()
        first, first_cpu = server.take_in(stored)
        row("The same through the desk, from upload to page", f"{first:.2f} s ({first_cpu:.2f} CPU s)")
        rounds = [server.take_in(new[n * NEW : (n + 1) * NEW]) for n in range(ROUNDS)]
        seconds, cpu = map(statistics.median, zip(*rounds, strict=True))
        shares = f"{seconds / full:.0%} of the full run; {cpu:.2f} CPU s, {cpu / first_cpu:.0%} of the desk's first"
        row(f"{NEW:,} new posts, from upload to page (median of {ROUNDS})", f"{seconds:.2f} s ({shares})")
        texts = [post["text"] for post in further]
        for when, meanwhile in {
            "at rest": lambda: time.sleep(15),
            f"while {later:,} posts are imported": lambda: server.take_in(new[ROUNDS * NEW :]),
        }.items():
            for kind, taken in sorted(browse(server, texts, pause, meanwhile).items()):
                p95 = sorted(taken)[int(0.95 * len(taken))]
                row(f"{USERS} users' {kind}, {when}", f"95% in {p95:.2f} s, all {len(taken):,} in {max(taken):.2f} s")
        row("The desk's memory at the end", f"{server.process.memory_info().rss / 1e6:,.0f} MB")


def work(server: Server, round: int, acknowledged: dict[str, Any]) -> None:
    """Import, review and publish until the desk dies."""
    texts = [json.loads(line)["text"] for line in EXAMPLE.read_bytes().splitlines()]
    for step in count():
        posts = [{"id": f"{round}-{step}-{n}", "text": text} for n, text in enumerate(texts[:40])]
        server.add([json.dumps(post).encode() + b"\n" for post in posts])
        acknowledged["posts"] += posts
        if server.call("GET", "")["report_version"] is not None:
            review = server.call("GET", "/review")
            wish = {"action": "pin", "revision": review["revision"]}
            acknowledged["decisions"].append(
                server.call("POST", f"/lines/{review['lines'][0]['key']}/decisions", json=wish)
            )
            read = {"number": review["number"], "version": review["version"], "revision": review["revision"] + 1}
            acknowledged["reports"].append(server.call("POST", "/reports", json=read))
        time.sleep(0.05)


def kills(folder: Path, times: int) -> None:
    chance, acknowledged, data = random.Random(0), defaultdict(list), folder / "kills.sqlite"
    with Server(data) as server:
        server.web.post("/api/incidents", json=INCIDENT).raise_for_status()
    for round in range(times):
        with Server(data) as server, suppress(httpx.TransportError):
            threading.Timer(chance.expovariate(0.5), server.process.kill).start()
            work(server, round, acknowledged)
    with Server(data) as server:
        lost = server.call("POST", "/posts", json=acknowledged["posts"])["added"]  # a stored post is not added again
        for kind in ("decisions", "reports"):
            kept = server.call("GET", f"/{kind}")
            lost += sum(each not in kept for each in acknowledged[kind])
    counted = ", ".join(f"{len(items):,} {kind}" for kind, items in acknowledged.items())
    row(f"Lost in {times} kills at random moments", f"{lost} of {counted}")
    sys.exit(lost > 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--posts", type=int, default=100_000, help="stored; 0 leaves out the timings")
    parser.add_argument("--days", type=int, default=7)
    parser.add_argument("--pause", type=float, default=0.5, help="a user's mean seconds between requests")
    parser.add_argument("--kills", type=int, default=0)
    options = parser.parse_args()
    print("| Measure | Result |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        if options.posts:
            speed(options.shared, Path(scratch), options.posts, options.days, options.pause)
        if options.kills:
            kills(Path(scratch), options.kills)


if __name__ == "__main__":
    main()
