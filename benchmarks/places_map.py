"""Draw the map's points at random, to be judged, and count the judgments.

    python benchmarks/places_map.py DATA [--streams aside] [--show]

A point is drawn once for each stream. It is right if the line means a place by that name, and the point lies in it.
`places_map.json` holds the judgments, which are model-labelled. A point with none is printed with its line.
"""

from collections.abc import Iterator

from judged import main

from crisisbrief.records import Period

STREAMS = {
    "aside": "CrisisFACTS-003 CrisisFACTS-008 CrisisFACTS-016 hurricane_irma hurricane_maria kaikoura midwestern "
    "puebla hagupit bohol guatemala costa_rica sardinia spain_train russia_meteor venezuela brazil t6-2012_sandy"
}


def points(period: Period) -> Iterator[tuple[str, str]]:
    for entry in period.entries():
        for place in entry.places if getattr(entry, "section", True) else ():
            if place.lat is not None:
                yield f"{place.lat},{place.lon}", f"{place.name}: {entry.text}"


if __name__ == "__main__":
    main(__file__, __doc__, STREAMS, points)
