"""A report's facts as a run file of the TREC CrisisFACTS track."""

import gzip

import msgspec

from crisisbrief.errors import CrisisbriefError
from crisisbrief.records import Fact, Period, Report
from crisisbrief.records.track import QUERY_IDS, SOURCE_ID, RunLine


def _line(fact: Fact, period: Period) -> RunLine:
    if period.request is None or period.start is None:
        raise CrisisbriefError(
            "A run file names each day by the track's request id. "
            "Give the event's day list, as in --days CrisisFACTS-001.requests.json, and leave --period at day."
        )
    if not (sources := [source for source in fact.sources if SOURCE_ID.match(source)]):
        raise CrisisbriefError(
            f"A run file may cite only the track's own items, and {''.join(fact.sources[:1])!r} is not the id of one. "
            "Give the track's streams as input, or write the report in another format."
        )
    return RunLine(
        request=period.request,
        text=fact.text,
        time=int(max(fact.time or period.start, period.start).timestamp()),
        importance=float(fact.importance),
        sources=sources,
        quoted=None if fact.generated else sources[0],
        queries=[query for query in fact.queries if query in QUERY_IDS],
    )


def write(report: Report) -> bytes:
    return msgspec.json.Encoder().encode_lines(
        [_line(fact, period) for period in report.periods for fact in period.facts]
    )


def write_gzipped(report: Report) -> bytes:
    return gzip.compress(write(report), mtime=0)
