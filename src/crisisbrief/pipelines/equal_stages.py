"""The stages of EQUAL's Figure 1, each with its options. Those that take only the task go through `task.shared`."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Annotated, NamedTuple

import numpy as np
import polars as pl
from msgspec import Meta
from msgspec.structs import replace

from crisisbrief.abstract.prompts import fit
from crisisbrief.abstract.writer import Writer
from crisisbrief.graph import communities, expansion, knowledge, prompts, quotations
from crisisbrief.graph.expansion import Expansions, Named
from crisisbrief.models.entities import BERT_NER, SPACY, bert_entities, spacy_entities
from crisisbrief.models.llm import count_tokens
from crisisbrief.pipelines.extractor import Positive, by_row
from crisisbrief.pipelines.task import Task, candidates
from crisisbrief.records import Candidate, Graph
from crisisbrief.retrieve.index import Index
from crisisbrief.tables import Array

log = logging.getLogger(__name__)

PHRASE_TOKENS = 40  # what a query's phrases take in a reply
ANSWERS = 50  # retrieved texts that count as answers to one query


@dataclass(frozen=True)
class Entities:
    """Dual-model NER on a priority sample."""

    sample: Positive = 2000
    entities: Positive = 200
    spacy_model: str = SPACY
    bert_model: str = BERT_NER  # or "none"

    def __call__(self, task: Task) -> list[Named]:
        recognisers = [spacy_entities(self.spacy_model)]
        if self.bert_model != "none":
            recognisers.append(bert_entities(self.bert_model))
        texts = expansion.priority_sample(task.passages, self.sample)
        log.info("Finding the entities of %s posts", f"{len(texts):,}")
        return expansion.corpus_entities(texts, recognisers)[: self.entities]


def map_to_queries(task: Task, writer: Writer, entities: Sequence[Named]) -> Expansions:
    """The model's phrases for each query. One call does all queries if the model's reply can hold them."""
    if not entities:
        return expansion.unexpanded(task.queries)
    terms = list(dict.fromkeys(map(expansion.topic_of, task.queries)))
    size = max(1, task.model.reply // (PHRASE_TOKENS + max(map(count_tokens, terms))))
    batches = [terms[start : start + size] for start in range(0, len(terms), size)]
    listed = [Candidate(text=entity.name, sources=()) for entity in entities]
    asked = [fit(task.model, partial(prompts.mapping, task.title, task.hazard, batch), listed)[0] for batch in batches]
    about = [f"further search phrases for {batch[0]}{' and others' * (len(batch) > 1)}" for batch in batches]
    replies = writer.ask_json(asked, dict[str, list[str]], about)
    mapping = {term: phrases for reply in replies for term, phrases in (reply or {}).items()}
    return expansion.by_mapping(task.queries, mapping, [entity.name for entity in entities])


class Retrieved(NamedTuple):
    """The same texts, best first, in two forms."""

    posts: list[Candidate]
    passages: pl.DataFrame

    @property
    def scores(self) -> Array:
        return np.array([post.score for post in self.posts])

    def screened(self, writer: Writer) -> "Retrieved":
        """Without the posts that give the model instructions."""
        kept = writer.screen(self.posts)
        return Retrieved(kept, self.passages.filter(pl.col("text").is_in([post.text for post in kept])))

    def groups_first(self) -> list[Candidate]:
        """The best post on each group, and then the others."""
        best = quotations.best_of_groups(range(len(self.posts)), self.passages["groups"].to_list())
        return [self.posts[row] for row in dict.fromkeys([*best, *range(len(self.posts))])]


def _index(task: Task) -> Index:
    return Index(task.passages["text"])


@dataclass(frozen=True)
class Retrieval:
    """Equation 3: the sum of BM25 over all query strings. Passages hold each wording once, so none is a duplicate."""

    depth: Positive = 500

    def __call__(self, task: Task, expansions: Expansions) -> Retrieved:
        rows, scores = task.shared(_index).summed(chain.from_iterable(expansions.values()), self.depth)
        passages = task.passages[rows]
        among = Index(passages["text"])
        answers = by_row(task.queries, [among.summed(expansions[q.id], ANSWERS) for q in task.queries], ANSWERS)
        scored = enumerate(zip(candidates(passages), scores.tolist(), strict=True))
        return Retrieved([replace(p, score=s, relevance=answers.get(row, {})) for row, (p, s) in scored], passages)


class Knowledge(NamedTuple):
    graph: Graph
    communities: list[communities.Community]
    evidence: list[list[int]]  # for each community, the positions of its texts among the retrieved
    groups_first: bool


@dataclass(frozen=True)
class Graphing:
    """Equity-aware NER, the co-occurrence graph, Louvain, and the merging of communities by theme."""

    context_window: Positive = 50  # characters within which a group relabels an entity
    window: Positive = 150  # characters within which two entities co-occur
    boost: Annotated[float, Meta(gt=0, le=100)] = 1.5  # applied twice
    seed: int = 0
    theme_overlap: Annotated[float, Meta(gt=0, le=1)] = 0.3
    communities: Positive = 15

    def __call__(self, task: Task, retrieved: Retrieved, spacy_model: str, groups_first: bool) -> Knowledge:
        texts = [post.text for post in retrieved.posts]
        read = zip(texts, spacy_entities(spacy_model)(texts), retrieved.passages["groups"].to_list(), strict=True)
        tagged = [
            knowledge.occurrences(text, entities, task.tagger.mentions(text, groups), self.context_window)
            for text, entities, groups in read
        ]
        graph = knowledge.build_graph(retrieved.posts, tagged, self.window, self.boost)
        finest = [found for found in communities.louvain(graph, self.seed) if not (groups_first and found.stray)]
        *_, coarsest = communities.hierarchy(finest, self.theme_overlap, self.communities)
        if groups_first:
            coarsest.sort(key=lambda found: not found.groups)
        kept = coarsest[: self.communities]
        evidence = communities.evidence(kept, tagged, groups_first)
        return Knowledge(communities.labelled(graph, coarsest), kept, evidence, groups_first)
