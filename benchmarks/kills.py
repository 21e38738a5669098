"""Kill the desk at random moments, and count what it lost: python benchmarks/kills.py [--times 50]"""

import argparse
import json
import random
import sys
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import httpx2 as httpx
from timing.desk import as_file
from timing.server import Server

from crisisbrief.read import EXAMPLE


def work(server: Server, round: int, acknowledged: dict[str, Any]) -> None:
    """Import, review and publish until the desk dies."""
    texts = [json.loads(line)["text"] for line in EXAMPLE.read_bytes().splitlines()]
    for step in count():
        posts = [{"id": f"{round}-{step}-{n}", "text": text} for n, text in enumerate(texts[:40])]
        server.add(as_file(posts))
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
        server.create()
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
    print(f"Lost in {times} kills at random moments: {lost} of {counted}")
    sys.exit(lost > 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=50)
    with tempfile.TemporaryDirectory() as scratch:
        kills(Path(scratch), parser.parse_args().times)
