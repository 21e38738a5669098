"""The statements behind a line. A passage is known by its wording, so a repost is never new word."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cached_property
from hashlib import blake2b
from itertools import compress

import numpy as np
import polars as pl

from crisisbrief import text
from crisisbrief.claims.linking import Passage, Statement
from crisisbrief.claims.reader import WIDTH
from crisisbrief.claims.subjects import name_of, same_subject
from crisisbrief.records.lines import Line
from crisisbrief.situation.ledger import Ledger
from crisisbrief.tables import SAME_MEANING, Array


class Evidence:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger

    @cached_property
    def _prints(self) -> dict[str, str]:
        texts = pl.Series([passage.text for passage in self.ledger.passages], dtype=pl.String)
        wordings = pl.select(text.wording(pl.lit(texts))).to_series()
        return {
            each: blake2b(wording.encode(), digest_size=6).hexdigest()
            for each, wording in zip(texts, wordings, strict=True)
        }

    def fingerprint(self, passage: Passage) -> str:
        return self._prints.get(passage.text, "")

    @cached_property
    def _vectors(self) -> Array:
        return np.array([each.reading.vector for each in self.ledger.passages]).reshape(-1, WIDTH)

    @cached_property
    def _by_source(self) -> dict[str, list[Passage]]:
        found = defaultdict(list)
        for passage in self.ledger.passages:
            for source in passage.sources:
                found[source].append(passage)
        return found

    def like(self, vector: Array) -> list[Passage]:
        """The passages that may mean the same."""
        return list(compress(self.ledger.passages, (self._vectors @ vector >= SAME_MEANING).tolist()))

    def of_posts(self, ids: Iterable[str]) -> set[Passage]:
        return {passage for id in ids for passage in self._by_source.get(id, ())}

    @cached_property
    def _spellings(self) -> dict[tuple[str, str], str]:
        return {
            (key.partition(":")[0], each.claim.span): key
            for key, statements in self.ledger.entries.items()
            for each in statements
            if "." in each.claim.kind and each.claim.scope != "all"
        }

    def key(self, line: Line) -> str:
        """A subject's key comes from its first spelling, which a late post can change. So its name is looked up."""
        if line.kind != "status":
            return line.topic if line.kind == "figure" else line.entry.key
        family = line.topic.partition(":")[0]
        if key := self._spellings.get((family, line.subject)):
            return key
        name = name_of(family, line.subject)
        spelt = ((span, key) for (of, span), key in self._spellings.items() if of == family)
        return next((key for span, key in spelt if same_subject(name_of(family, span), name)), line.topic)

    def keys(self, line: Line) -> tuple[str, ...]:
        """With those that also bear on the line: people in shelters are evacuated, and some word is on all roads."""
        key = self.key(line)
        if line.kind == "status":
            return key, f"{key.partition(':')[0]}:*"
        return (key, "count:sheltered") if key == "count:evacuated" else (key,)

    def statements(self, line: Line, end: datetime | None = None) -> Sequence[Statement]:
        """All that was said on the subject of a figure, status or lead, before `end`."""
        found = (each for key in self.keys(line) for each in self.ledger.entries.get(key, ()))
        return [each for each in found if end is None or each.passage.order < end]

    def seen(self, statements: Sequence[Statement]) -> frozenset[str]:
        return frozenset(self.fingerprint(each.passage) for each in statements)
