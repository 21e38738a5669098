"""Kill the desk at random moments, and count what it lost: python benchmarks/kills.py [--times 50]"""

import argparse
import json
import random
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable
from itertools import count, product
from pathlib import Path
from typing import Any

import httpx2 as httpx
from timing.desk import as_file
from timing.server import Server

from crisisbrief.desk.service import EXPORTS
from crisisbrief.read import EXAMPLE


def work(server: Server, round: int, acknowledged: dict[str, Any], publishing: Callable[[], None]) -> None:
    """Import, review and publish until the desk dies. `publishing` is called as each publication starts."""
    texts = [json.loads(line)["text"] for line in EXAMPLE.read_bytes().splitlines()]
    for step in count():
        posts = [{"id": f"{round}-{step}-{n}", "text": text} for n, text in enumerate(texts[:40])]
        server.add(as_file(posts))
        acknowledged["posts"] += posts
        server.wait(lambda standing: standing["report_version"] == standing["version"])
        review = server.call("GET", "/review")
        lines = [line for line in review["lines"] if line["kind"] == ("section", "fact")[step % 2] and line["actions"]]
        wish = {"action": lines[-1]["actions"][0], "text": f"Round {round}", "revision": review["revision"]}
        acknowledged["decisions"].append(server.call("POST", f"/lines/{lines[-1]['key']}/decisions", json=wish))
        read = {"number": review["number"], "version": review["version"], "revision": review["revision"] + 1}
        publishing()
        acknowledged["reports"].append(server.call("POST", "/reports", json=read))


def kill(data: Path, round: int, acknowledged: dict[str, Any], chance: random.Random) -> bool:
    """Whether it came during a publication. Every other kill is timed from the start of one."""
    with Server(data) as server:
        timer = threading.Timer(chance.expovariate(2 if round % 2 else 0.5), server.process.kill)

        def publishing() -> None:
            if timer.ident is None:
                timer.start()

        if not round % 2:
            timer.start()
        try:
            work(server, round, acknowledged, publishing)
        except httpx.TransportError as error:
            return error.request.url.path.endswith("/reports")
    return False


def kills(folder: Path, times: int) -> None:
    chance, acknowledged, data = random.Random(0), defaultdict(list), folder / "kills.sqlite"
    with Server(data) as server:
        server.create()
    during = sum(kill(data, round, acknowledged, chance) for round in range(times))
    with Server(data) as server:
        lost = server.call("POST", "/posts", json=acknowledged["posts"])["added"]  # a stored post is not added again
        for kind in ("decisions", "reports"):
            kept = server.call("GET", f"/{kind}")
            lost += sum(each not in kept for each in acknowledged[kind])
        for number, format in product(range(1, server.call("GET", "")["published"] + 1), EXPORTS):
            server.request("GET", f"/reports/{number}", params={"format": format})  # none is there in part
    counted = ", ".join(f"{len(items):,} {kind}" for kind, items in acknowledged.items())
    print(f"Lost in {times} kills at random moments, {during} of them during a publication: {lost} of {counted}")
    sys.exit(lost > 0 or not during)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=50)
    with tempfile.TemporaryDirectory() as scratch:
        kills(Path(scratch), parser.parse_args().times)
