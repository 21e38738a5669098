"""One event's part of a comparison: the first stage here, then every method on each period, here or on a cluster."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import Any

import msgspec

from crisisbrief.api.analysis import Analysis, facts_of
from crisisbrief.api.cluster import Work
from crisisbrief.api.events import Case, events_of
from crisisbrief.api.exposure import Exposure
from crisisbrief.api.reporting import log_tally
from crisisbrief.api.stream import Stream
from crisisbrief.errors import CrisisbriefError
from crisisbrief.metrics.answers import Answers, Event
from crisisbrief.metrics.outputs import Output, Ranking, ranking_of
from crisisbrief.metrics.protocols import DEPTH, Protocol
from crisisbrief.models.llm import LanguageModel
from crisisbrief.pipelines.sweep import Outcome, sweep
from crisisbrief.pipelines.table import Method
from crisisbrief.records import Period, Summary

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trial:
    """An event whose periods have been handed over."""

    name: str
    methods: Sequence[Method]
    analysis: Analysis
    seconds: float  # that the first stage took
    days: Sequence[Ranking]
    results: Sequence[Work]
    exposure: Exposure

    def gather(self) -> dict[str, Sequence[Outcome]]:
        """Each method's outcome for each period."""
        periods = []
        for result in self.results:
            try:
                periods.append(result())
            except Exception as error:  # `sweep` keeps a method's errors, so this one is the cluster's
                lost = Outcome(Summary([]), failure=f"The cluster lost the work ({type(error).__name__}: {error})")
                periods.append([lost] * len(self.methods))
            log.info("%s: finished period %d of %d", self.name, len(periods), len(self.days))
        return {method.name: own for method, own in zip(self.methods, zip(*periods, strict=True), strict=True)}

    def output(self, method: str, outcomes: Sequence[Outcome]) -> Output:
        rankings = tuple(
            msgspec.structs.replace(
                day,
                facts=facts_of(outcome.summary),
                notices=outcome.summary.notices,
                cost={"seconds": outcome.seconds + self.seconds / len(self.days), "calls": outcome.calls},
            )
            for day, outcome in zip(self.days, outcomes, strict=True)
        )
        failure = next((outcome.failure for outcome in outcomes if outcome.failure), None)
        return self.exposure.marked(Output(method=method, event=self.name, rankings=rankings, failure=failure))


def _oracle_reference(event: Event, day: Ranking) -> str | None:
    """The day's reference or else the event's, NIST's latest before any other."""
    names = sorted(event.references, key=lambda name: name if name.startswith("nist") else "", reverse=True)
    for reference in (event.references[name] for name in names):
        if texts := reference.of_day(day) or reference.texts:
            return texts[0]
    return None


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What is the same for every event."""

    methods: Sequence[Method]
    answers: Answers
    protocol: Protocol
    llm: LanguageModel | None
    stream: Callable[[], Stream]
    given: Mapping[str, Any]  # the user's title, hazard, queries, period and facts, which override an event's own
    held_out: bool
    own_reader: bool

    def start(self, case: Case, hand_over: Callable[[Work], Work]) -> Trial | CrisisbriefError:
        """An event that cannot be read is returned as its error, so that it does not end a long sweep."""
        log.info("%s: reading", case.name)
        event = self.answers.events[case.name]
        try:
            analysis, seconds = self._analyse(case, event)
        except CrisisbriefError as error:
            log.warning("%s: %s", case.name, error)
            return error
        days = [ranking_of(Period(**span._asdict(), facts=()), event.days) for span in analysis.spans]
        ids = [case.name, case.track, *events_of(analysis.posts).unique()]
        titles = [event.title, analysis.incident.title]
        exposure = Exposure.of(ids, titles, held_out=self.held_out, own_reader=self.own_reader)
        results = []
        for period, day in enumerate(days):
            task = analysis.task(period, llm=self.llm, reference=_oracle_reference(event, day))
            task = replace(task, count=self.protocol.depth(day, event) or task.count, ranker=exposure.ranker)
            name = case.name if len(days) == 1 else f"{case.name}, {day.label}"
            results.append(hand_over(partial(sweep, task, self.methods, name)))
        return Trial(case.name, self.methods, analysis, seconds, days, results, exposure)

    def _analyse(self, case: Case, event: Event) -> tuple[Analysis, float]:
        reading, start = case.load(), perf_counter()
        settings: dict[str, Any] = {"title": event.title, "hazard": event.hazard, "queries": event.queries}
        settings |= {"period": case.period or "day", "facts": case.facts or DEPTH, **self.given}
        if settings["period"] == "day" and event.days and reading.posts["time"].is_not_null().any():
            settings["period"] = event.days
        analysis = self.stream().add(reading).analyse(**settings)
        log_tally(analysis.tally)
        return analysis, perf_counter() - start
