"""EQUAL (Klair, Eldardiry and Ingram), its variant without a language model, its baseline and its reference."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain, zip_longest

import polars as pl
from msgspec.structs import replace

from crisisbrief.abstract.prompts import Frame, fit
from crisisbrief.abstract.writer import Writer
from crisisbrief.graph import expansion, prompts, quotations
from crisisbrief.pipelines.brief import DOUBTFUL, EVIDENCE, WORTH
from crisisbrief.pipelines.equal_stages import Entities, Graphing, Knowledge, Retrieval, map_to_queries
from crisisbrief.pipelines.extractor import Positive
from crisisbrief.pipelines.task import Task, candidates
from crisisbrief.pipelines.writing import Writing
from crisisbrief.records import Candidate, Summary
from crisisbrief.retrieve.index import Index

SUMMARY_LENGTH = 500  # characters of each community's summary that the global prompt takes (Table 9)
TOKENS_AN_ENTITY = 80  # of context, for each entity described in a community's prompt; the rest is for its posts
UNEXPANDED = "No search phrase could be made from the posts' entities, so the queries were not expanded."
NOTHING = "Nothing could be written for this period. That does not mean that nothing happened: read the posts."


@dataclass(frozen=True)
class Ablation:
    """Table 5."""

    expand: bool = True
    graph: bool = True


@dataclass(frozen=True)
class Narration:
    community_entities: Positive = 50
    community_posts: Positive = 20
    fill: bool = True  # follow the global summary with what it dropped of the communities'; the paper does not


@dataclass(frozen=True)
class Answering:
    query_posts: Positive = 10
    daily: bool = True  # False asks each query once for the whole period, which takes far fewer calls


def equal(
    task: Task,
    ablation: Ablation,
    entities: Entities,
    retrieve: Retrieval,
    graphing: Graphing,
    narration: Narration,
    writing: Writing,
) -> Summary:
    writer = writing.writer(task)
    base = expansion.unexpanded(task.queries)
    queries = map_to_queries(task, writer, task.shared(entities)) if ablation.expand else base
    notices = (UNEXPANDED,) if ablation.expand and queries == base else ()
    retrieved = retrieve(task, queries)
    retrieved = retrieved.only(writer.screen(retrieved.posts))
    if not ablation.graph:
        frame = partial(prompts.overview, task.title, "posts about it")
        return _summary(writer, _write(writer, frame, retrieved.posts, "the whole summary"), notices)
    knowledge = graphing(task, retrieved, entities.spacy_model)
    told, shown = _tell_communities(writer, knowledge, retrieved.posts, narration)
    frame = partial(prompts.overview, task.title, "summaries of its parts")
    facts = _write(writer, frame, _in_turn(map(_opening, told)), "the global summary", sources=shown)
    if narration.fill:
        facts = _filled(facts, _in_turn(told))
    return replace(_summary(writer, facts, notices), graph=knowledge.graph)


def equal_extractive(task: Task, entities: Entities, retrieve: Retrieval, graphing: Graphing) -> Summary:
    retrieved = retrieve(task, expansion.by_similarity(task.queries, task.shared(entities), task.embed))
    knowledge = graphing(task, retrieved, entities.spacy_model)
    posts, passages = retrieved
    match = pl.Series([post.score for post in posts], dtype=pl.Float64).clip(1e-6).sqrt()
    judged = passages.select(
        worth=match * WORTH, groups=pl.when(EVIDENCE).then("groups").otherwise([]), doubtful=WORTH < DOUBTFUL
    )
    vectors = task.embed([post.text for post in posts])
    rows = quotations.choose(
        knowledge.evidence, judged["worth"].to_numpy(), judged["groups"].to_list(), vectors, task.count
    )
    chosen = [replace(posts[row], score=judged["worth"][row], doubtful=judged["doubtful"][row]) for row in rows]
    return Summary(chosen, () if chosen else (NOTHING,), knowledge.graph)


def trec_abstractive(task: Task, answering: Answering, writing: Writing) -> Summary:
    writer = writing.writer(task)
    days, sources = [], []
    day = pl.col("time").dt.convert_time_zone(task.timezone).dt.date()
    dated = task.passages.with_columns(day=pl.when(answering.daily).then(day))
    for passages in dated.sort("day", maintain_order=True).partition_by("day"):
        answers, shown = _answer_queries(task, writer, passages, answering.query_posts)
        about = f"the summary of {passages['day'][0] or 'the period'}"
        days.append(_write(writer, partial(prompts.merger, task.title, "day"), _in_turn(answers), about, sources=shown))
        sources += shown
    if len(days) == 1:
        return _summary(writer, days[0])
    frame = partial(prompts.merger, task.title, "event")
    return _summary(writer, _write(writer, frame, _in_turn(days), "the summary of the event", sources=sources))


def equal_reference(task: Task, retrieve: Retrieval, writing: Writing) -> Summary:
    writer = writing.writer(task)
    posts = writer.screen(retrieve(task, expansion.unexpanded(task.queries)).posts)
    frame = partial(prompts.reference, task.title, task.queries)
    return _summary(writer, _write(writer, frame, posts, "the whole summary"))


def _write(
    writer: Writer, frame: Frame, material: Sequence[Candidate], about: str, sources: Sequence[Candidate] | None = None
) -> list[Candidate]:
    """One call on as much of the material as fits. Material that was itself generated comes with its `sources`."""
    if not material:
        return []
    prompt, shown = fit(writer.model, frame, material)
    [text] = writer.ask([prompt], about)
    return writer.facts(text, shown if sources is None else sources)


def _write_each(
    writer: Writer, jobs: Iterable[tuple[Frame, Sequence[Candidate], str]]
) -> tuple[list[list[Candidate]], list[Candidate]]:
    """The facts of one call for each frame, its posts and its subject; and all the posts that were shown."""
    fitted = [(*fit(writer.model, frame, posts), about) for frame, posts, about in jobs if posts]
    texts = writer.ask([prompt for prompt, _, _ in fitted], [about for _, _, about in fitted])
    facts = [writer.facts(text, shown) for text, (_, shown, _) in zip(texts, fitted, strict=True)]
    return facts, list({post.text: post for _, shown, _ in fitted for post in shown}.values())


def _tell_communities(
    writer: Writer, knowledge: Knowledge, posts: Sequence[Candidate], narration: Narration
) -> tuple[list[list[Candidate]], list[Candidate]]:
    described = min(narration.community_entities, writer.model.context // TOKENS_AN_ENTITY)
    jobs = (
        (
            partial(prompts.community, community, described),
            [posts[row] for row in rows[: narration.community_posts]],
            ", ".join(node.name for node in community.leading[:3]),
        )
        for community, rows in zip(knowledge.communities, knowledge.evidence, strict=True)
    )
    return _write_each(writer, jobs)


def _answer_queries(
    task: Task, writer: Writer, passages: pl.DataFrame, depth: int
) -> tuple[list[list[Candidate]], list[Candidate]]:
    index, jobs = Index(passages["text"]), []
    for query in task.queries:
        posts = candidates(passages[index.search(expansion.terms_of(query), depth).rows])
        relevant = writer.screen(replace(post, relevance={query.id: 1.0}) for post in posts)
        jobs.append((partial(prompts.answer, query), relevant, query.text))
    return _write_each(writer, jobs)


def _opening(facts: Sequence[Candidate]) -> list[Candidate]:
    """The whole sentences that fit the length of a community's summary."""
    ends = accumulate(len(fact.text) + 1 for fact in facts)
    return [fact for fact, end in zip(facts, ends, strict=True) if end <= SUMMARY_LENGTH + 1]


def _in_turn(parts: Iterable[Sequence[Candidate]]) -> list[Candidate]:
    """Each part's first fact, then each one's second, and so on: what a limit cuts off is no part's all."""
    return list({fact.text: fact for fact in chain.from_iterable(zip_longest(*parts)) if fact}.values())


def _filled(facts: Sequence[Candidate], spare: Iterable[Candidate]) -> list[Candidate]:
    """The facts, then the spare ones that rest on posts which no fact cites."""
    cited = {source for fact in facts for source in fact.sources}
    return [*facts, *(fact for fact in spare if cited.isdisjoint(fact.sources))]


def _summary(writer: Writer, facts: Sequence[Candidate], notices: tuple[str, ...] = ()) -> Summary:
    """The facts ranked in the order they were written."""
    ranked = [replace(fact, score=len(facts) - rank) for rank, fact in enumerate(facts)]
    return Summary(ranked, writer.notices + notices + (() if facts else (NOTHING,)))
