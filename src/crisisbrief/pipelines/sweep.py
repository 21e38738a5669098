"""Run several methods on one period, and charge each for all the work that it needs, shared or not."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

from crisisbrief.errors import CrisisbriefError
from crisisbrief.models.llm import LanguageModel, Prompt, Reply
from crisisbrief.pipelines.table import Method
from crisisbrief.pipelines.task import Task
from crisisbrief.records import Candidate, Summary

T = TypeVar("T")
log = logging.getLogger(__name__)


class Outcome(NamedTuple):
    summary: Summary
    seconds: float = 0.0
    calls: int = 0
    failure: str | None = None


@dataclass(eq=False)
class _Account:
    """What a method or a shared stage spent itself, and the stages that it asked for."""

    seconds: float = 0.0
    calls: int = 0
    needs: set["_Account"] = field(default_factory=set)

    def with_needs(self) -> set["_Account"]:
        return {self}.union(*(stage.with_needs() for stage in self.needs))


class _Meter:
    def __init__(self) -> None:
        self.stages: dict[Any, _Account] = defaultdict(_Account)
        self.open: list[_Account] = []

    @contextmanager
    def charging(self, account: _Account) -> Iterator[None]:
        self.open.append(account)
        start = perf_counter()
        try:
            yield
        finally:
            elapsed = perf_counter() - start
            self.open.pop().seconds += elapsed
            if self.open:
                self.open[-1].seconds -= elapsed
                self.open[-1].needs.add(account)


class _MeteredModel:
    def __init__(self, model: LanguageModel, meter: _Meter) -> None:
        self.context, self.reply, self.dry_run = model.context, model.reply, model.dry_run
        self._model, self._meter = model, meter

    def complete(self, prompts: Sequence[Prompt]) -> list[Reply]:
        self._meter.open[-1].calls += len(prompts)
        return self._model.complete(prompts)


@dataclass(frozen=True, kw_only=True)
class _MeteredTask(Task):
    meter: _Meter

    def shared(self, stage: Callable[[Task], T]) -> T:
        with self.meter.charging(self.meter.stages[stage]):
            return super().shared(stage)


def _attempt(method: Method, task: _MeteredTask) -> Outcome:
    account = _Account()
    try:
        with task.meter.charging(account):
            summary = method(task)
        if not all(isinstance(candidate, Candidate) for candidate in summary.candidates):
            raise CrisisbriefError("A method must return a Summary of Candidate records.")
    except Exception as error:  # a user's method may raise anything, and must not cost the other rows
        cause = str(error) if isinstance(error, CrisisbriefError) else f"{type(error).__name__}: {error}"
        return Outcome(Summary([]), failure=cause)
    spent = account.with_needs()
    return Outcome(summary, sum(part.seconds for part in spent), sum(part.calls for part in spent))


def sweep(task: Task, methods: Sequence[Method], name: str) -> list[Outcome]:
    """Each method's outcome for the period called `name`. This is the unit of work, here or on a cluster."""
    meter = _Meter()
    metered = replace(_MeteredTask(**vars(task), meter=meter), llm=task.llm and _MeteredModel(task.llm, meter))
    outcomes = []
    for number, method in enumerate(methods, 1):
        log.info("%s: running %s (%d of %d)", name, method.name, number, len(methods))
        outcomes.append(_attempt(method, metered))
        if failure := outcomes[-1].failure:
            log.warning("%s: %s failed. %s", name, method.name, failure)
    return outcomes
