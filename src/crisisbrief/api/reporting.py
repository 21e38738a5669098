"""`report`: posts in, a situation report out."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from os import PathLike
from typing import Any

from crisisbrief.api.result import SituationReport
from crisisbrief.api.stream import Stream
from crisisbrief.claims.reader import Reader
from crisisbrief.models.embedder import Embedder
from crisisbrief.models.llm import LanguageModel
from crisisbrief.models.reranker import Reranker
from crisisbrief.pipelines.table import resolve
from crisisbrief.read import check_apart
from crisisbrief.records import Summary, Tally
from crisisbrief.records.track import Day
from crisisbrief.render import check_audience, format_of
from crisisbrief.retrieve.queries import Queries
from crisisbrief.situation.counties import read_counties

log = logging.getLogger(__name__)


def log_tally(tally: Tally) -> None:
    reasons = "; ".join(f"{count:,} {reason}" for reason, count in tally.skipped.items())
    log.info(
        f"Read {tally.read:,} posts, merged {tally.merged:,} as copies, skipped {sum(tally.skipped.values()):,}"
        + (f" ({reasons})." if reasons else ".")
    )


def report(
    inputs: Any,
    *,
    title: str | None = None,
    hazard: str | None = None,
    queries: Queries = None,
    method: str | Callable[..., Summary] = "brief",
    period: str = "day",
    as_of: datetime | str | None = None,
    facts: int = 32,
    out: str | PathLike[str] | Iterable[str | PathLike[str]] | None = None,
    timezone: str | None = None,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    day_first: bool | None = None,
    groups: str | PathLike[str] | None = None,
    svi: str | PathLike[str] | None = None,
    days: str | PathLike[str] | None = None,
    llm: LanguageModel | None = None,
    reader: Reader | None = None,
    embedder: Embedder | None = None,
    reranker: Reranker | None = None,
    contacts: bool = False,
    public: bool = False,
) -> SituationReport:
    """Report on paths, dictionaries, or pandas or Polars frames. The parameters are the command's options."""
    chosen = resolve(method)
    # A wrong output name or county file is refused before the work, not after it.
    paths = [out] if isinstance(out, str | PathLike) else list(out or ())
    formats = [format_of(path) for path in paths]
    check_audience(contacts=contacts, public=public)
    for path in paths:
        check_apart(path, inputs, queries, groups, svi, days)
    if svi is not None:
        read_counties(svi)
    stream = Stream(timezone=timezone, groups=groups, reader=reader, embedder=embedder, reranker=reranker)
    stream.add(inputs, columns=columns, day_first=day_first)
    periods: str | Sequence[Day] = period
    if days or any(format.startswith("run") for format in formats):
        from crisisbrief.api.events import track_days

        periods = track_days(inputs, stream.posts, days)
    analysis = stream.analyse(title=title, hazard=hazard, queries=queries, period=periods, facts=facts, as_of=as_of)
    log_tally(analysis.tally)
    result = analysis.report(chosen, llm=llm, svi=svi)
    if public:
        from crisisbrief.render.public import for_public

        result = for_public(result)
    for path in paths:
        result.save(path, contacts=contacts)
        log.info("Wrote %s", path)
    return result
