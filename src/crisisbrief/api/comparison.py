"""`compare`: several methods on the same posts, in one table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from crisisbrief import corpus
from crisisbrief.api.cluster import workers
from crisisbrief.api.events import from_cases, from_inputs, listed
from crisisbrief.api.judging import check_out, checker, conclude, evidence_in
from crisisbrief.api.saving import Saved
from crisisbrief.api.scoreboard import Scoreboard
from crisisbrief.api.stream import Stream
from crisisbrief.api.trials import Plan, Trial
from crisisbrief.claims.reader import Reader
from crisisbrief.errors import CrisisbriefError
from crisisbrief.metrics.answers import Answers, Reference, Source
from crisisbrief.metrics.loading import File
from crisisbrief.metrics.outputs import Output
from crisisbrief.metrics.protocols import Protocol
from crisisbrief.metrics.scoring import Scorer
from crisisbrief.models.embedder import Embedder
from crisisbrief.models.llm import LanguageModel
from crisisbrief.models.reranker import Reranker
from crisisbrief.pipelines.table import Method, expand, resolve
from crisisbrief.read import check_apart, read
from crisisbrief.records import Summary
from crisisbrief.records.scores import Unit
from crisisbrief.retrieve.queries import Queries

Named = str | Callable[..., Summary]
COSTS = (
    "Each method is charged as if it ran alone: the first stage, its own work, and in full every stage that it shares "
    "with others, such as retrieval. Loading a model, and single scores, vectors or replies that are cached, take time "
    "only from the first to ask."
)


@dataclass
class _Table:
    """The scores so far."""

    scorer: Scorer
    answers: Answers
    methods: Sequence[str]
    reference_method: str | None
    saved: Saved | None
    outputs: list[Output] = field(default_factory=list)
    units: list[Unit] = field(default_factory=list)

    def add(self, name: str, trial: Trial | CrisisbriefError) -> None:
        if isinstance(trial, CrisisbriefError):
            self.outputs += [Output(method=method, event=name, failure=str(trial)) for method in self.methods]
            return
        event, made = self.answers.events[name], {}
        for method, outcomes in trial.gather().items():
            output = trial.output(method, outcomes)
            made[method] = self.saved.keep(output, trial.analysis, outcomes) if self.saved else output
        if written := made.get(self.reference_method or ""):
            if written.failure:
                self.scorer.notes.append(f"{written.method} wrote no reference for {name}. {written.failure}")
            else:
                event.references[written.method] = Reference.written(written.rankings)
        evidence = evidence_in(trial.analysis)
        for method in self.methods:
            self.outputs.append(made[method])
            self.units += self.scorer.units(made[method], event, evidence)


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
    held_out: bool = True,
    out: File | None = None,
    save: File | None = None,
    timezone: str | None = None,
    columns: Mapping[str, str] | None = None,
    day_first: bool | None = None,
    groups: File | None = None,
    llm: LanguageModel | None = None,
    reader: Reader | None = None,
    embedder: Embedder | None = None,
    reranker: Reranker | None = None,
    scheduler: str | None = None,
) -> Scoreboard:
    """Run the methods on posts, `ir_datasets` ids or a cases file, and score them. The parameters are the options."""
    if (cases is None) == (not listed(inputs)):
        raise CrisisbriefError("Give either the posts to compare on or --cases FILE.")
    check_out(out)
    check_apart(out, inputs, references, judgments, days, cases, queries, groups)
    compared = _resolved(listed(methods))
    writer = resolve(reference_method) if reference_method else None
    answers = Answers([*listed(references), *listed(days)], listed(judgments))
    load = partial(read, zone=corpus.time_zone(timezone), columns=columns, day_first=day_first)
    dry_run = bool(llm and llm.dry_run)
    saved = Saved(save) if save and not dry_run else None
    chosen = (
        list(from_cases(cases, load, answers, listed(events)))
        if cases
        else from_inputs(inputs, load, answers, title=title, patterns=listed(events), requests=bool(saved))
    )
    answers.assign([case.name for case in chosen])
    given = {"title": title, "hazard": hazard, "queries": queries, "period": period, "facts": facts}
    running = {method.name: method for method in ([*compared, writer] if writer else compared)}
    plan = Plan(
        methods=list(running.values()),
        answers=answers,
        protocol=Protocol.choose(protocol, facts, answers),
        llm=llm,
        stream=partial(Stream, timezone=timezone, groups=groups, reader=reader, embedder=embedder, reranker=reranker),
        given={name: value for name, value in given.items() if value is not None},
        held_out=held_out,
        own_reader=reader is not None,
    )
    scorer = Scorer(
        by=by,
        protocol=plan.protocol,
        metrics=metrics,
        referenced=bool(writer) or any(answers.events[case.name].references for case in chosen),
        bertscore=None if dry_run else bertscore,
        checker=checker(cross_check, llm),
    )
    table = _Table(scorer, answers, [method.name for method in compared], writer.name if writer else None, saved)
    with workers(scheduler) as hand_over:
        # A cluster gets all the work at once. Without one, a single event is in memory at a time.
        trials = (plan.start(case, hand_over) for case in chosen)
        for case, trial in zip(chosen, list(trials) if scheduler else trials, strict=True):
            table.add(case.name, trial)
            if saved:
                saved.record(table.outputs)
    notes = [COSTS, *(saved.finish() if saved else ())]
    return conclude(scorer, answers, table.outputs, table.units, notes, each=each, out=None if dry_run else out)
