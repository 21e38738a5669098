"""`evaluate`: score reports and run files that already exist."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from crisisbrief import corpus
from crisisbrief.api import saving
from crisisbrief.api.events import Case, from_cases, from_inputs, listed
from crisisbrief.api.exposure import Exposure
from crisisbrief.api.judging import check_out, checker, conclude, evidence_in
from crisisbrief.api.scoreboard import Scoreboard
from crisisbrief.api.stream import Stream
from crisisbrief.errors import CrisisbriefError
from crisisbrief.metrics import runs
from crisisbrief.metrics.answers import Answers, Event, Source, chosen
from crisisbrief.metrics.grounded import Evidence
from crisisbrief.metrics.loading import File, parse, stem, text_of
from crisisbrief.metrics.outputs import Output, Ranking, blank, ranking_of, track_event
from crisisbrief.metrics.protocols import Protocol
from crisisbrief.metrics.scoring import Scorer
from crisisbrief.models.llm import LanguageModel
from crisisbrief.read import check_apart, read
from crisisbrief.records import Report

UNMARKED = (
    "Run files do not say what made them, so they carry no mark. If one is from `report` with the method brief, it was "
    "ranked by weights that were trained on some of these events: make it with `compare --save` instead."
)


class _Probe(msgspec.Struct):
    periods: msgspec.Raw


def _report_in(path: File) -> Report | None:
    """The report that the file holds. Anything else is taken for a run file."""
    text = text_of(path)
    try:
        msgspec.json.decode(text, type=_Probe)
    except (msgspec.DecodeError, RecursionError):
        return None
    return parse(text, Report, path, "a crisisbrief report")


def _omitted(output: Output, event: Event) -> list[Ranking]:
    """The track's days that a run leaves out. They count, or leaving out hard days would pay."""
    days = {request: Ranking(request=request) for request in event.judgments if runs.REQUEST_ID.fullmatch(request)}
    days |= {day.request: blank(day) for day in event.days}
    present = {ranking.request for ranking in output.rankings}
    return [day for request, day in days.items() if request not in present]


class _Collection:
    """The outputs in the user's files, each under the name of its method and of its event."""

    def __init__(self, answers: Answers, patterns: Sequence[str], cases: Sequence[Case], *, one_event: bool) -> None:
        self.listed = {case.name for case in cases}
        self.answers, self.patterns, self.one_event = answers, patterns, one_event
        self.outputs: list[Output] = []
        self.notes: list[str] = []
        self._first_title: str | None = None

    def add(self, source: File | Report) -> None:
        if isinstance(source, Report):
            self._add_report(source, source.method)
        elif (path := Path(source)).is_dir():
            self._add_folder(path)
        elif report := _report_in(path):
            folder = path.resolve().parent.parent
            rows = (row for row in saving.index(folder) if saving.report_file(folder, row) == path.resolve())
            self._add_report(report, str(source), next(rows, None))
        else:
            self._add_run(path)

    def _add_folder(self, folder: Path) -> None:
        """What `compare --save` wrote, without the run files that repeat its reports; or a folder of anyone's files."""
        if not (rows := saving.index(folder)):
            files = sorted(folder.glob("*/*.json")) or sorted({*folder.glob("*.json*"), *folder.glob("*.gz")})
            if not files:
                raise CrisisbriefError(f"The folder {folder} holds no report or run file. Give one that --save wrote.")
            for file in files:
                self.add(file)
        for row in rows:
            path = saving.report_file(folder, row)
            if not row.failure:
                self._add_report(parse(text_of(path), Report, path, "a crisisbrief report"), str(path), row, row.event)
            elif self._wanted(row):
                self._keep(row, str(path))

    def _wanted(self, output: Output) -> bool:
        return chosen(self.patterns, output.event, self.answers.events[output.event].title)

    def _keep(self, output: Output, place: str) -> None:
        taken = {kept.method for kept in self.outputs if kept.event == output.event}
        name = next(n for n in (output.method, place, f"{place} ({len(taken) + 1})") if n not in taken)
        self.outputs.append(replace(output, method=name))

    def _add_report(self, report: Report, place: str, row: Output | None = None, name: str | None = None) -> None:
        """`row` is its entry in a comparison's index. Any other report was made with the weights that `report` uses."""
        if name not in self.listed:
            name = track_event(report) or self.answers.identify(report.title, self.patterns) or name
        if name is None:
            self._first_title = self._first_title or report.title
            name = self._first_title if self.one_event else report.title
        event = self.answers.events[name]
        event.title = event.title or (None if report.title_inferred else report.title)
        event.hazard = event.hazard or report.hazard
        rankings = tuple(ranking_of(period, event.days) for period in report.periods)
        exposure = Exposure.of([name], [report.title], held_out=False)
        output = replace(
            row or exposure.marked(Output(method=report.method, event=name)), event=name, rankings=rankings
        )
        if self._wanted(output):
            self._keep(output, place)

    def _add_run(self, path: Path) -> None:
        outputs = runs.read_run(path, stem(path), self.answers.days)
        if faults := runs.check(path, self.answers.days):
            self.notes.append(
                f"{path} is scored, but the track's checker would refuse it: {'; '.join(runs.describe(faults))}."
            )
        saved = {row.event: row for row in saving.index(path.parent) if saving.run_file(path.parent, row) == path}
        for output in filter(self._wanted, outputs):
            if row := saved.get(output.event):
                output = replace(output, seen=row.seen, held_out=row.held_out)
            elif Exposure.of([output.event], [], held_out=False).ranked:
                self.notes.append(UNMARKED)
            if omitted := _omitted(output, self.answers.events[output.event]):
                self.notes.append(
                    f"{output.method} leaves out {len(omitted)} days of {output.event}, which count as empty."
                )
            self._keep(replace(output, rankings=(*output.rankings, *omitted)), str(path))


def _evidence(
    cases: Sequence[Case], outputs: Sequence[Output], answers: Answers, stream: Callable[[], Stream]
) -> Iterator[tuple[str, Evidence]]:
    """What the posts say of the groups, for each event that they belong to."""
    scored = {output.event: output for output in outputs if not output.failure}
    for case in cases:
        name = next(iter(scored)) if len(cases) == len(scored) == 1 else case.name
        if name in scored:
            event, daily = answers.events[name], any(ranking.keys for ranking in scored[name].rankings)
            analysis = (
                stream()
                .add(case.load())
                .analyse(title=event.title, hazard=event.hazard, period="day" if daily else "all")
            )
            cited = {source for ranking in scored[name].rankings for fact in ranking.facts for source in fact.sources}
            if cited and not analysis.posts["id"].is_in(list(cited)).any():
                raise CrisisbriefError(
                    f"The facts of {name} cite none of these posts. Give the posts they were made from."
                )
            yield name, evidence_in(analysis)


def check_run(run: File, *, days: File | Sequence[File] | None = None) -> list[runs.Fault]:
    """Each line of a run file that breaks a rule of the track's checker, with the rule."""
    return runs.check(run, Answers(listed(days)).days)


def evaluate(
    outputs: File | Report | Sequence[File | Report],
    *,
    references: Source | Sequence[Source] | None = None,
    judgments: File | Sequence[File] | None = None,
    days: File | Sequence[File] | None = None,
    posts: Any = None,
    cases: File | None = None,
    events: str | Sequence[str] | None = None,
    facts: int | None = None,
    by: str = "event",
    protocol: str | int | None = None,
    metrics: Sequence[str] | None = None,
    bertscore: str | None = None,
    cross_check: bool = False,
    out: File | None = None,
    timezone: str | None = None,
    columns: Mapping[str, str] | None = None,
    day_first: bool | None = None,
    groups: File | None = None,
    llm: LanguageModel | None = None,
) -> Scoreboard:
    """Score reports, their JSON files, anyone's run files, or folders. The parameters are the command's options."""
    check_out(out)
    check_apart(out, outputs, references, judgments, days, posts, groups)
    answers = Answers([*listed(references), *listed(days)], listed(judgments))
    load = partial(read, zone=corpus.time_zone(timezone), columns=columns, day_first=day_first)
    inputs = list(from_cases(cases, load, answers, listed(events))) if cases else []
    found = _Collection(answers, listed(events), inputs, one_event=bool(answers.texts) or posts is not None)
    for source in listed(outputs):
        found.add(source)
    names = list(dict.fromkeys(output.event for output in found.outputs))
    answers.assign(names)
    scorer = Scorer(
        by=by,
        protocol=Protocol.choose(protocol, facts, answers),
        metrics=metrics,
        referenced=any(answers.events[name].references for name in names),
        bertscore=bertscore,
        checker=checker(cross_check, llm),
    )
    if posts is not None:
        inputs += from_inputs(posts, load, answers, title=None, patterns=())
    stream = partial(Stream, timezone=timezone, groups=groups)
    evidence = dict(_evidence(inputs, found.outputs, answers, stream)) if "grounded" in scorer.families else {}
    if "grounded" in scorer.families and not evidence.keys() >= set(names):
        found.notes.append("Grounded coverage is undefined without an event's input posts. Give them with --posts.")
    units = []
    for output in found.outputs:
        units += scorer.units(output, answers.events[output.event], evidence.get(output.event))
    dry_run = llm and llm.dry_run
    return conclude(scorer, answers, found.outputs, units, found.notes, each=True, out=None if dry_run else out)
