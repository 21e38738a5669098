"""An incident's posts, and all that has been worked out from them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from os import PathLike
from typing import Any

import numpy as np
import polars as pl

from crisisbrief import corpus
from crisisbrief.api.analysis import Analysis
from crisisbrief.claims import labels, sieve
from crisisbrief.claims.documents import asides
from crisisbrief.claims.incident import identify
from crisisbrief.claims.linking import Passage
from crisisbrief.claims.reader import Reader
from crisisbrief.claims.silence import last_silence
from crisisbrief.claims.survivors import survivors
from crisisbrief.claims.tagger import load_tagger
from crisisbrief.corpus.days import divide_by_days
from crisisbrief.errors import CrisisbriefError, check_choice
from crisisbrief.models.embedder import Embedder, Vectors
from crisisbrief.models.reranker import Reranker
from crisisbrief.read import expired, read, unseen
from crisisbrief.records import HAZARDS, Tally
from crisisbrief.records.posts import POSTS, Reading
from crisisbrief.records.track import Day
from crisisbrief.retrieve.queries import Queries, load_queries
from crisisbrief.tagging import language

BATCH = 100_000  # posts; bounds the memory that the first stage needs
AT_ONCE = 2  # batches; much of the work on one uses a single core


class Stream:
    """Add posts as they come, and report at any time. Each post is cleaned, screened and encoded only once."""

    def __init__(
        self,
        *,
        timezone: str | None = None,
        groups: str | PathLike[str] | None = None,
        reader: Reader | None = None,
        embedder: Embedder | None = None,
        reranker: Reranker | None = None,
    ) -> None:
        self.zone = corpus.time_zone(timezone)
        self.tagger = load_tagger(groups, reader)
        self.embed, self.reranker = Vectors(embedder), reranker
        self.posts = pl.DataFrame(schema=POSTS)
        self.pieces = self._screen(self.posts)
        self._skipped: Counter[str] = Counter()
        self.notices: list[str] = []
        self._withdrawn: set[str] = set()
        self._memory: dict[Any, Any] = {}

    def add(
        self, inputs: Any, *, columns: Mapping[str, str | Sequence[str]] | None = None, day_first: bool | None = None
    ) -> "Stream":
        """Read paths, dictionaries, frames or a `Reading`. A post that is already here changes nothing."""
        reading = (
            inputs
            if isinstance(inputs, Reading)
            else read(inputs, zone=self.zone, columns=columns, day_first=day_first)
        )
        new = unseen(reading.posts, self.posts)
        with ThreadPoolExecutor(AT_ONCE) as pool:
            self.pieces = pl.concat([self.pieces, *pool.map(self._screen, new.iter_slices(BATCH))])
        self.posts = pl.concat([self.posts, new])
        self._skipped.update(reading.tally.skipped)
        self.notices = list(dict.fromkeys([*self.notices, *reading.notices]))
        self.withdraw(reading.withdrawn)
        return self

    def withdraw(self, ids: Iterable[str]) -> None:
        """Take posts out for good, as when an alert is cancelled."""
        self._withdrawn.update(ids)
        if self._withdrawn:
            kept = ~pl.col("id").is_in(list(self._withdrawn))
            self.posts, self.pieces = self.posts.filter(kept), self.pieces.filter(kept)

    def analyse(
        self,
        *,
        title: str | None = None,
        hazard: str | None = None,
        queries: Queries = None,
        period: str | Sequence[Day] = "day",
        facts: int = 32,
        as_of: datetime | str | None = None,
    ) -> Analysis:
        """Run the cascade over the posts so far. Any number of methods can then report from the result."""
        if hazard is not None:
            check_choice("hazard", hazard, HAZARDS)
        if facts < 1:
            raise CrisisbriefError(f"A report cannot have {facts} facts. Ask for one or more.")
        if self.pieces.is_empty():
            raise CrisisbriefError(
                f"None of the {len(self.posts):,} posts holds a word, so there is nothing to report. "
                "If the wrong column was read, name the right one with --column text=NAME."
            )
        moment = None if as_of is None else corpus.moment(as_of, self.zone)
        known = self.posts if moment is None else self.posts.filter((pl.col("time") <= moment).fill_null(True))
        times = known["time"]
        position, spans = (
            corpus.divide(times, period, self.zone) if isinstance(period, str) else divide_by_days(times, period)
        )
        posts = known.with_columns(period=position).drop_nulls("period")
        pieces = self.pieces.join(posts.select("id", "period"), on="id")
        if pieces.is_empty() and moment:
            raise CrisisbriefError(
                f"No post is as early as {moment:%Y-%m-%d %H:%M %Z}. Choose a later time for --as-of."
            )
        pieces = pieces.with_columns(family=corpus.families(pieces))
        whole, read = self.cascade(pieces)
        silence = last_silence(posts["time"])
        earlier = (pl.col("times").list.max() < silence.end).fill_null(False) if silence else pl.lit(False)
        incident = identify(whole.filter(~earlier), title, hazard, self._hazards(read.filter(~earlier)))
        needs = load_queries(incident.hazard, queries)
        is_aside = pl.col("text").is_in(asides(posts, incident.own)) | (earlier & ~pl.col("urgent"))
        whole = whole.with_columns(unrelated=is_aside | incident.unrelated(whole["text"]))
        passages = whole if len(spans) == 1 else corpus.by_period(pieces, whole)
        left_out = {
            "outside the listed days": position.null_count(),
            "later than --as-of": len(self.posts) - len(known),
        }
        return Analysis(
            passages=passages,
            posts=posts,
            read=self._records(whole.join(read, on="family", how="semi").with_columns(earlier=earlier)),
            as_of=moment or posts.select(pl.max("time")).item(),
            spans=spans,
            incident=incident,
            queries=needs,
            count=facts,
            timezone=self.zone.key,
            tally=self.tally(passages, left_out),
            notices=(*([silence.notice(self.zone)] if silence else ()), *self.notices, *expired(posts, self.zone)),
            tagger=self.tagger,
            embed=self.embed,
            reranker=self.reranker,
            memory=self._memory,
        )

    def cascade(self, pieces: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The tagged passages of pieces that have their `family`, whatever their periods; and those that were read."""
        passages = corpus.merge_copies(pieces.with_columns(period=pl.lit(0, pl.Int32)))
        read = survivors(passages)
        return self.tagger.confirm(passages, read), read

    def _records(self, read: pl.DataFrame) -> list[Passage]:
        readings = self.tagger.reader(read["text"].to_list())
        return [
            Passage(
                text=row["text"],
                sources=tuple(row["sources"]),
                times=tuple(row["times"]),
                reading=reading,
                groups=tuple(row["groups"]),
                language=row["language"],
                cut=row["cut"],
                unrelated=row["unrelated"],
                earlier=row["earlier"],
                urgency=row["urgency"],
                reposted=any(row["reposts"]),
            )
            for row, reading in zip(read.iter_rows(named=True), readings, strict=True)
        ]

    def _hazards(self, read: pl.DataFrame) -> dict[str, float]:
        """Each hazard's share of the reports that name one."""
        readings = self.tagger.reader(read["text"].to_list())
        votes = sum((each.hazards[1:] * each.useful for each in readings), np.zeros(len(labels.HAZARDS) - 1))
        return dict(zip(labels.HAZARDS[1:], (votes / votes.sum()).tolist(), strict=True)) if votes.sum() >= 0.5 else {}

    def tally(self, passages: pl.DataFrame, left_out: Mapping[str, int]) -> Tally:
        """What became of the input, given the passages that its pieces were merged into."""
        merged = passages["sources"].explode().n_unique() - passages["sources"].list.first().n_unique()
        skipped = self._skipped + Counter(left_out)
        return Tally(
            read=len(self.posts) - sum(left_out.values()), merged=merged, skipped=dict(sorted(skipped.items()))
        )

    def _screen(self, posts: pl.DataFrame) -> pl.DataFrame:
        """The first stage, which reads every post."""
        pieces = corpus.split(posts)
        distinct = pieces.select("text", "wording").unique("text")
        screened = sieve.screen(distinct["wording"]).with_columns(distinct["text"], language.detect(distinct["text"]))
        return pieces.join(screened, on="text")
