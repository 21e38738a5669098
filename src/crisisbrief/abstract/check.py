"""Tie each generated sentence to the posts that support it, or leave it out."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from crisisbrief.abstract.clauses import clauses
from crisisbrief.abstract.details import closest_sentence, mismatch
from crisisbrief.abstract.replies import Statement
from crisisbrief.abstract.terms import spelled_out
from crisisbrief.models.entailment import Judge
from crisisbrief.records import Candidate
from crisisbrief.text import LIMIT, words

TRIED = 4  # posts that a sentence is compared with, beside those that it cites
LEAST_OVERLAP = 0.2
ENTAILED = 0.6
# A report reorders facts, so the reader would take "he" for someone in the line above.
DANGLING = re.compile(r"(?:He|She|They|His|Her|Their|These)\b|\S+ (?:[a-z]+ ){0,2}s?he\b")

NO_SOURCE = "with no source"
NOT_ENTAILED = "not entailed by the source"
UNCLEAR = "unclear without the sentence before"
TOO_LONG = f"longer than {LIMIT} characters"


def stems(text: str) -> set[str]:
    return {word[:5] for word in words(spelled_out(text))}


class Evidence:
    """The posts that a text may rest on, by their position in the prompt."""

    def __init__(self, posts: Mapping[int, Candidate]) -> None:
        self._posts = posts
        self._stems = {position: stems(post.text) for position, post in posts.items()}
        self._counts = Counter(stem for found in self._stems.values() for stem in found)

    def nearest(self, claim: Statement) -> list[Candidate]:
        """The posts that hold most of the claim's rarer words, the shortest first among equals; then those cited."""
        weights = {stem: math.log(2 + len(self._posts) / max(self._counts[stem], 1)) for stem in stems(claim.text)}
        least = LEAST_OVERLAP * math.fsum(weights.values())
        ranked = sorted(
            (-overlap, len(self._posts[position].text), position)
            for position, found in self._stems.items()
            if (overlap := math.fsum(weights[stem] for stem in found & weights.keys())) > least
        )
        return [self._posts[at] for rank, (*_, at) in enumerate(ranked) if rank < TRIED or at in claim.cited[:TRIED]]


def _entailed(pairs: Sequence[tuple[str, str]], judge: Judge) -> set[tuple[str, str]]:
    """The pairs of post and claim in which the claim follows. A small model loses its way in a long, noisy post,
    so the post's closest sentence is tried too; the details have been compared with the whole post."""
    found = {(post, claim) for post, claim in pairs if post == claim}
    for premise in (lambda claim, post: post, closest_sentence):
        left = [pair for pair in pairs if pair not in found]
        chances = judge([(spelled_out(premise(claim, post)), spelled_out(claim)) for post, claim in left])
        found.update(pair for pair, chance in zip(left, chances, strict=True) if chance >= ENTAILED)
    return found


def verdicts(claims: Sequence[Statement], evidence: Evidence, judge: Judge | None) -> list[list[Candidate] | str]:
    """For each claim, the posts that each support all of it, or the reason why none does."""
    nearest = {claim: evidence.nearest(claim) for claim in claims if len(claim.text) <= LIMIT}
    if judge is None:
        return [nearest[claim][:1] or NO_SOURCE if claim in nearest else TOO_LONG for claim in claims]
    faults = {(post.text, claim.text): mismatch(claim.text, post.text) for claim in nearest for post in nearest[claim]}
    entailed = _entailed([pair for pair, fault in faults.items() if fault is None], judge)

    def verdict(claim: Statement) -> list[Candidate] | str:
        if not (posts := nearest.get(claim)):
            return NO_SOURCE if claim in nearest else TOO_LONG
        if DANGLING.match(claim.text):
            return UNCLEAR
        support = [post for post in posts if (post.text, claim.text) in entailed]
        return support or faults[posts[0].text, claim.text] or NOT_ENTAILED

    return [verdict(claim) for claim in claims]


def _parts(statement: Statement) -> list[Statement]:
    return [Statement(clause, statement.cited) for clause in clauses(statement.text)]


def _adds_nothing(fact: Candidate, other: Candidate) -> bool:
    return fact.sources[0] in other.sources and set(words(fact.text)) < set(words(other.text))


def _fact(text: str, support: Sequence[Candidate]) -> Candidate:
    # A passage with its surroundings adds no source to the passage alone.
    least = [post for post in support if not any(other.text in post.text != other.text for other in support)]
    return Candidate(
        text=text,
        sources=tuple(dict.fromkeys(source for post in least for source in post.sources)),
        time=min((post.time for post in least if post.time), default=None),
        score=least[0].score,
        relevance=least[0].relevance,
        generated=True,
    )


def ground(
    statements: Sequence[Statement], posts: Mapping[int, Candidate], judge: Judge | None
) -> tuple[list[Candidate], Counter[str]]:
    """The supported statements as facts, and a count of the others by reason. Without a judge they are only cited.

    A sentence that fails whole, because it is too long or draws on two posts, is tried again clause by clause.
    """
    evidence = Evidence(posts)
    whole = list({tuple(words(statement.text)): statement for statement in statements}.values())
    judged = dict(zip(whole, verdicts(whole, evidence, judge), strict=True))
    claims = [part for claim in whole for part in (_parts(claim) if isinstance(judged[claim], str) else [claim])]
    parts = [claim for claim in claims if claim not in judged]
    judged.update(zip(parts, verdicts(parts, evidence, judge), strict=True))
    outcomes = {claim.text: judged[claim] for claim in claims}
    facts = [_fact(text, verdict) for text, verdict in outcomes.items() if not isinstance(verdict, str)]
    informative = [fact for fact in facts if not any(_adds_nothing(fact, other) for other in facts)]
    return informative, Counter(verdict for verdict in outcomes.values() if isinstance(verdict, str))
