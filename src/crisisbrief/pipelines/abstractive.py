"""Crisis2Sum's abstractive baselines: choose posts, have the model summarise them, and check each sentence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from crisisbrief.abstract import summaries
from crisisbrief.abstract.writer import Writer
from crisisbrief.pipelines.extractor import Extractor, Positive
from crisisbrief.pipelines.task import Task
from crisisbrief.pipelines.writing import Writing
from crisisbrief.records import Candidate, Summary
from crisisbrief.select.qilp import Qilp

Strategy = Callable[[Writer, Sequence[Candidate]], str]


@dataclass(frozen=True)
class Selection:
    selected: Positive = 100


@dataclass(frozen=True)
class Depth:
    documents: Positive = 500


def _written(writer: Writer, strategy: Strategy, posts: Sequence[Candidate]) -> Summary:
    trusted = writer.screen(posts)
    return Summary(writer.facts(strategy(writer, trusted), trusted), writer.notices)


def sum(task: Task, extractor: Extractor, writing: Writing) -> Summary:
    return _written(writing.writer(task), summaries.summarise, task.shared(extractor))


def sum_cot(task: Task, extractor: Extractor, writing: Writing) -> Summary:
    return _written(writing.writer(task), summaries.summarise_by_elements, task.shared(extractor))


def select_sum(task: Task, extractor: Extractor, qilp: Qilp, selection: Selection, writing: Writing) -> Summary:
    return _written(writing.writer(task), summaries.summarise, qilp(task.shared(extractor), selection.selected))


def incremental(task: Task, extractor: Extractor, depth: Depth, writing: Writing) -> Summary:
    return _written(writing.writer(task), summaries.summarise_incrementally, task.shared(extractor)[: depth.documents])


def hierarchical(task: Task, extractor: Extractor, depth: Depth, writing: Writing) -> Summary:
    return _written(writing.writer(task), summaries.summarise_hierarchically, task.shared(extractor)[: depth.documents])
