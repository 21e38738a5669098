"""Read anyone's run file, and check it against the rules of the track's checker."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from crisisbrief.errors import CrisisbriefError
from crisisbrief.metrics.loading import File, lines_of, parse
from crisisbrief.metrics.outputs import Output, Ranking, blank
from crisisbrief.records import Fact
from crisisbrief.records.track import QUERY_IDS, SOURCE_ID, Day, event_of

REQUEST_ID = re.compile(r"CrisisFACTS-\d+-r\d+")


def _strings(value: Any, valid: Callable[[str], object]) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) and valid(item) for item in value)


RULES: dict[str, tuple[Callable[[Any], object], str]] = {
    "requestID": (lambda v: isinstance(v, str) and REQUEST_ID.fullmatch(v), "a request id, like CrisisFACTS-001-r3"),
    "factText": (lambda v: isinstance(v, str), "a string"),
    "unixTimestamp": (lambda v: type(v) is int, "an integer"),
    "importance": (lambda v: type(v) is float and 0 <= v <= 1, "a float from 0.0 to 1.0"),
    "streamID": (lambda v: v is None or isinstance(v, str), "a string or null"),
    "informationNeeds": (lambda v: _strings(v, QUERY_IDS.__contains__), "a list of the track's query ids"),
    "sources": (lambda v: v and _strings(v, SOURCE_ID.match), "a list of one or more of the track's item ids"),
}


class Fault(NamedTuple):
    line: int
    rule: str


def _broken(line: str, days: Mapping[str, Sequence[Day]]) -> Iterator[str]:
    if not line.strip():
        yield "no line may be blank"
        return
    try:
        record = msgspec.json.decode(line, type=dict)
    except (msgspec.DecodeError, RecursionError):
        yield "each line must be one JSON object"
        return
    for key, (valid, expected) in RULES.items():
        if key not in record:
            yield f"{key} must be present"
        elif not valid(record[key]):
            yield f"{key} must be {expected}"
    request = str(record.get("requestID"))
    if (listed := days.get(event_of(request) or "")) and all(day.request != request for day in listed):
        yield "requestID must be in the event's day list"


def check(path: File, days: Mapping[str, Sequence[Day]]) -> list[Fault]:
    """Every rule that a line breaks. `days` holds the day lists that are known, by event."""
    return [Fault(number, rule) for number, line in enumerate(lines_of(path), 1) for rule in _broken(line, days)]


def describe(faults: Sequence[Fault]) -> list[str]:
    """One phrase for each broken rule, with its first lines."""
    lines = defaultdict(list)
    for fault in faults:
        lines[fault.rule].append(str(fault.line))
    return [
        f"{rule} (line {', '.join(numbers[:3])}{f' and {len(numbers) - 3:,} more' if len(numbers) > 3 else ''})"
        for rule, numbers in lines.items()
    ]


class _Scored(msgspec.Struct):
    """The part of a line that scoring needs. A run that bends the other rules can still be scored."""

    requestID: str
    factText: str
    importance: float
    sources: list[str] | None = None
    streamID: str | None = None


def _facts_by_request(path: File) -> dict[str, list[Fact]]:
    facts = defaultdict(list)
    for number, line in enumerate(lines_of(path), 1):
        if line.strip():
            item = parse(line, _Scored, f"{path}, line {number},", "a line of a run file or a crisisbrief report")
            if event_of(item.requestID) is None:
                raise CrisisbriefError(f"{path}, line {number}: requestID must be {RULES['requestID'][1]}.")
            sources = tuple(dict.fromkeys(filter(None, [item.streamID, *(item.sources or ())])))
            facts[item.requestID].append(
                Fact(text=item.factText, sources=sources, importance=item.importance, generated=not item.streamID)
            )
    if not facts:
        raise CrisisbriefError(f"{path} is empty. Give a run file or a report in JSON.")
    return facts


def read_run(path: File, name: str, days: Mapping[str, Sequence[Day]]) -> list[Output]:
    """The run's events. Each day is stably sorted by falling importance."""
    listed = {day.request: blank(day) for event in days.values() for day in event}
    facts = _facts_by_request(path)
    events = defaultdict(list)
    for request in sorted(facts, key=lambda request: [int(number) for number in re.findall(r"\d{1,9}", request)]):
        ranked = tuple(sorted(facts[request], key=lambda fact: -fact.importance))
        day = listed.get(request, Ranking(request=request))
        events[str(event_of(request))].append(msgspec.structs.replace(day, facts=ranked))
    return [Output(method=name, event=event, rankings=tuple(rankings)) for event, rankings in events.items()]
