"""The order that people read, which sets each fact's importance."""

from itertools import islice

import numpy as np
import polars as pl

from crisisbrief.pipelines.brief.assessment import Assessed
from crisisbrief.pipelines.task import Task
from crisisbrief.records import Candidate, Summary
from crisisbrief.select.diverse import Pick
from crisisbrief.select.reading import reading_order
from crisisbrief.tables import Array
from crisisbrief.text import words

MERIT = (0, 0, 0.5, 1)  # of each grade
SHOWN = 0.4  # the merit from which people are shown a fact
EVERYDAY = ("transport", "warning", "cause")  # topics
SPARE = 10  # facts offered beyond the number asked for, since other sections will tell some
ANSWERS = 0.45  # the cosine from which a passage counts as answering a query


def _merit(task: Task, assessed: Assessed) -> Array:
    """A minor report on traffic or weather that has no word of the title is often an everyday one."""
    passages, grades = assessed.passages, assessed.grades
    titled = [word for word in words(task.title) if len(word) > 3]
    named = passages["text"].str.contains_any(titled, ascii_case_insensitive=True).to_numpy()
    is_everyday = ~named & [each.topic in EVERYDAY for each in assessed.readings]
    factors = passages.select(
        whole=pl.when("cut").then(0.6).otherwise(1),
        recent=0.75 + 0.25 * (pl.col("first").rank() / pl.len()).fill_null(1),
        reposted=pl.col("sources").list.len().clip(1, 12) ** 0.1,
    )
    own = assessed.ours * (grades @ MERIT) * np.where(is_everyday, 0.55 + 0.4 * grades[:, 3] ** 2, 1)
    return own * factors.to_numpy().prod(axis=1)


def for_people(task: Task, assessed: Assessed, picks: list[Pick]) -> Summary:
    """The picks by their merit to a reader, and beside them what else a reader should see."""
    texts, sources, first = (assessed.passages[name].to_list() for name in ("text", "sources", "first"))
    merit = _merit(task, assessed)
    order = reading_order(texts, assessed.vectors, merit, SHOWN)
    read = {chosen.row: (chosen, left) for chosen, left in islice(order, task.count + SPARE)}

    def candidate(chosen: Pick) -> Candidate:
        """With the sources of its near copies, and dated by the first of them."""
        rows = [chosen.row, *chosen.copies]
        scores = zip(task.queries, assessed.relevance[chosen.row].tolist(), strict=True)
        unread = SHOWN * merit[chosen.row] / (1 + merit[chosen.row])  # below every one that is read
        return Candidate(
            text=texts[chosen.row],
            sources=tuple(dict.fromkeys(source for row in rows for source in sources[row])),
            time=min(filter(None, (first[row] for row in rows)), default=None),
            score=read[chosen.row][1] if chosen.row in read else float(unread),
            relevance={query.id: score for query, score in scores if score >= ANSWERS},
            doubtful=chosen.row not in read,
        )

    ranking = sorted(map(candidate, picks), key=lambda found: -found.score)
    picked = {chosen.row for chosen in picks}
    return Summary(ranking, further=tuple(candidate(chosen) for chosen, _ in read.values() if chosen.row not in picked))
