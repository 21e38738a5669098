"""The two stages that tag every passage: a sparse model reads them all, and the encoder the doubtful ones."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from os import PathLike

import numpy as np
import polars as pl

from crisisbrief.models.embedder import Embedder
from crisisbrief.models.logistic import sigmoid
from crisisbrief.tables import Array
from crisisbrief.tagging import language, table10, weights
from crisisbrief.tagging.calls import CallReader, combined
from crisisbrief.tagging.features import PRESUMING, cue_lexicon, features
from crisisbrief.tagging.lexicon import Hit, Lexicon, plain
from crisisbrief.tagging.mention import Mention
from crisisbrief.tagging.vocabulary import URGENT, Group, lexicon_of, read_groups
from crisisbrief.text import wording

CERTAIN = 30.0  # log-odds that nothing can overturn
DOUBT = 2.5  # the encoder almost never overturns a group's first-stage log-odds further from zero than this
FAINTEST_CALL = -3.5  # the first-stage log-odds from which it rereads a call, however sure
PRESUMED = 3.0  # log-odds that a presuming rule gives at least; a sure encoder can still overturn them
CALLS_TURNS = 16  # for each group's one: a missed call costs most, and the encoder changes few groups
SMALL = 1_000  # passages; in an input up to this size the encoder reads every doubtful one


def encoder_budget(passages: int) -> int:
    return 2 * passages if passages <= SMALL else 240 + passages // 160


def _most_doubtful(odds: Array, texts: pl.Series, readable: Array) -> pl.DataFrame:
    """The `row`, `column`, `text` and `call` of the odds to reread. Labels take turns, so none is crowded out."""
    in_doubt = np.column_stack([np.abs(odds[:, :-1]) < DOUBT, odds[:, -1] > FAINTEST_CALL])
    rows, columns = np.nonzero(in_doubt & readable[:, None])
    doubtful = pl.DataFrame(
        {"row": rows, "column": columns, "text": texts.gather(rows), "margin": np.abs(odds[rows, columns])}
    ).with_columns(call=pl.col("column") == odds.shape[1] - 1)
    queue = doubtful.unique(["text", "column"]).sort("margin", "text", "column")
    turn = pl.int_range(pl.len()).over("column") // pl.when("call").then(CALLS_TURNS).otherwise(1)
    readings = queue.sort(turn, maintain_order=True).select("text", "call").unique(maintain_order=True)
    return doubtful.join(readings.head(encoder_budget(len(texts))), on=["text", "call"], how="semi")


def _outside(hit: Hit, others: Collection[Hit]) -> bool:
    return not any(other.start <= hit.start and hit.end <= other.end and other is not hit for other in others)


class Tagger:
    """Marks the groups that a text says something about, whether it is a life-safety lead, and its language."""

    def __init__(self, groups: Mapping[str, Group]) -> None:
        self.groups = dict(groups)
        self.names = tuple(groups)
        self._labels = (*groups, URGENT)
        self._read_calls = CallReader()

    @cached_property
    def _lexicon(self) -> Lexicon:
        return cue_lexicon(self.groups)

    def screen(self, texts: pl.Series, wordings: pl.Series | None = None) -> pl.DataFrame:
        """The first stage: each text's `language`, and its log-`odds` for each group and for being a call for help."""
        if texts.is_empty():
            return pl.DataFrame(schema={"language": pl.String, "odds": pl.Array(pl.Float32, len(self._labels))})
        words = wording(pl.lit(texts)) if wordings is None else pl.lit(wordings)
        plains = pl.select(plain(words)).to_series()
        return pl.DataFrame({"language": language.detect(texts), "odds": self._first_odds(texts, plains)})

    def confirm(self, passages: pl.DataFrame, embed: Embedder) -> pl.DataFrame:
        """Screened passages, in the same order, with `groups`, `urgent` and `urgency`, and their final `odds`."""
        odds = passages["odds"].to_numpy().copy()
        doubtful = _most_doubtful(odds, passages["text"], (passages["language"] == "en").to_numpy())
        if len(groups := doubtful.filter(~pl.col("call"))):
            cells = groups["row"].to_numpy(), groups["column"].to_numpy()
            labels = [self.names[column] for column in groups["column"]]
            odds[cells] = weights.second_scores(labels, odds[cells], embed(groups["text"].to_list()))
        if len(calls := doubtful.filter("call")):
            rows = calls["row"].to_numpy()
            odds[rows, -1] = combined(odds[rows, -1], self._read_calls(calls["text"]))
        return passages.with_columns(
            odds=odds,
            groups=self._named(odds[:, :-1] > 0),
            urgent=odds[:, -1] > 0,
            urgency=sigmoid(odds[:, -1]),
        )

    def confidence(self, label: str) -> pl.Expr:
        """The log-odds that a confirmed passage is about a group, or is "urgent"."""
        return pl.col("odds").arr.get(self._labels.index(label))

    def tag(self, texts: Sequence[str], embed: Embedder) -> list[tuple[str, ...]]:
        """The groups of each text, through both stages."""
        column = pl.Series("text", texts, dtype=pl.String)
        return [tuple(names) for names in self.confirm(self.screen(column).with_columns(column), embed)["groups"]]

    def mentions(self, text: str, groups: Collection[str] | None = None) -> list[Mention]:
        """Where the text names a resource or one of `groups`, its own tags (by default the first stage's)."""
        if groups is None:
            groups = self._named(self.screen(pl.Series([text]))["odds"].to_numpy()[:, :-1] > 0)[0].to_list()
        resources = lexicon_of("resource:").find(text)
        found = [Mention(hit.start, hit.end, "resource", hit.name) for hit in resources if _outside(hit, resources)]
        hits = self._lexicon.find(text) if groups else []
        for name in groups:
            exceptions = [hit for hit in hits if hit.concept == f"except:{name}"]
            for tier in ("words", "hints"):
                named = [hit for hit in hits if hit.concept == f"{tier}:{name}" and _outside(hit, exceptions)]
                found += [Mention(hit.start, hit.end, "group", name) for hit in named if _outside(hit, named)]
                if named:
                    break
        return sorted(found)

    def _first_odds(self, texts: pl.Series, plains: pl.Series) -> Array:
        found = features(texts, plains, weights.distress(plains), self._lexicon)
        scores = weights.first_scores(found)
        columns = scores["label"].cast(pl.Enum(self._labels)).to_physical()
        odds = np.full((len(texts), len(self._labels)), -CERTAIN, dtype=np.float32)
        odds[scores["row"].to_numpy(), columns.to_numpy()] = scores["score"].to_numpy()
        for rule, is_call in PRESUMING.items():
            rows = found.filter(feature=rule)["row"].to_numpy()
            odds[rows, -1] = odds[rows, -1].clip(min=PRESUMED) if is_call else odds[rows, -1].clip(max=-PRESUMED)
        return odds

    def _named(self, holds: Array) -> pl.Series:
        """For each row, the names of the groups that hold."""
        rows, columns = np.nonzero(holds)
        names = pl.DataFrame({"row": rows, "groups": pl.Series(self.names).gather(columns)}).group_by("row").all()
        every = pl.DataFrame({"row": np.arange(len(holds))}).join(names, on="row", how="left", maintain_order="left")
        return every["groups"].fill_null([])


class KeywordTagger(Tagger):
    """EQUAL's Table 10: a keyword is a group, whatever it means there. The paper marks no leads, so those are ours."""

    def mentions(self, text: str, groups: Collection[str] | None = None) -> list[Mention]:
        return table10.mentions(text)

    def _first_odds(self, texts: pl.Series, plains: pl.Series) -> Array:
        odds = super()._first_odds(texts, plains)
        for column, name in enumerate(self.names):
            odds[:, column] = np.where(texts.str.contains(table10.pattern(table10.GROUPS[name])), CERTAIN, -CERTAIN)
        return odds


def load_tagger(groups: str | PathLike[str] | None = None) -> Tagger:
    """The trained tagger; "table10" for EQUAL's keywords; or a file of the user's groups."""
    if groups == "table10":
        return KeywordTagger(read_groups())
    return Tagger(read_groups() if groups is None else read_groups(groups))
