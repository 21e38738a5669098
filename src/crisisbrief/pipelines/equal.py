"""EQUAL (Klair, Eldardiry and Ingram), its variant without a language model, its baseline and its reference."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import polars as pl
from msgspec.structs import replace

from crisisbrief.abstract.writer import Writer
from crisisbrief.graph import expansion, prompts, quotations
from crisisbrief.pipelines.equal_stages import Entities, Graphing, Retrieval, map_to_queries
from crisisbrief.pipelines.equal_writing import Answering, Narration, in_turn, write
from crisisbrief.pipelines.task import Task
from crisisbrief.pipelines.writing import Writing
from crisisbrief.records import Candidate, Summary
from crisisbrief.tables import EVIDENCE

USEFUL = pl.col("useful") * pl.when("unrelated").then(0.02).otherwise(1)  # and about this incident
CHATTER = 0.27  # the chance of that below which a passage is no ground for showing a sentence
UNEXPANDED = "No search phrase could be made from the posts' entities, so the queries were not expanded."
NOTHING = "Nothing could be written for this period. That does not mean that nothing happened: read the posts."


@dataclass(frozen=True)
class Ablation:
    """Table 5."""

    expand: bool = True
    graph: bool = True
    groups_first: bool = False  # ours: with or without the graph, no limit cuts off a vulnerable group


@dataclass(frozen=True)
class Quoting:
    groups_first: bool = True


def equal(
    task: Task,
    ablation: Ablation,
    entities: Entities,
    retrieve: Retrieval,
    graphing: Graphing,
    narrate: Narration,
    writing: Writing,
) -> Summary:
    writer, base = writing.writer(task), expansion.unexpanded(task.queries)
    queries = map_to_queries(task, writer, task.shared(entities)) if ablation.expand else base
    notices = (UNEXPANDED,) if ablation.expand and queries == base else ()
    retrieved = retrieve(task, queries).screened(writer)
    if not ablation.graph:
        frame = partial(prompts.overview, task.title, "posts about it")
        posts = retrieved.groups_first() if ablation.groups_first else retrieved.posts
        return _summary(task, writer, write(writer, frame, posts, "the whole summary"), notices)
    knowledge = graphing(task, retrieved, entities.spacy_model, ablation.groups_first)
    facts = narrate(task, writer, retrieved, knowledge)
    return replace(_summary(task, writer, facts, notices), graph=knowledge.graph)


def equal_extractive(
    task: Task, entities: Entities, retrieve: Retrieval, graphing: Graphing, quoting: Quoting
) -> Summary:
    retrieved = retrieve(task, expansion.by_similarity(task.queries, task.shared(entities), task.embed))
    knowledge = graphing(task, retrieved, entities.spacy_model, quoting.groups_first)
    posts, passages = retrieved
    chance, groups = passages.select(
        USEFUL.alias("chance"), pl.when(EVIDENCE & quoting.groups_first).then("groups").otherwise([])
    )
    score = chance.to_numpy() * retrieved.scores.clip(1e-6) ** 0.5
    vectors = task.embed([post.text for post in posts])
    rows = quotations.choose(knowledge.evidence, score, groups.to_list(), vectors, task.count)
    chosen = [replace(posts[row], score=float(score[row]), doubtful=chance[row] < CHATTER) for row in rows]
    return Summary(chosen, () if chosen else (NOTHING,), knowledge.graph)


def trec_abstractive(task: Task, answer: Answering, writing: Writing) -> Summary:
    writer = writing.writer(task)
    days, sources = [], []
    for day, passages in answer.days(task):
        answers, shown = answer(task, writer, passages)
        frame = partial(prompts.merger, task.title, "day")
        days.append(write(writer, frame, in_turn(answers), f"the summary of {day}", sources=shown))
        sources += shown
    if len(days) == 1:
        return _summary(task, writer, days[0])
    frame = partial(prompts.merger, task.title, "event")
    return _summary(task, writer, write(writer, frame, in_turn(days), "the summary of the event", sources=sources))


def equal_reference(task: Task, retrieve: Retrieval, writing: Writing) -> Summary:
    writer = writing.writer(task)
    retrieved = retrieve(task, expansion.unexpanded(task.queries)).screened(writer)
    frame = partial(prompts.reference, task.title, task.queries)
    return _summary(task, writer, write(writer, frame, retrieved.posts, "the whole summary"))


def _summary(task: Task, writer: Writer, facts: Sequence[Candidate], notices: tuple[str, ...] = ()) -> Summary:
    """The facts ranked in the order they were written. One that rests on chatter alone is not shown to people."""
    cited = [source for fact in facts for source in fact.sources]
    sound = task.passages.filter(USEFUL >= CHATTER)["sources"].explode()
    trusted = set(sound.filter(sound.is_in(cited)))
    ranked = [
        replace(fact, score=float(len(facts) - rank), doubtful=trusted.isdisjoint(fact.sources))
        for rank, fact in enumerate(facts)
    ]
    return Summary(ranked, writer.notices + notices + (() if facts else (NOTHING,)))
