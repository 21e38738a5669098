"""The default method: shortlist -> assess -> rank by coverage -> order for people."""

from dataclasses import dataclass

from crisisbrief.pipelines.brief.assessment import assess
from crisisbrief.pipelines.brief.order import for_people
from crisisbrief.pipelines.brief.ranking import rank
from crisisbrief.pipelines.brief.shortlist import shortlist
from crisisbrief.pipelines.task import Task
from crisisbrief.records import Summary


@dataclass(frozen=True)
class Cascade:
    shortlist: int = 6  # passages that the reader sees for each fact, besides those for queries and groups
    cover_groups: bool = True


def brief(task: Task, cascade: Cascade) -> Summary:
    passages = shortlist(task, cascade.shortlist * task.count)
    if passages.is_empty():
        return Summary([])
    assessed = assess(task, passages)
    return for_people(task, assessed, rank(task, assessed, cover_groups=cascade.cover_groups))
