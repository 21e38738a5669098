"""SCC (Rudra et al. 2018): an integer programme over content words and sub-events."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log2, log10
from typing import Any

import numpy as np

from crisisbrief.models.entities import SPACY, load_spacy
from crisisbrief.records import Candidate
from crisisbrief.select.coverage import Concept, cover
from crisisbrief.select.pool import by_saliency
from crisisbrief.text import quote

TEXT_WEIGHT, WORD_WEIGHT, SUB_EVENT_WEIGHT = 0.2, 0.5, 0.3
NOUNS = ("NOUN", "PROPN")


def word_weight(texts: int, total: int) -> float:
    """For a word that `texts` of `total` texts hold."""
    return (1 + log2(texts)) * log10(total / texts) if texts >= 5 else 0.0


def sub_event_weight(together: int, rarer: int) -> float:
    """The overlap of a noun and a verb, discounted where the counts are small."""
    if together < 5 or rarer < 10:
        return 0.0
    return together / rarer * together / (together + 1) * rarer / (rarer + 1)


def concepts_of(parsed: Any) -> set[Concept]:
    """A spaCy document's nouns, verbs and numerals, and each noun and verb of which one governs the other."""
    content = {t: t.lemma_.lower() for t in parsed if t.pos_ in (*NOUNS, "VERB", "NUM") and not t.is_stop}
    links = [pair for token in content if token.head in content for pair in ((token, token.head), (token.head, token))]
    events = {(content[noun], content[verb]) for noun, verb in links if noun.pos_ in NOUNS and verb.pos_ == "VERB"}
    return {(word,) for word in content.values()} | events


def weigh(concepts: Sequence[set[Concept]]) -> dict[Concept, float]:
    counts = Counter(concept for held in concepts for concept in held)
    words = {concept: word_weight(n, len(concepts)) for concept, n in counts.items() if len(concept) == 1}
    low, high = min(words.values(), default=0), max(words.values(), default=0)
    return {
        concept: WORD_WEIGHT * (words[concept] - low) / (high - low or 1)
        if concept in words
        else SUB_EVENT_WEIGHT * sub_event_weight(n, min(counts[word,] for word in concept))
        for concept, n in counts.items()
    }


@dataclass(frozen=True)
class Scc:
    spacy_model: str = SPACY

    def __call__(self, candidates: Sequence[Candidate], count: int) -> list[Candidate]:
        texts = (quote(candidate.text) for candidate in candidates)
        concepts = [concepts_of(parsed) for parsed in load_spacy(self.spacy_model).pipe(texts, disable=["ner"])]
        chosen = cover(np.full(len(candidates), TEXT_WEIGHT), concepts, weigh(concepts), count)
        return by_saliency(candidates[position] for position in chosen)
