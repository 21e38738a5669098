"""Draw headline figures at random, to be judged, and count the judgments.

    python benchmarks/figures.py DATA [--streams first|second] [--show]

A headline figure is one that a day's report shows for the first time; the days that carry it are not drawn again.
It is right if its value, its measure and any place given with it were true of that incident by the posts of that day.
`figures.json` holds the judgments, which are model-labelled. A figure with none is printed with its context.
"""

import argparse
import json
import random
from pathlib import Path

import crisisbrief

# Each set was unseen when first drawn. The rules have since been mended on both, so a draw now flatters them.
STREAMS = {
    "first": "canada_wildfires hurricane_matthew pakistan_earthquake puebla guatemala 2013_boston manila_floods "
    "ny_train sardinia la_airport CrisisFACTS-006 CrisisFACTS-016",
    "second": "hurricane_maria italy_earthquake_aug midwestern srilanka costa_rica 2012_italy brazil_nightclub "
    "russia_meteor spain_train singapore CrisisFACTS-007 CrisisFACTS-012",
}
DRAWN = 100


def headlines(data: Path, case: dict) -> dict[str, str]:
    """Each headline's key, and what a judge needs to see."""
    report = crisisbrief.report(data / case["file"], title=case["title"], hazard=case["hazard"], timezone="UTC")
    found = {}
    for period in report.periods:
        for figure in period.figures:
            key = f"{Path(case['file']).stem} | {figure.label} | {figure.display} | {figure.time:%Y-%m-%d}"
            history, rivals = ([claim.value for claim in claims] for claims in (figure.history[-5:], figure.rivals))
            found.setdefault(key, f"day {period.start:%d}, history {history}, rivals {rivals}: {figure.text}")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--streams", choices=STREAMS, help="one set, not both")
    parser.add_argument("--show", action="store_true", help="print the figures judged wrong too")
    options = parser.parse_args()
    cases = json.loads((options.data / "cases.json").read_text(encoding="utf-8"))
    names = STREAMS.get(options.streams, " ".join(STREAMS.values())).split()
    chosen = [case for case in cases if any(name in case["file"] for name in names)]
    found = {key: context for case in chosen for key, context in headlines(options.data, case).items()}
    sample = sorted(random.Random(0).sample(sorted(found), min(DRAWN, len(found))))
    judged = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
    for key in sample:
        if key not in judged or (options.show and not judged[key]):
            print(f"{key}\n    {found[key]}")
    verdicts = [judged.get(key) for key in sample]
    streams = len({key.split(" | ")[0] for key in sample})
    print(
        f"{len(sample)} of {len(found)} headline figures, from {streams} streams: "
        f"{verdicts.count(True)} right, {verdicts.count(False)} wrong, {verdicts.count(None)} not judged"
    )


if __name__ == "__main__":
    main()
