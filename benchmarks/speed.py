"""Time every job through the command, the library and the desk: python -m benchmarks speed DATA [FOLDER]

DATA is named `data`, and has `yardstick/` beside it. FOLDER keeps the generated inputs, and each timing as soon as it
is made. A run makes only the timings that FOLDER lacks, and then prints them all as a Markdown table. Models must be on
disk. Needs Linux or macOS.
"""

import argparse
import os
import sys
import traceback
from fnmatch import fnmatch
from pathlib import Path
from tempfile import mkdtemp

from timing.inputs import Inputs
from timing.interfaces import INTERFACES
from timing.processes import HAZARD, measure
from timing.results import JOBS, METHODS, SIZES, Results, Timing
from timing.table import shown, table


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path, nargs="?", help="default: a new temporary one")
    parser.add_argument("--sizes", nargs="*", type=int, default=SIZES, help="posts; with none, only print the table")
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument(
        "--jobs",
        nargs="+",
        metavar="PATTERN",
        help="rows, such as tag, 'read *' or '*'. A method that is named here gets a process of its own. By default "
        "every row is timed, but only brief, and qilp by the command, get one: `compare` times the others",
    )
    parser.add_argument("--one-period", action="store_true", help="have `compare` take a stream whole, not by day")
    parser.add_argument(
        "--recipe-python", type=Path, help="the interpreter of the recipe's environment, to time it too"
    )
    parser.add_argument("--again", action="store_true", help="also repeat the timings that FOLDER has")
    parser.add_argument("--prepare", action="store_true", help="only make the input files")
    return parser.parse_args()


def is_wanted(job: str, interface: str, patterns: list[str] | None) -> bool:
    if patterns:
        return any(fnmatch(job, pattern) for pattern in patterns)
    return job not in METHODS or job == "brief" or (job, interface) == ("qilp", "command")


def time_size(inputs: Inputs, results: Results, options: argparse.Namespace) -> None:
    def is_due(interface: str, job: str) -> bool:
        earlier = results.get(interface, inputs.size, job)
        return is_wanted(job, interface, options.jobs) and (options.again or not (earlier and earlier.seconds))

    def keep(interface: str, timing: Timing) -> None:
        results.add(interface, inputs.size, timing)
        print(f"{inputs.size:,} posts, {interface}, {timing.job}: {shown(timing)}", file=sys.stderr)

    if options.recipe_python and is_due("command", "recipe"):
        recipe = [options.recipe_python, inputs.shared / "yardstick/recipe.py", "report", inputs.stream]
        keep("command", measure("recipe", [*recipe, "--hazard", HAZARD, "--out", os.devnull]))
    for interface in options.interfaces:
        jobs = [job for job in JOBS if job in INTERFACES[interface].offers and is_due(interface, job)]
        try:
            for timing in INTERFACES[interface].time(inputs, jobs):
                keep(interface, timing)
        except Exception:  # the cells that are left stay empty, and the other interfaces still get their turn
            traceback.print_exc()


def main() -> None:
    options = parse()
    os.environ["TZ"] = "UTC"
    options.folder = options.folder or Path(mkdtemp(prefix="crisisbrief-speed-"))
    print(f"Inputs and timings are kept in {options.folder}", file=sys.stderr)
    options.folder.mkdir(parents=True, exist_ok=True)
    results = Results(options.folder / "timings.jsonl")
    for size in options.sizes:
        inputs = Inputs(options.data.resolve().parent, options.folder, size, options.one_period)
        if options.prepare:
            print(*inputs.prepare(), sep="\n", file=sys.stderr)
        else:
            time_size(inputs, results, options)
    print(table(results))


if __name__ == "__main__":
    main()
