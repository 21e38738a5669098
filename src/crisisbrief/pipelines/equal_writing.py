"""The stages in which EQUAL and its baseline have the language model write, and then write about what it wrote."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain, zip_longest
from typing import NamedTuple

import polars as pl
from msgspec.structs import replace

from crisisbrief.abstract.prompts import Frame, fit
from crisisbrief.abstract.writer import Writer
from crisisbrief.graph import prompts, quotations
from crisisbrief.graph.expansion import terms_of
from crisisbrief.models.embedder import Embedder
from crisisbrief.pipelines.equal_stages import Knowledge, Retrieved
from crisisbrief.pipelines.extractor import Positive
from crisisbrief.pipelines.task import Task, candidates
from crisisbrief.records import Candidate
from crisisbrief.retrieve.index import Index

SUMMARY_LENGTH = 500  # characters of each community's summary that the global prompt takes (Table 9)
TOKENS_AN_ENTITY = 80  # of context, for each entity described in a community's prompt; the rest is for its posts


class Written(NamedTuple):
    parts: list[list[Candidate]]  # each call's checked facts
    shown: list[Candidate]  # all the posts in those calls


def write(
    writer: Writer, frame: Frame, material: Sequence[Candidate], about: str, sources: Sequence[Candidate] | None = None
) -> list[Candidate]:
    """One call on as much of the material as fits. Material that was itself generated comes with its `sources`."""
    if not material:
        return []
    prompt, shown = fit(writer.model, frame, material)
    [text] = writer.ask([prompt], about)
    return writer.facts(text, shown if sources is None else sources)


def _write_each(writer: Writer, jobs: Iterable[tuple[Frame, Sequence[Candidate], str]]) -> Written:
    """One call for each frame, with its posts and its subject."""
    fitted = [(*fit(writer.model, frame, posts), about) for frame, posts, about in jobs if posts]
    texts = writer.ask([prompt for prompt, _, _ in fitted], [about for _, _, about in fitted])
    parts = [writer.facts(text, shown) for text, (_, shown, _) in zip(texts, fitted, strict=True)]
    return Written(parts, list({post.text: post for _, shown, _ in fitted for post in shown}.values()))


def in_turn(parts: Iterable[Sequence[Candidate]]) -> list[Candidate]:
    """Each part's first fact, then each one's second, and so on, so that a limit cuts all parts alike."""
    return list({fact.text: fact for fact in chain.from_iterable(zip_longest(*parts)) if fact}.values())


def _opening(facts: Sequence[Candidate]) -> list[Candidate]:
    """The whole sentences that fit the length of a community's summary."""
    ends = accumulate(len(fact.text) + 1 for fact in facts)
    return [fact for fact, end in zip(facts, ends, strict=True) if end <= SUMMARY_LENGTH + 1]


def _filled(facts: list[Candidate], spare: list[Candidate], embed: Embedder) -> list[Candidate]:
    """The facts, then the spare ones that repeat none before them."""
    both = facts + spare
    vectors, kept = embed([fact.text for fact in both]), list(range(len(facts)))
    for row in range(len(facts), len(both)):
        if not quotations.repeats(row, kept, vectors):
            kept.append(row)
    return [both[row] for row in kept]


@dataclass(frozen=True)
class Narration:
    """A summary of each community, then the global summary of those."""

    community_entities: Positive = 50
    community_posts: Positive = 20
    fill: bool = True  # follow the global summary with what it dropped of the communities'; the paper does not

    def __call__(self, task: Task, writer: Writer, retrieved: Retrieved, knowledge: Knowledge) -> list[Candidate]:
        summaries = _write_each(writer, self._jobs(task, retrieved, knowledge))
        frame = partial(prompts.overview, task.title, "summaries of its parts")
        facts = write(
            writer, frame, in_turn(map(_opening, summaries.parts)), "the global summary", sources=summaries.shown
        )
        return _filled(facts, in_turn(summaries.parts), task.embed) if self.fill else facts

    def _jobs(
        self, task: Task, retrieved: Retrieved, knowledge: Knowledge
    ) -> Iterator[tuple[Frame, list[Candidate], str]]:
        described = min(self.community_entities, task.model.context // TOKENS_AN_ENTITY)
        vectors = task.embed([post.text for post in retrieved.posts])
        groups = retrieved.passages["groups"].to_list() if knowledge.groups_first else [[]] * len(vectors)
        for community, rows in zip(knowledge.communities, knowledge.evidence, strict=True):
            chosen = quotations.choose([rows], retrieved.scores, groups, vectors, self.community_posts)
            chosen.sort(key=lambda row: not groups[row])  # a small context drops the last posts
            entities = community.entities(knowledge.groups_first)
            frame = partial(prompts.community, community, entities[:described])
            yield frame, [retrieved.posts[row] for row in chosen], ", ".join(node.name for node in entities[:3])


@dataclass(frozen=True)
class Answering:
    """A short answer to each query, from its top posts by BM25."""

    query_posts: Positive = 10
    daily: bool = True  # False asks each query once for the whole period, which takes far fewer calls

    def days(self, task: Task) -> Iterator[tuple[str, pl.DataFrame]]:
        day = pl.col("time").dt.convert_time_zone(task.timezone).dt.date().cast(pl.String)
        dated = task.passages.with_columns(day=pl.when(self.daily).then(day).fill_null("the period"))
        return (
            (passages["day"][0], passages) for passages in dated.sort("day", maintain_order=True).partition_by("day")
        )

    def __call__(self, task: Task, writer: Writer, passages: pl.DataFrame) -> Written:
        index, jobs = Index(passages["text"]), []
        for query in task.queries:
            posts = candidates(passages[index.search(terms_of(query), self.query_posts).rows])
            relevant = writer.screen(replace(post, relevance={query.id: 1.0}) for post in posts)
            jobs.append((partial(prompts.answer, query), relevant, query.text))
        return _write_each(writer, jobs)
