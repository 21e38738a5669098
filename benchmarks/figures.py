"""Draw headline figures at random, to be judged, and count the judgments.

    python benchmarks/figures.py DATA --streams raw|pool [--show]

A headline figure is one that a day's report shows for the first time; the days that carry it are not drawn again.
It is right if it counts what its label says, in this incident and in any place given with it, and is within a tenth of
the latest credible count that the stream held by the end of that day, or shows that count beside it as unconfirmed.
`figures.json` holds the judgments, which are model-labelled. A figure with none is printed with its context.
"""

from collections.abc import Iterator

from judged import main

from crisisbrief.records import Period

# Events that `training/figures.py` has no labels for.
STREAMS = {
    "raw": "streams/florence hurricane_florence hurricane_matthew midwestern pakistan colorado guatemala venezuela "
    "la_airport manila_floods ny_train spain_train west_texas streams/lilac hagupit sandyhook",
    "pool": "CrisisFACTS-001 CrisisFACTS-003 CrisisFACTS-004 CrisisFACTS-007",
}


def headlines(period: Period) -> Iterator[tuple[str, str]]:
    for figure in period.figures:
        unconfirmed = [rival.display for rival in figure.rivals if rival.unconfirmed]
        day = f"{period.start:%Y-%m-%d}" if period.start else "undated"
        context = f"report of {day}, unconfirmed {unconfirmed}, post {figure.sources[0]}: {figure.text}"
        yield f"{figure.label} | {figure.display} | {figure.time.date() if figure.time else day}", context


if __name__ == "__main__":
    main(__file__, __doc__, STREAMS, headlines)
