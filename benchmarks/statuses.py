"""Draw evacuation, shelter and road statuses at random, to be judged, and count the judgments.

    python benchmarks/statuses.py DATA [--streams aside] [--show]

A status is drawn once, from the first day that shows it. It is right if its subject names a real area, shelter or road,
the quoted post gives it that status, and the cause is this incident.
`statuses.json` holds the judgments, which are model-labelled. A status with none is printed with its post.
"""

from collections.abc import Iterator

from judged import main

from crisisbrief.records import Period

# The "aside" events were not read while the rules were written. A few rules have since been mended on them.
STREAMS = {
    "aside": "CrisisFACTS-003 CrisisFACTS-005 CrisisFACTS-007 CrisisFACTS-008 CrisisFACTS-012 streams/maryland "
    "canada_wildfires hurricane_irma hurricane_maria midwestern kaikoura",
    "tuning": "CrisisFACTS-001 CrisisFACTS-002 CrisisFACTS-004 CrisisFACTS-006 CrisisFACTS-010 CrisisFACTS-016 lilac "
    "streams/florence alberta colorado hagupit manila",
}


def statuses(period: Period) -> Iterator[tuple[str, str]]:
    return ((f"{status.kind} | {status.subject} | {status.status}", status.text) for status in period.statuses)


if __name__ == "__main__":
    main(__file__, __doc__, STREAMS, statuses)
