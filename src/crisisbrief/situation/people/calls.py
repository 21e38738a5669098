"""The passages that call for help, and those that say how a call ended."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import polars as pl

from crisisbrief.records.people import Outcome
from crisisbrief.situation.people.identity import ADDRESS_AS_WRITTEN, Identity, identities, ordinary_words, same_address
from crisisbrief.situation.people.voices import counts
from crisisbrief.situation.scene import Scene
from crisisbrief.tagging.features import cue_phrases
from crisisbrief.tagging.lexicon import plain
from crisisbrief.tagging.needs import outcomes
from crisisbrief.tagging.tagger import DOUBT
from crisisbrief.tagging.vocabulary import cues, lexicon_of
from crisisbrief.text import LIMIT, clean, quote, sentences, wording

# How soon each kind of need costs a life, by its name in cues.toml. A call with several gets the one listed first.
SEVERITY = {
    "trapped": 1.0,
    "medical care": 1.0,
    "missing": 0.75,
    "rescue": 0.9,
    "food or water": 0.65,
    "in danger": 0.8,
    "help": 0.6,
}
SPECIFIC = ("trapped", "medical care", "missing")  # needs whose words appeals and chatter seldom use
UNPROMPTED = 1.2  # log-odds added when asking whether a call is on topic, since one seldom names the disaster
TITLE = 80  # characters; a long post's first sentence that is no longer says what the rest is about
ADDRESSED = re.compile(ADDRESS_AS_WRITTEN)
MISSING_SINCE = r"(?i-u)missing since [\w ,.]{0,16}\b((?:19|20)[0-9]{2})\b"
ENDING = (  # a quick sieve for the phrases that `outcomes` looks for
    r"(?i-u)safe|rescued|alive|freed|reunited|located|(?:been|was|were) evacuated|made it out|\bbody|remains|dead"
    r"|deceased|died|survive|salvo|rescatad|aparec|cuerpo|sin vida|ad[oa] muert"
)


class Call(NamedTuple):
    """A passage that calls for help, or with an `outcome`, one that says how a call ended."""

    period: int
    text: str
    told: str  # the text, with the sentence of its post that says where or who
    sources: list[str]
    time: datetime | None
    first: datetime | None
    cut: bool
    groups: list[str]
    author: str | None
    useful: float
    urgency: float
    need: str
    outright: bool  # it says in so many words that someone is trapped, cannot move or is sought
    outcome: Outcome | None
    identity: Identity

    @property
    def weight(self) -> float:
        return SEVERITY[self.need] * self.urgency

    @property
    def as_quotation(self) -> tuple[float, ...]:
        """How well it stands for its case: by giving an address, naming someone, and being whole, grave and factual."""
        return (
            bool(self.identity.addresses),
            bool(self.identity.names),
            not self.cut,
            round(self.weight, 1),
            self.useful,
        )

    def is_below(self, confidence: float) -> bool:
        """Whether it rests on the tagger's word alone, and the tagger is less sure than this."""
        addressed = self.identity.addresses and self.need != "in danger"
        return not (self.need in SPECIFIC or self.outright or addressed or self.urgency >= confidence)

    @property
    def is_search(self) -> bool:
        """Whether it is news of a missing person, which outlets retell in many wordings."""
        return self.need == "missing" and self.identity.is_news

    def follows(self, other: "Call") -> bool:
        """Whether one person wrote both, about the same street or building."""
        return bool(self.author and self.author == other.author and self.identity.spots & other.identity.spots)

    def settles(self, call: "Call") -> bool:
        """Whether this outcome surely means the call's people. A name in a call for rescue may be only its contact."""
        said, asked = self.identity, call.identity
        by_name = call.need == "missing" and bool(asked.names) and asked.names <= said.names
        # One death at an address says nothing of the others there.
        by_place = self.outcome == "reported safe" and (self.follows(call) or same_address(said, asked))
        return by_name or by_place


def _in_context(text: str, around: Sequence[str], calling: set[str]) -> str:
    """A sentence of a long post, with the one beside it if only that gives an address, or else with the title."""
    if text not in around or ADDRESSED.search(text):
        return text
    at = around.index(text)
    for other in (at + 1, at - 1):
        if 0 <= other < len(around) and around[other] not in calling and ADDRESSED.search(around[other]):
            return " ".join(around[min(at, other) : max(at, other) + 1])
    return f"{around[0]} {'… ' * (at > 1)}{text}" if at and len(around[0]) <= TITLE else text


def _told(scene: Scene, passages: pl.DataFrame) -> pl.Series:
    long = scene.posts.join(passages, on="id", how="semi").filter(pl.col("text").str.len_bytes() > 2 * LIMIT)
    parts = {id: sentences(body) for id, body in long.select("id", clean(pl.col("text"))).iter_rows()}
    calling = set(passages["text"])
    return pl.Series([_in_context(text, parts.get(id, ()), calling) for text, id in passages["text", "id"].iter_rows()])


def _with_need(passages: pl.DataFrame) -> pl.DataFrame:
    hits = cue_phrases(passages["text"], passages["plain"], lexicon_of("danger:", "except:"))
    kind = pl.col("kind").str.strip_prefix("danger:").cast(pl.Enum(list(SEVERITY)))
    gravest = hits.filter(pl.col("kind") != "except").group_by("row").agg(need=kind.min())
    need = pl.col("need").cast(pl.String).fill_null("in danger")  # a call without a cue phrase
    is_medical = need.is_in(["help", "in danger"]) & pl.col("groups").list.contains("medical")
    table = passages.with_row_index("row").join(gravest, on="row", how="left", maintain_order="left")
    return table.with_columns(need=pl.when(is_medical).then(pl.lit("medical care")).otherwise(need))


def _described(scene: Scene, passages: pl.DataFrame) -> pl.DataFrame:
    table = passages.with_columns(id=pl.col("sources").list.first(), plain=plain(wording(pl.col("text"))))
    table = table.join(scene.posts.select("id", "author"), on="id", how="left", maintain_order="left")
    outright = pl.col("plain").str.contains_any([f" {phrase} " for phrase in cues()["context:caught"]])
    return _with_need(table).with_columns(outright=outright, outcome=outcomes(table["plain"], table["text"]))


def _urgent(scene: Scene) -> pl.DataFrame:
    confidence = scene.tagger.confidence("urgent")
    # Telling incidents apart by name is too rough to silence a plain call for help.
    urgent = scene.passages.filter("urgent").with_columns(foreign=pl.col("foreign") & (confidence < DOUBT))
    since = pl.col("text").str.extract(MISSING_SINCE).cast(pl.Int32)
    long_ago = since < (pl.col("time") - pl.duration(days=90)).dt.year()
    return urgent.filter(counts(confidence + UNPROMPTED), ~long_ago.fill_null(False))


def read_calls(scene: Scene) -> list[Call]:
    """The calls and the outcomes that may bear on them, in the order in which they were said."""
    urgent = _urgent(scene)
    if urgent.is_empty():
        return []
    endings = scene.passages.filter(~pl.col("urgent"), ~pl.col("foreign"), pl.col("time").is_not_null())
    endings = endings.filter(pl.col("text").str.contains(ENDING))
    table = pl.concat([_described(scene, urgent), _described(scene, endings).drop_nulls("outcome")])
    table = table.with_columns(told=_told(scene, table))
    known = identities(table["told"], ordinary_words(scene.passages["text"]))
    rows = zip(table.select(Call._fields[:-1]).iter_rows(), known, strict=True)
    calls = [Call._make([*row, identity]) for row, identity in rows]
    # A call that tells of a death or a rescue is still a call, unless it is the news that ends a search.
    calls[: len(urgent)] = [call if call.is_search else call._replace(outcome=None) for call in calls[: len(urgent)]]
    return sorted(calls, key=lambda call: (call.period, call.time, bool(call.outcome), call.text))


def quotation(text: str) -> str:
    """Within the limit, keeping the need and the address, in two parts if they lie far apart."""
    if len(text) <= LIMIT:
        return quote(text)
    danger = next((hit[:2] for hit in lexicon_of("danger:").find(text)), (0, 1))
    address = ADDRESSED.search(text)
    spans = sorted([danger, address.span()] if address else [danger])
    for around in (0, *(start for start, _ in spans)):
        whole = quote(text, around=around)
        if all(text[start:end] in whole for start, end in spans):
            return whole
    first, second = (quote(text, LIMIT // 2 - 1, around=start) for start, _ in (spans[0], spans[-1]))
    return f"{first} {second}".replace("… …", "…")
