"""What the reader and the ranking head make of the shortlist."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from crisisbrief.claims.reader import Reading
from crisisbrief.models.logistic import sigmoid
from crisisbrief.pipelines.brief.shortlist import OURS
from crisisbrief.pipelines.task import Task
from crisisbrief.tables import Array

STRAY = 0.42  # the cosine to the centre of the useful passages at which one loses half its worth
BEHIND = 0.2  # and how far it may fall short of the best answer to one of the user's questions
SOFTNESS = 0.05  # of both limits


class Assessed(NamedTuple):
    """Each array has a row for each passage."""

    passages: pl.DataFrame
    readings: Sequence[Reading]
    vectors: Array
    grades: Array
    relevance: Array  # to each query
    ours: Array  # near 1, but for a passage of another incident, a stray one, or one that the user did not ask for
    value: Array  # the chance that an assessor would keep it


def assess(task: Task, passages: pl.DataFrame) -> Assessed:
    reader, texts = task.tagger.reader, passages["text"].to_list()
    readings, vectors = reader(texts), reader.embed(texts)
    relevance = vectors @ reader.embed([query.text for query in task.queries]).T
    centre = np.array([reading.useful for reading in readings]) @ vectors
    ours = passages.select(OURS).to_series().to_numpy()
    ours = ours * sigmoid((vectors @ centre / np.linalg.norm(centre) - STRAY) / SOFTNESS)
    if not any(query.label for query in task.queries):  # the user's own questions say what matters
        ours = ours * (0.02 + sigmoid(((relevance - relevance.max(axis=0)).max(axis=1) + BEHIND) / SOFTNESS))
    value = task.ranker.value(passages, readings, reader.embed([task.title])[0])
    return Assessed(passages, readings, vectors, np.array([each.grades for each in readings]), relevance, ours, value)
