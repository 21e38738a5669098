"""The groups that passages speak of: the reader's eight, EQUAL's keywords, or the user's own."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from os import PathLike

import numpy as np
import polars as pl

from crisisbrief.claims.labels import GROUPS
from crisisbrief.claims.reader import Reader, Reading
from crisisbrief.models.logistic import logit, sigmoid
from crisisbrief.tables import ON_TOPIC, Array
from crisisbrief.tagging import table10
from crisisbrief.tagging.lexicon import Hit, Lexicon, plain
from crisisbrief.tagging.mention import Mention
from crisisbrief.tagging.vocabulary import Group, lexicon_of, read_groups
from crisisbrief.text import wording

TAGGED = 0.3  # the reader's chance from which a passage has a group
CALL = 0.25  # and from which it is a call for help, if only a doubtful one
SIEVE_SHARE = 0.3  # of the log-odds of a call: the sieve and the reader are misled by different posts
UNREAD = 0.5  # what is left of the sieve's chance for a passage that the reader did not see


def _outside(hit: Hit, others: Collection[Hit]) -> bool:
    return not any(other.start <= hit.start and hit.end <= other.end and other is not hit for other in others)


def _urgency(screened: Array, readings: Sequence[Reading]) -> list[float]:
    read = logit(np.array([reading.flags["call"] for reading in readings]))
    return sigmoid((1 - SIEVE_SHARE) * read + SIEVE_SHARE * logit(screened.clip(0.01, 0.99))).tolist()


class Tagger:
    def __init__(self, groups: Mapping[str, Group], reader: Reader, ours: Mapping[str, Group] | None = None) -> None:
        """`ours` are the built-in groups, if `groups` are the user's."""
        self.groups, self.names, self.reader = dict(groups), tuple(groups), reader
        known = {name: {*group.words, *group.hints} for name, group in (ours or groups).items()}
        added = {name: {*group.words, *group.hints} - known.get(name, set()) for name, group in groups.items()}
        self._added = {name: phrases for name, phrases in added.items() if phrases}

    @cached_property
    def _lexicons(self) -> dict[str, Lexicon]:
        return {}

    def _lexicon(self, name: str) -> Lexicon:
        if name not in self._lexicons:
            group = self.groups[name]
            self._lexicons[name] = Lexicon({"words": group.words, "hints": group.hints, "except": group.exceptions})
        return self._lexicons[name]

    def confirm(self, passages: pl.DataFrame, read: pl.DataFrame) -> pl.DataFrame:
        """Screened passages with `groups`, `urgent` and `urgency`, and the reader's word on each `family` in `read`."""
        readings = self.reader(read["text"].to_list())
        verdicts = {name: [reading.flags[name] for reading in readings] for name in GROUPS}
        verdicts["call"] = _urgency(read["call"].to_numpy(), readings)
        verdicts |= {"useful": [each.useful for each in readings], "topical": [1 - each.grades[0] for each in readings]}
        table = pl.DataFrame(verdicts, schema=dict.fromkeys(verdicts, pl.Float32)).with_columns(read["family"])
        joined = passages.join(table, on="family", how="left", suffix="_read", maintain_order="left")
        trust = dict.fromkeys(GROUPS, UNREAD) | {"call": 0.0, "useful": 1.0, "topical": 1.0}
        chances = joined.with_columns(
            pl.coalesce(f"{name}_read", pl.col(name) * share).alias(name) for name, share in trust.items()
        ).select(passages.columns)
        holds = pl.DataFrame({name: self._holds(chances, name) for name in self.names})
        named = holds.select(
            pl.concat_list(pl.when(pl.nth(at)).then(pl.lit(name)) for at, name in enumerate(self.names))
        )
        return chances.with_columns(
            groups=named.to_series().list.drop_nulls(), urgent=pl.col("call") >= CALL, urgency="call"
        )

    def tag(self, texts: Sequence[str]) -> list[tuple[str, ...]]:
        """The groups of each text, all of them read."""
        table = pl.DataFrame({"text": texts}, schema={"text": pl.String}).with_row_index("family")
        unknown = table.with_columns(pl.lit(0.0, pl.Float32).alias(n) for n in ("call", "useful", "topical", *GROUPS))
        return [tuple(names) for names in self.confirm(unknown, unknown)["groups"]]

    def mentions(self, text: str, groups: Collection[str]) -> list[Mention]:
        """Where the text names a resource or one of `groups`."""
        resources = lexicon_of("resource").find(text)
        found = [Mention(hit.start, hit.end, "resource", hit.concept) for hit in resources if _outside(hit, resources)]
        return sorted(found + [Mention(*hit[:2], "group", name) for name in groups for hit in self._named(text, name)])

    def _named(self, text: str, name: str) -> list[Hit]:
        hits = self._lexicon(name).find(text)
        exceptions = [hit for hit in hits if hit.concept == "except"]
        for tier in ("words", "hints"):
            if named := [hit for hit in hits if hit.concept == tier and _outside(hit, exceptions)]:
                return [hit for hit in named if _outside(hit, named)]
        return []

    def _holds(self, passages: pl.DataFrame, name: str) -> pl.Series:
        """A phrase of the user's counts outside its exceptions: a word in any post, a hint only in a report."""
        holds = (passages[name] >= TAGGED).to_numpy().copy() if name in GROUPS else np.zeros(len(passages), dtype=bool)
        if name in self._added:
            hits = Lexicon({name: self._added[name]}).search(
                passages.select(plain(wording(pl.col("text")))).to_series()
            )
            for row in hits["row"].unique():
                text, useful = passages["text"][row], passages["useful"][row]
                holds[row] |= any(hit.concept == "words" or useful >= ON_TOPIC for hit in self._named(text, name))
        return pl.Series(holds)


class KeywordTagger(Tagger):
    """EQUAL's Table 10: a keyword is a group, whatever it means there. The paper marks no leads, so those are ours."""

    def mentions(self, text: str, groups: Collection[str]) -> list[Mention]:
        return table10.mentions(text)

    def _holds(self, passages: pl.DataFrame, name: str) -> pl.Series:
        return passages["text"].str.contains(table10.pattern(table10.GROUPS[name]))


def load_tagger(groups: str | PathLike[str] | None = None, reader: Reader | None = None) -> Tagger:
    """The reader's groups; "table10" for EQUAL's keywords; or a file of the user's groups."""
    reader = Reader() if reader is None else reader
    if groups is None or groups == "table10":
        return (Tagger if groups is None else KeywordTagger)(read_groups(), reader)
    return Tagger(read_groups(groups), reader, read_groups())
