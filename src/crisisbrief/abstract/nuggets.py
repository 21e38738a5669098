"""Crisis2Sum's abstractor: extract facts for each query, group them, and make each group into event nuggets."""

import warnings
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from crisisbrief.abstract.prompts import chunks, fit, room
from crisisbrief.abstract.summaries import summary_prompt
from crisisbrief.abstract.writer import Writer
from crisisbrief.errors import require
from crisisbrief.models.embedder import Embedder
from crisisbrief.models.llm import Prompt, count_tokens
from crisisbrief.models.messages import DATA_RULE, listed, listing
from crisisbrief.records import Candidate, Query
from crisisbrief.text import LIMIT, words

SYSTEM = (
    "You extract facts for disaster response organisations. List every fact in the posts that answers the question, "
    "and no others. Each fact is one short, complete sentence that keeps its places, numbers and dates. "
    "Start each fact with * and end it with the numbers of its posts, as in [1][3]. "
    f"If no post answers the question, reply: None. {DATA_RULE}"
)
EXAMPLE_POSTS = (
    "Crews have shut Quillon Bridge in both directions after a washout. Stay safe everyone",
    "Thinking of all my friends tonight, what a week",
    "Update: Vantry Lane is blocked by fallen trees until 7 pm. Quillon Bridge also closed",
    "Heads up, the Orlip Tunnel is flooded and buses are being turned back",
)
EXAMPLE_QUESTION = "Which routes cannot be used?"
EXAMPLE_FACTS = (
    "* Quillon Bridge is closed in both directions after a washout. [1][3]\n"
    "* Vantry Lane is blocked by fallen trees until 7 pm. [3]\n"
    "* The Orlip Tunnel is flooded. [4]"
)
EXAMPLE_WORDS = frozenset({"quillon", "vantry", "orlip", "washout", "fallen"})
SEPARATOR = "; "


def _request(question: str, posts: str) -> str:
    return f"{posts}\n\nQuestion: {question}\nFacts:"


def extraction_prompt(query: Query, posts: str) -> Prompt:
    """The paper's Table 10, with its one demonstration as an earlier turn."""
    demonstration = _request(EXAMPLE_QUESTION, listing(EXAMPLE_POSTS)), EXAMPLE_FACTS
    return Prompt(SYSTEM, _request(query.text, posts), demonstration=demonstration)


def _without_example(reply: str, prompt: Prompt) -> str:
    """Small models repeat the demonstration. It must not reach a report even when the check is off."""
    example_only = EXAMPLE_WORDS.difference(*map(words, listed(prompt.user)))
    return "\n".join(line for line in reply.splitlines() if example_only.isdisjoint(words(line)))


def extract_facts(
    writer: Writer, clusters: Sequence[tuple[Query, Sequence[Candidate]]], pieces: Sequence[Candidate]
) -> list[list[Candidate]]:
    """For each query that has posts, the checked facts that they give. `pieces` are the posts' own sentences."""
    asked = [(query, *fit(writer.model, partial(extraction_prompt, query), posts)) for query, posts in clusters]
    asked = [(query, prompt, shown) for query, prompt, shown in asked if shown]
    replies = writer.ask([prompt for _, prompt, _ in asked], [query.text for query, _, _ in asked])
    found = []
    for (_, prompt, shown), reply in zip(asked, replies, strict=True):
        parts = [piece for piece in pieces if any(piece.text in post.text != piece.text for post in shown)]
        found.append(writer.facts(_without_example(reply, prompt), [*shown, *parts]))
    return found


def distinct(groups: Iterable[Sequence[Candidate]]) -> list[list[Candidate]]:
    """The groups, with a fact that several hold left in the first alone."""
    first: dict[tuple[str, ...], Candidate] = {}
    return [[fact for fact in group if first.setdefault(tuple(words(fact.text)), fact) is fact] for group in groups]


def _joined(facts: Sequence[Candidate]) -> Candidate:
    return Candidate(
        text=SEPARATOR.join([*(fact.text.removesuffix(".") for fact in facts[:-1]), facts[-1].text]),
        sources=tuple(dict.fromkeys(source for fact in facts for source in fact.sources)),
        time=max((fact.time for fact in facts if fact.time), default=None),
        generated=True,
    )


def concatenate(groups: Iterable[Sequence[Candidate]]) -> list[Candidate]:
    """Each group's facts, joined in order into nuggets of at most 200 characters."""
    runs: list[list[Candidate]] = []
    for group in distinct(groups):
        for position, fact in enumerate(group):
            if position and len(_joined([*runs[-1], fact]).text) <= LIMIT:
                runs[-1].append(fact)
            else:
                runs.append([fact])
    return [_joined(run) for run in runs]


def cluster(facts: Sequence[Candidate], embed: Embedder) -> list[list[Candidate]]:
    """Affinity propagation over the facts' cosines (Frey and Dueck 2007). Without exemplars, each fact stands alone."""
    if not facts:
        return []
    vectors = embed([fact.text for fact in facts])
    propagation = require("sklearn.cluster", "research").AffinityPropagation(affinity="precomputed", random_state=0)
    with warnings.catch_warnings(action="ignore"):  # of ties, and of no convergence, which gives the label -1
        labels = propagation.fit_predict(vectors @ vectors.T)
    labels = np.where(labels < 0, -1 - np.arange(len(facts)), labels)
    return [[facts[at] for at in np.flatnonzero(labels == label).tolist()] for label in dict.fromkeys(labels.tolist())]


def _fusion_prompt(facts: Sequence[Candidate]) -> Prompt:
    listed_facts = listing(fact.text for fact in facts)
    return summary_prompt(listed_facts)._replace(max_tokens=2 * count_tokens(listed_facts))


def fuse(writer: Writer, topics: Sequence[Sequence[Candidate]], posts: Sequence[Candidate]) -> list[list[Candidate]]:
    """Each topic's facts rewritten together, and checked against the posts behind them.

    A fact whose post no surviving sentence cites stays as it was, so a failed fusion loses nothing.
    """
    space = room(writer.model, summary_prompt)
    groups = [group for topic in topics for group in chunks(topic, space)]
    several = [group for group in groups if len(group) > 1]
    replies = writer.ask([_fusion_prompt(group) for group in several], "fused facts, which are given unfused")
    fused = []
    for group, reply in zip(several, replies, strict=True):
        sources = {source for fact in group for source in fact.sources}
        sentences = writer.facts(reply, [post for post in posts if post.sources[0] in sources])
        cited = {source for sentence in sentences for source in sentence.sources}
        fused.append(sentences + [fact for fact in group if fact.sources[0] not in cited])
    return fused + [group for group in groups if len(group) == 1]
