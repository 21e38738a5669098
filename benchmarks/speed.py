"""Time whole processes beside the recipe: python benchmarks/speed.py SHARED --recipe-python PYTHON

SHARED holds `data/` and `yardstick/`. PYTHON is the interpreter of the recipe's own environment; without it only
crisisbrief is timed. Models must be on disk. Prints a Markdown table; needs Linux or macOS.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = {"lilac": None, "day": (30_000, 1), "event": (550_000, 7), "tenfold": (5_500_000, 7)}


def measure(command: list[str | Path], runs: int = 1) -> tuple[float, float]:
    """The median seconds and the peak megabytes of a command."""
    seconds, peak = [], 0
    for _ in range(runs):
        start = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=os.environ | {"TZ": "UTC"}
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds.append(time.perf_counter() - start)
        if status:
            sys.exit(f"Failed: {' '.join(map(str, command))}")
        peak = max(peak, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
    return statistics.median(seconds), peak / 1e6


def stream(shared: Path, size: str, folder: Path) -> Path:
    if SIZES[size] is None:
        return shared / "data/streams/lilac.jsonl"
    if not (path := folder / f"{size}.jsonl").exists():
        subprocess.run([sys.executable, shared / "yardstick/make_large.py", *map(str, SIZES[size]), path], check=True)
    return path


def job(name: str, posts: Path, out: Path) -> list[str | Path]:
    """A job is `tag`, `library`, a file extension such as `.html`, or a method."""
    crisisbrief: list[str | Path] = [sys.executable, "-m", "crisisbrief"]
    if name == "tag":
        return [*crisisbrief, "tag", posts, "--out", out / "tags.jsonl"]
    if name == "library":
        return [
            sys.executable,
            "-c",
            "import sys, crisisbrief; crisisbrief.report(sys.argv[1], hazard='wildfire')",
            posts,
        ]
    method, extension = ("brief", name) if name.startswith(".") else (name, ".json")
    return [
        *crisisbrief,
        "report",
        posts,
        "--hazard",
        "wildfire",
        "--method",
        method,
        "--out",
        out / f"report{extension}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--recipe-python", type=Path)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=["lilac", "day", "event"])
    parser.add_argument("--jobs", nargs="+", default=["brief"], help=job.__doc__)
    parser.add_argument("--runs", type=int, default=3, help="of each job; the recipe runs once")
    parser.add_argument("--streams", type=Path, help="a folder in which generated streams are kept")
    options = parser.parse_args()
    print(f"`--help`: {measure([sys.executable, '-m', 'crisisbrief', '--help'], 5)[0]:.2f} s\n")
    print("| Stream | Job | Seconds | Peak MB | Times the recipe |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        for size in options.sizes:
            posts, baseline = stream(options.shared, size, options.streams or out), None
            if options.recipe_python:
                recipe = [options.recipe_python, options.shared / "yardstick/recipe.py", "report", posts]
                baseline, peak = measure([*recipe, "--hazard", "wildfire", "--out", out / "recipe.json"])
                print(f"| {size} | recipe | {baseline:.1f} | {peak:,.0f} | 1 |", flush=True)
            for name in options.jobs:
                seconds, peak = measure(job(name, posts, out), options.runs)
                ratio = f"{baseline / seconds:.1f}" if baseline else ""
                print(f"| {size} | {name} | {seconds:.2f} | {peak:,.0f} | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
