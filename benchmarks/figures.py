"""Draw headline figures at random, to be judged, and count the judgments.

    python benchmarks/figures.py DATA --streams raw|pool [--show]

Each stream is reported with weights trained without its event.
A headline figure is one that a day's report shows for the first time; the days that carry it are not drawn again.
It is right if it counts what its label says, in this incident and in any place given with it, and is within a tenth of
the latest credible count that the stream held by the end of that day, or shows that count beside it as unconfirmed.
`figures.json` holds the judgments, which are model-labelled. A figure with none is printed with its context.
"""

import runpy
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from judged import main

from crisisbrief.records import Period
from crisisbrief.situation.figures import trust

TRAINING = runpy.run_path(str(Path(__file__).parents[1] / "training/figures.py"))
STREAMS = {"raw": "streams/", "pool": "pool/"}
TWINS = ("lilac 001", "florence 004", "maryland 005", "alberta", "boston", "west_texas")  # names of one event's streams


def event(stream: str) -> str:
    return next((twins for twins in TWINS if any(name in stream for name in twins.split())), stream)


examples = cache(TRAINING["examples"])


def leave_out(data: Path, case: dict) -> None:
    """Put weights in place that were trained without the case's event."""
    own = event(Path(case["file"]).stem)
    TRAINING["save"](TRAINING["fit"]([row for row in examples(data) if event(row.key[0]) != own]))
    trust.trained.cache_clear()


def headlines(period: Period) -> Iterator[tuple[str, str]]:
    for figure in period.figures:
        unconfirmed = [rival.display for rival in figure.rivals if rival.unconfirmed]
        day = f"{period.start:%Y-%m-%d}" if period.start else "undated"
        context = f"report of {day}, unconfirmed {unconfirmed}, post {figure.sources[0]}: {figure.text}"
        yield f"{figure.label} | {figure.display} | {figure.time.date() if figure.time else day}", context


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        trust.WEIGHTS = Path(folder, "trust.json")
        main(__file__, __doc__, STREAMS, headlines, leave_out)
