"""The facts that get scored: those whose word pairs a careful reader's summary would most likely have."""

import numpy as np
import polars as pl

from crisisbrief.pipelines.brief.assessment import Assessed
from crisisbrief.pipelines.task import Task
from crisisbrief.select.diverse import Pick, pick
from crisisbrief.select.phrases import Coverage
from crisisbrief.tables import EVIDENCE
from crisisbrief.text import quote

WORTH = (0, 0.05, 0.8, 1)  # of each grade
FEW = 6  # passages for each fact, under which a period is small
# The powers of a passage's value and length in its quality, in a large period and in a small one. Word-pair counts say
# little where there are few posts, so each passage's own value then weighs more.
VALUE, LENGTH = (0.15, 0.85), (0.6, 0)
# The powers of its value and of its number of copies, in how far its word pairs stand for the period.
TYPICAL_VALUE, TYPICAL_COPIES = 1, 0.3


def rank(task: Task, assessed: Assessed, *, cover_groups: bool) -> list[Pick]:
    passages, value, worth = assessed.passages, assessed.value, assessed.ours * (assessed.grades @ WORTH)
    small = min(1, FEW * task.count / len(task.passages)) ** 2
    of_value, of_length = (np.interp(small, (0, 1), powers) for powers in (VALUE, LENGTH))
    quotations = [quote(text) for text in passages["text"]]
    typical = worth * value**TYPICAL_VALUE * passages["sources"].list.len().to_numpy() ** TYPICAL_COPIES
    covering = EVIDENCE & pl.Series(worth > 0.1) & cover_groups
    return pick(
        quotations,
        assessed.vectors,
        Coverage.of(quotations, typical, task.ranker.phrases),
        quality=worth * value**of_value * np.array(list(map(len, quotations))) ** of_length,
        groups=passages.select(pl.when(covering).then("groups").otherwise([])).to_series().to_list(),
        topics=assessed.relevance.argmax(axis=1),
        count=task.count,
    )
