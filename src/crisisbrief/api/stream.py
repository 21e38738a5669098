"""An incident's posts, and all that has been worked out from them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from typing import Any

import polars as pl

from crisisbrief import corpus, signals
from crisisbrief.api.analysis import Analysis
from crisisbrief.corpus.days import divide_by_days
from crisisbrief.errors import CrisisbriefError, check_choice
from crisisbrief.models.embedder import Vectors
from crisisbrief.read import Reading, read, unseen
from crisisbrief.records import HAZARDS, Tally
from crisisbrief.records.track import Day
from crisisbrief.retrieve.queries import Queries, load_queries
from crisisbrief.situation.incident import identify
from crisisbrief.tables import POSTS
from crisisbrief.tagging import load_tagger

BATCH = 100_000  # posts; bounds the memory that the first stage needs
AT_ONCE = 2  # batches; much of the work on one uses a single core


class Stream:
    """Add posts as they come, and report at any time. Each post is cleaned, screened and encoded only once."""

    def __init__(self, *, timezone: str | None = None, groups: str | PathLike[str] | None = None) -> None:
        self.zone = corpus.time_zone(timezone)
        self.tagger = load_tagger(groups)
        self.embed = Vectors()
        self.posts = pl.DataFrame(schema=POSTS)
        self.pieces = self._screen(self.posts)
        self._skipped: Counter[str] = Counter()
        self.notices: list[str] = []
        self._withdrawn: set[str] = set()
        self._memory: dict[Any, Any] = {}

    def add(self, inputs: Any, *, columns: Mapping[str, str] | None = None, day_first: bool | None = None) -> "Stream":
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
        times = self.posts["time"]
        position, spans = (
            corpus.divide(times, period, self.zone) if isinstance(period, str) else divide_by_days(times, period)
        )
        posts = self.posts.with_columns(period=position).drop_nulls("period")
        passages = corpus.merge_copies(self.pieces.join(posts.select("id", "period"), on="id"))
        incident = identify(passages, title, hazard)
        needs = load_queries(incident.hazard, queries)
        passages = passages.with_columns(foreign=incident.foreign(passages["text"]))
        passages = signals.in_context(passages, incident.title)
        passages = self.tagger.confirm(passages, self.embed)
        return Analysis(
            passages=passages,
            posts=posts,
            spans=spans,
            incident=incident,
            queries=needs,
            count=facts,
            timezone=self.zone.key,
            tally=self.tally(passages, outside=position.null_count()),
            notices=tuple(self.notices),
            tagger=self.tagger,
            embed=self.embed,
            memory=self._memory,
        )

    def tally(self, passages: pl.DataFrame, outside: int = 0) -> Tally:
        """What became of the input, given the passages that its pieces were merged into."""
        merged = passages["sources"].explode().n_unique() - passages["sources"].list.first().n_unique()
        skipped = self._skipped + Counter({"outside the listed days": outside})
        return Tally(read=len(self.posts) - outside, merged=merged, skipped=dict(sorted(skipped.items())))

    def _screen(self, posts: pl.DataFrame) -> pl.DataFrame:
        """The first stage, which reads every post."""
        pieces = corpus.split(posts)
        distinct = pieces.select("text", "wording").unique("text")
        screened = (
            distinct.select("text")
            .hstack(signals.skim(distinct["wording"]))
            .hstack(self.tagger.screen(distinct["text"], distinct["wording"]))
        )
        return pieces.join(screened, on="text")
