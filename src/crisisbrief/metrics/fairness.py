"""Say which scores come from a method that had seen the event."""

from collections.abc import Iterator, Sequence

from crisisbrief.metrics.outputs import Output
from crisisbrief.records.scores import MARKS, Seen

MEANINGS: dict[Seen, str] = {
    "references": "Saw the event's reference summaries or judgments, so the score is no fair test",
    "posts": "Uses the reader, whose training labels include posts of the event. For the track's events these are "
    "model-labelled facts from the pool that NIST's 2023 summaries were drawn from, so the score may be too high",
}


def seen(outputs: Sequence[Output]) -> dict[str, dict[Seen, list[str]]]:
    found: dict[str, dict[Seen, list[str]]] = {}
    for output in outputs:
        for kind in () if output.failure else output.seen:
            found.setdefault(output.method, {}).setdefault(kind, []).append(output.event)
    return found


def notes(outputs: Sequence[Output]) -> Iterator[str]:
    found = seen(outputs)
    for kind, mark in MARKS.items():
        methods: dict[str, list[str]] = {}
        for method in (method for method in found if kind in found[method]):
            methods.setdefault(", ".join(found[method][kind]), []).append(method)
        if methods:
            listing = "; ".join(f"{' and '.join(names)} on {events}" for events, names in methods.items())
            yield f"{mark} {MEANINGS[kind]}: {listing}."
    if events := dict.fromkeys(output.event for output in outputs if output.held_out and not output.failure):
        yield (
            "Each of these events was ranked by brief with a head and stock phrases that were fitted without it, "
            f"unlike those of an ordinary report: {', '.join(events)}."
        )
