"""From each unit's scores to one table: means, paired tests, correlation with length, and what is undefined."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from crisisbrief.metrics import fairness
from crisisbrief.metrics.measures import HEADINGS, MEASURES, split
from crisisbrief.metrics.outputs import Output
from crisisbrief.metrics.statistics import RESAMPLES, holm, mean, paired_interval, randomisation_test, spearman
from crisisbrief.records.scores import SIGNIFICANT, Column, Estimate, Scores, Unit

Cells = Mapping[tuple[str, str | None], float]  # one method's defined values in one column, by event and day
UNRANKED = ("size", "cost", "counts", "cross-check")  # families that say nothing of quality, or are totals
NOTICES_SHOWN = 3
FEW_UNITS = 10


def _columns(units: Sequence[Unit]) -> list[Column]:
    """Length and cost, then each reference's measures, then those that need none."""
    names = {name for unit in units for name in unit.scores}
    names -= {name for name in ("calls", "notices") if not any(unit.scores.get(name) for unit in units)}
    order = list(MEASURES)

    def place(name: str) -> tuple[int, str, int]:
        measure, reference = split(name)
        return (
            0 if MEASURES[measure].family in ("size", "cost") else 1 if reference else 2,
            reference,
            order.index(measure),
        )

    def column(name: str) -> Column:
        measure, reference = MEASURES[split(name)[0]], split(name)[1]
        return Column(
            name=name, label=measure.label, heading=reference or HEADINGS[measure.family], digits=measure.digits
        )

    return [column(name) for name in sorted(names, key=place)]


def _is_quality(name: str) -> bool:
    measure = split(name)[0]
    return MEASURES[measure].family not in UNRANKED and measure not in ("evidenced", "judged")


def _cells(units: Sequence[Unit], name: str) -> Cells:
    return {(unit.event, unit.day): value for unit in units if (value := unit.scores.get(name)) is not None}


def _estimates(grouped: Mapping[str, Sequence[Unit]], name: str) -> dict[str, Estimate]:
    """One column. Each method is compared with the first, on the units where both have a score."""
    cells = {method: _cells(units, name) for method, units in grouped.items()}
    first, *others = cells
    differences = {
        method: [value - cells[first][key] for key, value in cells[method].items() if key in cells[first]]
        for method in (others if _is_quality(name) else ())
    }
    tests = {method: p for method, own in differences.items() if (p := randomisation_test(own)) is not None}
    corrected = holm(tests)
    return {
        method: Estimate(
            value=sum(own.values()) if own and MEASURES[split(name)[0]].total else mean(own.values()),
            units=len(own),
            interval=paired_interval(differences.get(method, ())),
            p=tests.get(method),
            p_holm=corrected.get(method),
        )
        for method, own in cells.items()
    }


def _correlation(units: Sequence[Unit], name: str) -> float | None:
    pairs = [(unit.scores["words"] or 0, value) for unit in units if (value := unit.scores.get(name)) is not None]
    return spearman(pairs)


def _undefined(columns: Sequence[Column], units: Sequence[Unit]) -> Iterator[str]:
    """One note for each set of columns that is undefined for the same reason, equally often."""
    labels = defaultdict(list)
    for column in columns:
        measure, reference = split(column.name)
        absent = "there is no such reference" if reference else "the facts come without it"
        reasons = Counter(
            MEASURES[measure].undefined if column.name in unit.scores else absent
            for unit in units
            if unit.scores.get(column.name) is None
        )
        for reason, count in reasons.items():
            labels[column.heading, reason, count].append(column.label)
    for (heading, reason, count), names in labels.items():
        yield (
            f"{', '.join(names)} ({heading}): undefined for {count} of {len(units)} summaries, "
            f"as {reason}, and left out of the means."
        )


def _notices(outputs: Sequence[Output]) -> Iterator[str]:
    said: dict[str, dict[str, None]] = defaultdict(dict)
    for output in outputs:
        said[output.method] |= dict.fromkeys(notice for ranking in output.rankings for notice in ranking.notices)
    for method, notices in said.items():
        if notices:
            more = f" ({len(notices) - NOTICES_SHOWN} more notices)" if len(notices) > NOTICES_SHOWN else ""
            yield f"{method}: {' '.join(list(notices)[:NOTICES_SHOWN])}{more}"


def _failures(outputs: Sequence[Output]) -> dict[str, str]:
    failed = defaultdict(list)
    for output in outputs:
        if output.failure:
            failed[output.method].append(output)
    return {
        method: f"failed on {first.event}{f' and {len(others)} more' if others else ''}: {first.failure}"
        for method, (first, *others) in failed.items()
    }


def _reading_notes(grouped: Mapping[str, Sequence[Unit]], columns: Sequence[Column], by: str) -> Iterator[str]:
    first, most = next(iter(grouped)), max(map(len, grouped.values()))
    if len(grouped) > 1 and not grouped[first]:
        yield f"Intervals are undefined: they compare with the first method, {first}, which has no scores."
    elif len(grouped) > 1 and most < 2:
        yield f"Intervals are undefined for a single {by}."
    elif len(grouped) > 1:
        yield (
            f"Brackets hold the 95% interval of the difference from {first}, by a paired bootstrap over {by}s "
            f"({RESAMPLES:,} resamples), uncorrected."
            + (f" With only {most} {by}s they are too narrow." if most < FEW_UNITS else "")
        )
        powerless = 2 ** (1 - most) * (len(grouped) - 1) >= SIGNIFICANT
        yield (
            f"A star marks a difference from {first} at p < {SIGNIFICANT}, by a two-sided paired randomisation test "
            f"with Holm's correction for the comparisons in its column."
            + (f" With only {most} {by}s, no difference can earn one." if powerless else "")
            + (" The days of one event are not independent, which flatters both." if by == "day" else "")
        )
    if len({frozenset((unit.event, unit.day) for unit in units) for units in grouped.values() if units}) > 1:
        yield f"The methods were scored on different {by}s, so compare them by intervals, not by means."
    families = {MEASURES[split(column.name)[0]].family for column in columns}
    if any(column.name in ("gei", "ics9") for column in columns) or "counts" in families:
        yield "The word lists for rural, urban, neighbourhood and mental health are ours: EQUAL prints none."
    if most > 1 and families & {"counts", "cross-check"}:
        yield f"Mentions and notices are totals; all else is a mean over {by}s."


def tabulate(
    outputs: Sequence[Output], units: Sequence[Unit], *, by: str, notes: Sequence[str], listed: bool
) -> Scores:
    grouped = {output.method: [unit for unit in units if unit.method == output.method] for output in outputs}
    columns = _columns(units)
    estimates = {column.name: _estimates(grouped, column.name) for column in columns}
    remarks = [
        *fairness.notes(outputs),
        *notes,
        *_reading_notes(grouped, columns, by),
        *_undefined(columns, units),
        *_notices(outputs),
    ]
    return Scores(
        by=by,
        columns=tuple(columns),
        methods={method: {name: column[method] for name, column in estimates.items()} for method in grouped},
        units=tuple(unit for own in grouped.values() for unit in own),
        length_correlation={name: _correlation(units, name) for name in estimates if _is_quality(name)},
        failures=_failures(outputs),
        seen=fairness.seen(outputs),
        notes=tuple(dict.fromkeys(remarks)),
        listed=listed,
    )
