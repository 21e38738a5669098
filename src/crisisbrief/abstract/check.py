"""Tie each generated sentence to the posts that support it, or leave it out."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from crisisbrief.abstract.details import mismatch
from crisisbrief.abstract.replies import Statement
from crisisbrief.models.entailment import Judge
from crisisbrief.records import Candidate
from crisisbrief.text import LIMIT, words

TRIED = 4  # posts that a sentence is compared with
LEAST_OVERLAP = 0.25
ENTAILED = 0.5
CLAUSE = re.compile(r"; |, (?:and|but|while|whereas) (?=(?:\S+ ){3})")

NO_SOURCE = "with no source"
NOT_ENTAILED = "that the source does not entail"
TOO_LONG = f"longer than {LIMIT} characters"


def stems(text: str) -> set[str]:
    return {word[:5] for word in words(text)}


class Evidence:
    """The posts that a text may rest on, by their position in the prompt."""

    def __init__(self, posts: Mapping[int, Candidate]) -> None:
        self._posts = posts
        self._stems = {position: stems(post.text) for position, post in posts.items()}
        self._counts = Counter(stem for found in self._stems.values() for stem in found)

    def nearest(self, statement: Statement) -> list[Candidate]:
        """The posts that hold most of the statement's rarer words. A citation only breaks near ties."""
        size = len(self._posts)
        weights = {stem: math.log(2 + size / max(self._counts[stem], 1)) for stem in stems(statement.text)}
        whole = math.fsum(weights.values())
        ranked = sorted(
            (-share - 0.1 * (position in statement.cited), position)
            for position, found in self._stems.items()
            if (share := math.fsum(weights[stem] for stem in found & weights.keys()) / whole) >= LEAST_OVERLAP
        )
        return [self._posts[position] for _, position in ranked[:TRIED]]


def _verdicts(claims: Sequence[Statement], evidence: Evidence, judge: Judge | None) -> list[list[Candidate] | str]:
    """For each claim, the posts that support it, or the reason why none does."""
    nearest = [[] if len(claim.text) > LIMIT else evidence.nearest(claim) for claim in claims]
    faults = [
        [judge and mismatch(claim.text, post.text, judge.is_common) for post in posts]
        for claim, posts in zip(claims, nearest, strict=True)
    ]
    pairs = [
        (post.text, claim.text)
        for claim, posts, found in zip(claims, nearest, faults, strict=True)
        for post, fault in zip(posts, found, strict=True)
        if not fault and post.text != claim.text
    ]
    chance = dict(zip(pairs, judge(pairs), strict=True)) if judge else {}
    verdicts: list[list[Candidate] | str] = []
    for claim, posts, found in zip(claims, nearest, faults, strict=True):
        sound = [post for post, fault in zip(posts, found, strict=True) if not fault]
        support = [post for post in sound if chance.get((post.text, claim.text), 1) >= ENTAILED]
        reason = TOO_LONG if len(claim.text) > LIMIT else (found[0] or NOT_ENTAILED) if posts else NO_SOURCE
        verdicts.append(support[: None if judge else 1] or reason)
    return verdicts


def _fact(text: str, support: Sequence[Candidate]) -> Candidate:
    return Candidate(
        text=text,
        sources=tuple(dict.fromkeys(source for post in support for source in post.sources)),
        time=min((post.time for post in support if post.time), default=None),
        score=support[0].score,
        relevance=support[0].relevance,
        generated=True,
    )


def ground(
    statements: Sequence[Statement], posts: Mapping[int, Candidate], judge: Judge | None
) -> tuple[list[Candidate], Counter[str]]:
    """The supported statements as facts, and a count of the others by reason. Without a judge they are only cited."""
    distinct = list({tuple(words(s.text)): s for s in statements}.values())
    verdicts = _verdicts(distinct, Evidence(posts), judge)
    facts = [_fact(s.text, v) for s, v in zip(distinct, verdicts, strict=True) if not isinstance(v, str)]
    return facts, Counter(v for v in verdicts if isinstance(v, str))
