"""A stream after the cascade, ready for any method to report from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import accumulate
from os import PathLike
from typing import Any
from zoneinfo import ZoneInfo

import polars as pl

from crisisbrief.api.result import SituationReport
from crisisbrief.claims.incident import Incident
from crisisbrief.claims.linking import Linker, Passage
from crisisbrief.claims.tagger import Tagger
from crisisbrief.models.embedder import Embedder
from crisisbrief.models.llm import LanguageModel
from crisisbrief.models.reranker import Reranker
from crisisbrief.pipelines.table import Method, resolve
from crisisbrief.pipelines.task import Task
from crisisbrief.records import Candidate, Fact, Overview, Period, Post, Query, Span, Summary, Tally
from crisisbrief.records.lines import Ruling
from crisisbrief.records.posts import posts_by_id
from crisisbrief.records.report import POSTS_AN_ENTRY
from crisisbrief.situation.assemble import add_sections
from crisisbrief.situation.counties import UnknownAreaError, quiet_counties
from crisisbrief.situation.languages import unread_notice
from crisisbrief.situation.ledger import Ledger
from crisisbrief.situation.overview import overview
from crisisbrief.situation.review.evidence import Evidence
from crisisbrief.situation.review.ledger import Review
from crisisbrief.situation.scene import Scene, standing
from crisisbrief.tagging.places import Atlas
from crisisbrief.text import quote


def _answered(relevance: Mapping[str, float]) -> tuple[str, ...]:
    """The queries that a candidate answers, best first. A query's cluster also holds texts of next to no relevance."""
    best = max(relevance.values(), default=0.0)
    return tuple(
        sorted((query for query, score in relevance.items() if score >= best / 10), key=lambda q: -relevance[q])
    )


def _fact(candidate: Candidate, importance: float) -> Fact:
    return Fact(
        text=quote(candidate.text),
        sources=candidate.sources,
        time=candidate.time,
        importance=round(importance, 6),
        queries=_answered(candidate.relevance),
        generated=candidate.generated,
        section=None if candidate.doubtful else "lifelines",
    )


def facts_of(summary: Summary) -> tuple[Fact, ...]:
    """A method's ranking as facts, with importances that fall from 1 in its order."""
    scores = list(accumulate((max(candidate.score, 0.0) for candidate in summary.candidates), min))
    return tuple(
        _fact(candidate, score / scores[0] if scores[0] else 1 - rank / len(scores))
        for rank, (candidate, score) in enumerate(zip(summary.candidates, scores, strict=True))
    )


def _period(span: Span, summary: Summary) -> Period:
    """With only what the method gives."""
    further = tuple(_fact(each, each.score / (summary.candidates[0].score or 1)) for each in summary.further)
    return Period(
        **span._asdict(), facts=facts_of(summary), further=further, notices=summary.notices, graph=summary.graph
    )


@dataclass(frozen=True, kw_only=True)
class Analysis:
    passages: pl.DataFrame
    posts: pl.DataFrame
    read: Sequence[Passage]
    as_of: datetime | None
    spans: Sequence[Span]
    incident: Incident
    queries: Sequence[Query]
    count: int
    timezone: str
    tally: Tally
    notices: tuple[str, ...]
    tagger: Tagger
    embed: Embedder
    reranker: Reranker | None
    memory: dict[Any, Any]

    def task(self, period: int, *, llm: LanguageModel | None = None, reference: str | None = None) -> Task:
        """One period's work. Methods that are given the same task share its retrieval."""
        return Task(
            passages=self.passages.filter(period=period),
            posts=self.posts.filter(period=period),
            queries=self.queries,
            count=self.count,
            title=self.incident.title,
            hazard=self.incident.hazard,
            timezone=self.timezone,
            embed=self.embed,
            reranker=self.reranker,
            tagger=self.tagger,
            llm=llm,
            reference=reference,
        )

    @cached_property
    def scene(self) -> Scene:
        """What the sections are built from."""
        return Scene(
            passages=self.passages,
            posts=self.posts,
            read=self.read,
            as_of=self.as_of,
            spans=self.spans,
            incident=self.incident,
            queries=self.queries,
            atlas=Atlas(self.passages, self.posts, self.incident.title, self.memory),
            tagger=self.tagger,
        )

    @cached_property
    def linker(self) -> Linker:
        return Linker(self.incident, self.scene.atlas, self.read)

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger.of(self.read, self.linker)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.ledger)

    def review(self, rulings: Sequence[Ruling] = ()) -> Review:
        """The ledger under reviewers' strikes and corrections."""
        return Review(self.scene, self.linker, self.evidence, rulings)

    def report(
        self,
        method: str | Callable[..., Summary] = "brief",
        *,
        llm: LanguageModel | None = None,
        svi: str | PathLike[str] | None = None,
        review: Review | None = None,
    ) -> SituationReport:
        """The method's facts for each period, with every section beside them."""
        chosen, review = resolve(method), review or self.review()
        summaries = [review.summary(self._summary(chosen, at, llm)) for at in range(len(self.spans))]
        quoted = {
            quote(each.text): each.text for summary in summaries for each in (*summary.candidates, *summary.further)
        }
        scene = self.scene
        periods = add_sections(scene, review, list(map(_period, self.spans, summaries)), quoted)
        whole = overview(scene, review.ledger, periods[-1], ZoneInfo(self.timezone))
        counties, notices = None, (*unread_notice(scene), *self.notices)
        try:
            counties = None if svi is None else quiet_counties(scene, svi)
        except UnknownAreaError as error:
            notices += (str(error),)
        return SituationReport(
            title=self.incident.title,
            title_inferred=self.incident.inferred,
            hazard=self.incident.hazard,
            method=chosen.name,
            timezone=self.timezone,
            tally=self.tally,
            periods=periods,
            overview=whole,
            volume=tuple(self.posts["time"].drop_nulls().dt.truncate("1h").value_counts().sort("time").iter_rows()),
            quiet_counties=counties,
            notices=notices,
            posts=self._cited([*periods, whole]),
        )

    def _summary(self, method: Method, period: int, llm: LanguageModel | None) -> Summary:
        """The method's answer. A period whose posts have not changed since the stream's last report keeps its facts."""
        task = self.task(period, llm=llm)
        if llm is not None:  # a failed call must be tried again, and the replies have a cache of their own
            return method(task)
        content = task.posts["id"].hash().bitwise_xor(), task.passages.select("text", "first").hash_rows().bitwise_xor()
        state = content, tuple(method.settings.values()), task.title, task.hazard, task.count, tuple(task.queries)
        return standing(self.memory, (method.function, self.spans[period].start), state, lambda: method(task))

    def _cited(self, parts: Sequence[Period | Overview]) -> dict[str, Post]:
        ids = {source for part in parts for entry in part.entries() for source in entry.sources[:POSTS_AN_ENTRY]}
        return posts_by_id(self.posts, ids)
