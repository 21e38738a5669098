"""`ask`: a typed question in, ranked and cited posts out."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from msgspec.structs import asdict, replace

from crisisbrief.api.analysis import Analysis
from crisisbrief.api.stream import Stream
from crisisbrief.errors import CrisisbriefError
from crisisbrief.records import Entry, Period, Post, Report
from crisisbrief.records.posts import posts_by_id
from crisisbrief.render import check_audience, terminal
from crisisbrief.render.data import encode
from crisisbrief.render.privacy import hide_in
from crisisbrief.render.public import for_public
from crisisbrief.retrieve.index import Index, best
from crisisbrief.retrieve.terms import terms
from crisisbrief.retrieve.weighting import dfreeklim
from crisisbrief.situation.answers import answers, standing
from crisisbrief.tables import SAME_MEANING, Array
from crisisbrief.text import quote, words
from crisisbrief.text.likeness import Claim

LONGEST_QUESTION = 300  # characters
MATCHED = 200  # passages found by the question's words
ENCODED = 12  # of those, for the encoder to read
BY_MEANING = 300  # the most useful passages, which are found even if they share no word with the question
SAME_QUESTION = 0.75  # the cosine from which a question is one of the report's own
ANSWERS = 0.65  # the fit from which a passage is shown
BEHIND = 0.25  # how far its fit may trail the best
POSTS_AN_ANSWER = 5
ASKING = frozenset(terms("people person anyone someone get go know tell find need happen place status latest current"))


class Answer(Entry, frozen=True, kw_only=True):
    score: float
    urgent: bool  # one of its posts calls for help
    posts: tuple[Post, ...]  # the leading sources


class _Answered(Report, frozen=True, kw_only=True):
    answers: tuple[Answer, ...]


def hide_answer(answer: Answer) -> Answer:
    """The answer without private contact details, as a report would show it."""
    return hide_in(answer, answer.posts, set(answer.sources) if answer.urgent else ())


def show_answers(answers: Sequence[Answer], timezone: str) -> None:
    terminal.show_answers(answers, {post.id: post for answer in answers for post in answer.posts}, timezone)


def as_json(answers: Sequence[Answer]) -> bytes:
    return encode(answers)


class Questions:
    """An incident's passages, indexed once for any number of questions."""

    def __init__(self, analysis: Analysis) -> None:
        worth = pl.max_horizontal(pl.col("useful") * pl.col("topical"), "urgency")
        self._passages = analysis.passages.filter(~pl.col("unrelated")).select(
            "text", "sources", "first", worth=worth, recency=pl.col("first").rank().fill_null(0) / pl.len()
        )
        self._posts, self._embed = analysis.posts, analysis.tagger.reader.embed
        self._queries, self._analysis = analysis.queries, analysis
        self._calls = set(analysis.passages.filter("urgent")["sources"].explode())
        self._index = Index(self._passages["text"])
        self._worth = self._passages["worth"].to_numpy()
        self._recency = self._passages["recency"].to_numpy()
        self._useful = best(np.arange(len(self._worth)), self._worth, BY_MEANING).rows
        self._vectors = self._embed(self._passages["text"].gather(self._useful).to_list())

    @cached_property
    def _standing(self) -> Period:
        return standing(self._analysis.scene, self._analysis.ledger)

    def answer(self, question: str, count: int = 8, *, reviewed: Period | None = None) -> list[Answer]:
        """The best answers, with contact details as written. An empty list means that nothing was found.

        Figures and statuses come from the ledger, or else from a `reviewed` period.
        """
        if not 0 < len(question.strip()) <= LONGEST_QUESTION:
            raise CrisisbriefError(f"Ask a question of 1 to {LONGEST_QUESTION} characters.")
        meaning, rarity = self._embed([question])[0], self._rarity(question)
        usual = self._usual_words(meaning)
        found = self._passages[self._candidates(f"{question} {usual}", meaning)].rows(named=True)
        texts = [passage["text"] for passage in found]
        vectors = self._embed(texts)
        fit = self._fit(texts, meaning, rarity, usual) + 0.2 * np.array([passage["worth"] for passage in found])
        score = fit + 0.15 * np.array([passage["recency"] for passage in found])
        least = max(ANSWERS, fit.max(initial=0) - BEHIND)
        copies: dict[int, list[int]] = {}
        for at in (int(at) for at in np.argsort(-score, kind="stable") if fit[at] >= least):
            close = (other for other in copies if vectors[other] @ vectors[at] >= SAME_MEANING)
            original = next((other for other in close if Claim.of(texts[other]).supports(Claim.of(texts[at]))), at)
            copies.setdefault(original, []).append(at)
        rarest = max(rarity, key=rarity.__getitem__, default="")
        held = dict.fromkeys(answers(self._analysis.scene, reviewed or self._standing, question), 2.0)
        told = {source for entry in held for source in entry.sources}
        # Where the ledger answers, other posts' counts and states would only be stale rivals to it.
        fresh = (
            at for at in copies if not held or not (self._has_claims(texts[at]) or found[at]["sources"][0] in told)
        )
        quoted = {_quoted([found[i] for i in copies[at]], rarest): float(score[at]) for at in fresh}
        return self._cited(list((held | quoted).items())[:count])

    def for_public(self, found: Sequence[Answer]) -> list[Answer]:
        """They are hidden as part of the whole report, which knows every caller's name and address."""
        report = self._analysis.report()
        posts = report.posts | {post.id: post for answer in found for post in answer.posts}
        calls = [id for each in found for id in each.sources if id in self._calls or (each.urgent and not each.key)]
        answered = _Answered(**asdict(replace(report, posts=posts)), answers=tuple(found))
        return list(for_public(answered, calls).answers)

    def _has_claims(self, text: str) -> bool:
        return bool(self._analysis.tagger.reader([text])[0].claims)

    def _fit(self, texts: Sequence[str], meaning: Array, rarity: Mapping[str, float], usual: str) -> Array:
        """Closeness in meaning, and the share of the question's words; or, for less, the same for the usual words."""
        vectors, said = self._embed(texts), [set(terms(text)) for text in texts]
        shared = np.array([sum(rarity.get(term, 0) for term in each) for each in said]) / (sum(rarity.values()) or 1)
        fit = vectors @ meaning + 0.3 * shared**2  # "closed" alone says little about "is the airport closed?"
        if not usual:
            return fit
        shared = np.array([min(2, len(each.intersection(terms(usual)))) / 2 for each in said])
        return np.maximum(fit, 0.85 * (vectors @ self._embed([usual])[0] + 0.3 * shared))

    def _usual_words(self, meaning: Array) -> str:
        """If the report asks the same, its search terms. The encoder does not know that "boil" speaks of safe water."""
        closeness = self._embed([query.text for query in self._queries]) @ meaning
        return self._queries[int(closeness.argmax())].terms if closeness.max() >= SAME_QUESTION else ""

    def _candidates(self, question: str, meaning: Array) -> list[int]:
        hits = self._index.search(question, MATCHED, dfreeklim)
        promise = np.maximum(hits.scores, 0.01) * (0.7 + 0.3 * self._worth[hits.rows] + 0.15 * self._recency[hits.rows])
        by_words, by_meaning = best(hits.rows, promise, ENCODED), best(self._useful, self._vectors @ meaning, ENCODED)
        return sorted({*by_words.rows.tolist(), *by_meaning.rows.tolist()})

    def _rarity(self, question: str) -> dict[str, float]:
        """The inverse document frequency of each term that says what the question is about."""
        size = len(self._index)
        return {
            term: float(np.log((size + 2) / (len(self._index.search(word, size).rows) + 1)))
            for word in words(question)
            for term in terms(word)
            if term not in ASKING
        }

    def _cited(self, scored: Sequence[tuple[Entry, float]]) -> list[Answer]:
        posts = posts_by_id(self._posts, (id for entry, _ in scored for id in entry.sources[:POSTS_AN_ANSWER]))
        return [
            Answer(
                **asdict(entry),
                score=round(score, 3),
                urgent=not self._calls.isdisjoint(entry.sources),
                posts=tuple(posts[id] for id in entry.sources[:POSTS_AN_ANSWER] if id in posts),
            )
            for entry, score in scored
        ]


def _quoted(same: Sequence[Mapping[str, Any]], around: str) -> Entry:
    """The first of several passages that say the same, with the sources of all."""
    return Entry(
        text=quote(same[0]["text"], around=max(same[0]["text"].lower().find(around), 0)),
        sources=tuple(dict.fromkeys(id for passage in same for id in passage["sources"])),
        time=min((passage["first"] for passage in same if passage["first"]), default=None),
    )


def ask(
    inputs: Any,
    question: str,
    *,
    title: str | None = None,
    as_of: datetime | str | None = None,
    count: int = 8,
    timezone: str | None = None,
    columns: Mapping[str, str] | None = None,
    day_first: bool | None = None,
    contacts: bool = False,
    public: bool = False,
) -> list[Answer]:
    """The ledger's answer and the best posts, or an empty list. `inputs` are as for `report`, or a `Stream`."""
    check_audience(contacts=contacts, public=public)
    if not isinstance(inputs, Stream):
        inputs = Stream(timezone=timezone).add(inputs, columns=columns, day_first=day_first)
    questions = Questions(inputs.analyse(title=title, period="all", as_of=as_of))
    found = questions.answer(question, count)
    if public and found:
        return questions.for_public(found)
    return found if contacts else [hide_answer(answer) for answer in found]
