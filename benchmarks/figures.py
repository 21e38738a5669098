"""Draw headline figures at random, to be judged, and count the judgments.

    python benchmarks/figures.py DATA [--streams first|second] [--show]

A headline figure is one that a day's report shows for the first time; the days that carry it are not drawn again.
It is right if its value, its measure and any place given with it were true of that incident by the posts of that day.
`figures.json` holds the judgments, which are model-labelled. A figure with none is printed with its context.
"""

from collections.abc import Iterator

from judged import main

from crisisbrief.records import Period

# Each set was unseen when first drawn. The rules have since been mended on both, so a draw now flatters them.
STREAMS = {
    "first": "canada_wildfires hurricane_matthew pakistan_earthquake puebla guatemala 2013_boston manila_floods "
    "ny_train sardinia la_airport CrisisFACTS-006 CrisisFACTS-016",
    "second": "hurricane_maria italy_earthquake_aug midwestern srilanka costa_rica 2012_italy brazil_nightclub "
    "russia_meteor spain_train singapore CrisisFACTS-007 CrisisFACTS-012",
}


def headlines(period: Period) -> Iterator[tuple[str, str]]:
    for figure in period.figures:
        history, rivals = ([claim.value for claim in claims] for claims in (figure.history[-5:], figure.rivals))
        context = f"day {period.start:%d}, history {history}, rivals {rivals}: {figure.text}"
        yield f"{figure.label} | {figure.display} | {figure.time:%Y-%m-%d}", context


if __name__ == "__main__":
    main(__file__, __doc__, STREAMS, headlines)
