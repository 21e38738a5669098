"""Draw a report's lines at random, and count the judgments that a file beside the calling script holds."""

import argparse
import json
import random
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import crisisbrief
from crisisbrief.records import Period

DRAWN = 100

Lines = Callable[[Period], Iterable[tuple[str, str]]]  # each line's key, and what a judge needs to see
Prepare = Callable[[Path, dict], None]  # is given the data and a case before its report is made


def _found(data: Path, case: dict, lines: Lines) -> dict[str, str]:
    """Each line once, from the first day that shows it."""
    report = crisisbrief.report(data / case["file"], title=case["title"], hazard=case["hazard"], timezone="UTC")
    found: dict[str, str] = {}
    for period in report.periods:
        for key, context in lines(period):
            found.setdefault(f"{Path(case['file']).stem} | {key}", context)
    return found


def main(
    script: str, description: str, streams: Mapping[str, str], lines: Lines, prepare: Prepare | None = None
) -> None:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--streams", choices=streams, help="one set, not all")
    parser.add_argument("--show", action="store_true", help="print the lines judged wrong too")
    parser.add_argument("--draw", type=int, default=DRAWN, help="how many lines to draw")
    options = parser.parse_args()
    cases = json.loads((options.data / "cases.json").read_text(encoding="utf-8"))
    names = streams.get(options.streams, " ".join(streams.values())).split()
    chosen = [case for case in cases if any(name in case["file"] for name in names)]
    found: dict[str, str] = {}
    for case in chosen:
        if prepare:
            prepare(options.data, case)
        found |= _found(options.data, case, lines)
    sample = sorted(random.Random(0).sample(sorted(found), min(options.draw, len(found))))
    judged = json.loads(Path(script).with_suffix(".json").read_text(encoding="utf-8"))
    for key in sample:
        if key not in judged or (options.show and not judged[key]):
            print(f"{key}\n    {found[key]}")
    verdicts = [judged.get(key) for key in sample]
    drawn_from = len({key.split(" | ")[0] for key in sample})
    print(
        f"{len(sample)} of {len(found)} {Path(script).stem}, from {drawn_from} streams: "
        f"{verdicts.count(True)} right, {verdicts.count(False)} wrong, {verdicts.count(None)} not judged"
    )
