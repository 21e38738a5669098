"""`compare`: several methods on the same posts, in one table."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import Any

import msgspec

from crisisbrief import corpus
from crisisbrief.api.analysis import Analysis, facts_of
from crisisbrief.api.cluster import Work, workers
from crisisbrief.api.events import Case, from_cases, from_inputs, listed
from crisisbrief.api.judging import auditor, conclude, evidence_in
from crisisbrief.api.reporting import log_tally
from crisisbrief.api.saving import Saved
from crisisbrief.api.scoreboard import Scoreboard
from crisisbrief.api.stream import Stream
from crisisbrief.errors import CrisisbriefError
from crisisbrief.metrics.answers import Answers, Event, Reference, Source
from crisisbrief.metrics.loading import File
from crisisbrief.metrics.outputs import Output, Ranking, ranking_of
from crisisbrief.metrics.protocols import DEPTH, Protocol
from crisisbrief.metrics.scoring import Scorer
from crisisbrief.models.llm import LanguageModel
from crisisbrief.pipelines.sets import expand
from crisisbrief.pipelines.sweep import Outcome, sweep
from crisisbrief.pipelines.table import Method, resolve
from crisisbrief.read import read
from crisisbrief.records import Period, Summary
from crisisbrief.records.scores import Unit
from crisisbrief.render.scores import format_of
from crisisbrief.retrieve.queries import Queries

log = logging.getLogger(__name__)

Named = str | Callable[..., Summary]
COSTS = (
    "Each method is charged as if it ran alone: the first stage, its own work, and in full every stage that it shares "
    "with others, such as retrieval. Loading a model, and single scores, vectors or replies that are cached, take time "
    "only from the first to ask."
)


@dataclass(frozen=True)
class _Plan:
    """What is the same for every event."""

    methods: Sequence[Method]
    answers: Answers
    protocol: Protocol
    llm: LanguageModel | None
    stream: Callable[[], Stream]
    given: Mapping[str, Any]  # the user's title, hazard, queries, period and facts, which override an event's own

    def analyse(self, case: Case) -> tuple[Analysis, float]:
        """The event after the first stage, and the seconds that this took."""
        log.info("%s: reading", case.name)
        reading, event, start = case.load(), self.answers.events[case.name], perf_counter()
        own = {"title": event.title, "hazard": event.hazard, "queries": event.queries}
        settings = own | {"period": case.period or "day", "facts": case.facts or DEPTH} | dict(self.given)
        if settings["period"] == "day" and event.days and reading.posts["time"].is_not_null().any():
            settings["period"] = event.days
        analysis = self.stream().add(reading).analyse(**settings)
        log_tally(analysis.tally)
        return analysis, perf_counter() - start

    def work(self, analysis: Analysis, period: int, day: Ranking, case: Case) -> Work:
        event = self.answers.events[case.name]
        task = analysis.task(period, llm=self.llm, reference=_oracle_reference(event, day))
        if depth := self.protocol.depth(day, event):
            task = replace(task, count=depth)
        return partial(
            sweep, task, self.methods, case.name if len(analysis.spans) == 1 else f"{case.name}, {day.label}"
        )


@dataclass(frozen=True)
class _Started:
    case: Case
    analysis: Analysis
    seconds: float
    days: Sequence[Ranking]
    results: Sequence[Work]


def _oracle_reference(event: Event, day: Ranking) -> str | None:
    """The day's reference or else the event's, NIST's latest before any other."""
    names = sorted(event.references, key=lambda name: name if name.startswith("nist") else "", reverse=True)
    for reference in map(event.references.__getitem__, names):
        if texts := [reference.days[key] for key in day.keys if key in reference.days] or reference.texts:
            return texts[0]
    return None


def _start(plan: _Plan, hand_over: Callable[[Work], Work], case: Case) -> _Started:
    analysis, seconds = plan.analyse(case)
    known = plan.answers.events[case.name].days
    days = [ranking_of(Period(**span._asdict(), facts=()), known) for span in analysis.spans]
    results = [hand_over(plan.work(analysis, period, day, case)) for period, day in enumerate(days)]
    return _Started(case, analysis, seconds, days, results)


def _gather(started: _Started, methods: Sequence[Method]) -> dict[str, Sequence[Outcome]]:
    """Each method's outcome for each period."""
    periods = []
    for day, result in zip(started.days, started.results, strict=True):
        try:
            periods.append(result())
        except Exception as error:  # `sweep` keeps a method's errors, so this is the cluster's
            periods.append([Outcome(Summary([]), failure=f"The cluster lost this work: {error}")] * len(methods))
        log.info("%s: %s is done (%d of %d)", started.case.name, day.label, len(periods), len(started.days))
    return {method.name: own for method, own in zip(methods, zip(*periods, strict=True), strict=True)}


def _output(started: _Started, method: str, outcomes: Sequence[Outcome]) -> Output:
    rankings = tuple(
        msgspec.structs.replace(
            day,
            facts=facts_of(outcome.summary),
            notices=outcome.summary.notices,
            cost={"seconds": outcome.seconds + started.seconds / len(outcomes), "calls": outcome.calls},
        )
        for day, outcome in zip(started.days, outcomes, strict=True)
    )
    failure = next((outcome.failure for outcome in outcomes if outcome.failure), None)
    return Output(method=method, event=started.case.name, rankings=rankings, failure=failure)


def _resolved(methods: Iterable[Named]) -> list[Method]:
    """The methods, each once. Different functions of the same name are numbered."""
    found: dict[str, Method] = {}
    for method in map(resolve, dict.fromkeys(expand(methods))):
        name = f"{method.name} ({len(found) + 1})" if method.name in found else method.name
        found[name] = replace(method, name=name)
    if not found:
        raise CrisisbriefError("Name at least one method to compare. `crisisbrief methods` lists them.")
    return list(found.values())


def compare(
    inputs: Any = None,
    *,
    methods: Named | Sequence[Named] = ("brief", "qilp"),
    references: Source | Sequence[Source] | None = None,
    reference_method: Named | None = None,
    judgments: File | Sequence[File] | None = None,
    days: File | Sequence[File] | None = None,
    cases: File | None = None,
    events: str | Sequence[str] | None = None,
    title: str | None = None,
    hazard: str | None = None,
    queries: Queries = None,
    period: str | None = None,
    facts: int | None = None,
    by: str = "event",
    each: bool = False,
    protocol: str | int | None = None,
    metrics: Sequence[str] | None = None,
    bertscore: str | None = None,
    cross_check: bool = False,
    out: File | None = None,
    save: File | None = None,
    timezone: str | None = None,
    columns: Mapping[str, str] | None = None,
    day_first: bool | None = None,
    groups: File | None = None,
    llm: LanguageModel | None = None,
    scheduler: str | None = None,
) -> Scoreboard:
    """Run the methods on posts, `ir_datasets` ids or a cases file, and score them. The parameters are the options."""
    if (cases is None) == (not listed(inputs)):
        raise CrisisbriefError("Give either the posts to compare on or --cases FILE.")
    if out is not None:
        format_of(out)
    compared = _resolved(listed(methods))
    writer = reference_method and resolve(reference_method)
    answers = Answers([*listed(references), *listed(days)], listed(judgments))
    reader = partial(read, zone=corpus.time_zone(timezone), columns=columns, day_first=day_first)
    dry_run = bool(llm and llm.dry_run)
    saved = Saved(save) if save and not dry_run else None
    chosen = (
        list(from_cases(cases, reader, answers, listed(events)))
        if cases
        else from_inputs(inputs, reader, answers, title=title, patterns=listed(events), requests=bool(saved))
    )
    answers.assign([case.name for case in chosen])
    given = {"title": title, "hazard": hazard, "queries": queries, "period": period, "facts": facts}
    plan = _Plan(
        methods=[*compared, *([writer] if writer and all(writer.name != m.name for m in compared) else [])],
        answers=answers,
        protocol=Protocol.choose(protocol, facts, answers),
        llm=llm,
        stream=partial(Stream, timezone=timezone, groups=groups),
        given={name: value for name, value in given.items() if value is not None},
    )
    scorer = Scorer(
        by=by,
        protocol=plan.protocol,
        metrics=metrics,
        referenced=bool(writer) or any(answers.events[case.name].references for case in chosen),
        bertscore=None if dry_run else bertscore,
        auditor=auditor(cross_check, llm),
    )
    outputs: list[Output] = []
    units: list[Unit] = []
    with workers(scheduler) as hand_over:
        # A cluster gets all the work at once. Here, one event at a time is in memory.
        starting = map(partial(_start, plan, hand_over), chosen)
        for started in list(starting) if scheduler else starting:
            event, outcomes = answers.events[started.case.name], _gather(started, plan.methods)
            made = {name: _output(started, name, own) for name, own in outcomes.items()}
            if saved:
                made = {name: saved.keep(output, started.analysis, outcomes[name]) for name, output in made.items()}
            if writer and (failure := made[writer.name].failure):
                scorer.notes.append(f"{writer.name} wrote no reference for {started.case.name}. {failure}")
            elif writer:
                event.references[writer.name] = Reference.written(made[writer.name].rankings)
            evidence = evidence_in(started.analysis)
            for method in compared:
                outputs.append(made[method.name])
                units += scorer.units(made[method.name], event, evidence)
    notes = [COSTS, *(saved.finish() if saved else ())]
    return conclude(scorer, answers, outputs, units, notes, each=each, out=None if dry_run else out)
