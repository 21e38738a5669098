"""Entity-enhanced query expansion (EQUAL, equations 1 and 2)."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from crisisbrief.models.embedder import Embedder
from crisisbrief.models.entities import Entity, Recogniser
from crisisbrief.records import Query
from crisisbrief.text import words

# The paper's eight types in spaCy's labels, and the four of the BERT model.
TYPES = frozenset({"PERSON", "ORG", "GPE", "LOC", "FAC", "EVENT", "DATE", "QUANTITY", "PER", "MISC"})
LONGEST_NAME = 60  # characters
PHRASES = 5  # for a query, at most
CONTEXTS = 3  # texts that stand for an entity
SIMILAR = 0.3  # the cosine from which an entity belongs to a query

Expansions = dict[str, list[str]]  # by query id: the query's own terms, then its phrases


class Named(NamedTuple):
    """An entity of the whole corpus, with the sampled texts that name it."""

    name: str
    texts: tuple[str, ...]


def terms_of(query: Query) -> str:
    return query.terms or query.text


def topic_of(query: Query) -> str:
    """What the model is asked to expand: the shortest name that the query has."""
    return query.label or terms_of(query)


def unexpanded(queries: Sequence[Query]) -> Expansions:
    return {query.id: [terms_of(query)] for query in queries}


def priority_sample(passages: pl.DataFrame, size: int) -> list[str]:
    """News first, then the longest: the texts that are richest in entities."""
    news = (pl.col("source_type").str.to_lowercase() == "news").fill_null(False)
    return (
        passages.sort(news, pl.col("text").str.len_chars(), descending=True, maintain_order=True)["text"]
        .head(size)
        .to_list()
    )


def clean_name(entity: Entity) -> str:
    """The entity without its article, hash sign or possessive; empty if it is no usable name."""
    name = re.sub(r"^(?:(?i:the) |\W)+|(?:['’]s|[^\w.])+$", "", entity.text)
    usable = entity.label in TYPES and 2 <= len(name) <= LONGEST_NAME and "@" not in entity.text
    return name if usable and any(map(str.isalpha, name)) else ""


def corpus_entities(texts: Sequence[str], recognisers: Sequence[Recogniser]) -> list[Named]:
    """Equation 1: the union of what the recognisers find, cleaned, the most widely named first."""
    spelling: dict[str, str] = {}
    naming: dict[str, dict[str, None]] = defaultdict(dict)
    for recognise in recognisers:
        for text, entities in zip(texts, recognise(texts), strict=True):
            for entity in entities:
                if (name := clean_name(entity)) and text[entity.start - 1 : entity.start] != "@":
                    spelling.setdefault(name.casefold(), name)
                    naming[name.casefold()][text] = None
    ranked = sorted(naming, key=lambda key: (-len(naming[key]), key))
    return [Named(spelling[key], tuple(naming[key])) for key in ranked]


def by_mapping(queries: Sequence[Query], mapping: Mapping[str, Sequence[str]], names: Sequence[str]) -> Expansions:
    """Equation 2, from a model's phrases for each query's topic. A phrase must name an entity that was offered."""
    offered = [f" {' '.join(words(name))} " for name in names]
    phrases = {tuple(words(terms)): found for terms, found in mapping.items()}
    expansions = unexpanded(queries)
    for query in queries:
        own = tuple(words(topic_of(query)))
        distinct = {" ".join(words(phrase)): phrase for phrase in phrases.get(own, ()) if tuple(words(phrase)) != own}
        expansions[query.id] += [phrase for said, phrase in distinct.items() if any(n in f" {said} " for n in offered)][
            :PHRASES
        ]
    return expansions


def by_similarity(queries: Sequence[Query], entities: Sequence[Named], embed: Embedder) -> Expansions:
    """Equation 2 without a language model. A name says little by itself, so the texts that use it stand for it."""
    expansions = unexpanded(queries)
    if not entities:
        return expansions
    contexts = [entity.texts[:CONTEXTS] for entity in entities]
    vectors = embed([text for texts in contexts for text in texts])
    centres = np.add.reduceat(vectors, np.cumsum([0, *map(len, contexts[:-1])]))
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    for query, cosines in zip(queries, embed([query.text for query in queries]) @ centres.T, strict=True):
        nearest = np.argsort(-cosines, kind="stable")[:PHRASES]
        expansions[query.id] += [f"{entities[i].name} {terms_of(query)}" for i in nearest if cosines[i] >= SIMILAR]
    return expansions
