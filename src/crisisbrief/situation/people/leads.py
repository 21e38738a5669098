"""Life-safety leads: merged, most urgent first, and carried forward while nothing says that they are over."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from heapq import nlargest
from typing import NamedTuple

import polars as pl

from crisisbrief.records import Lead
from crisisbrief.situation.people.identity import (
    ADDRESS_AS_WRITTEN,
    Identity,
    certainly_same,
    conflict,
    continues,
    identities,
    ordinary_words,
    retold,
    same,
    with_item,
)
from crisisbrief.situation.people.voices import counts
from crisisbrief.situation.scene import Scene
from crisisbrief.tagging.features import cue_phrases
from crisisbrief.tagging.lexicon import plain
from crisisbrief.tagging.needs import says_safe
from crisisbrief.tagging.tagger import DOUBT
from crisisbrief.tagging.vocabulary import lexicon_of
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
# Where few passages call for help, most vague calls are appeals and offers. Where many do, most are real.
COMMON, FIRM = 0.03, 0.75
UNPROMPTED = 1.2  # log-odds added when asking whether a call is on topic, since one seldom names the disaster
MOST_CARRIED = 50  # a period lists all of its own leads, and this many of earlier ones
MOST_CARRIED_LAST = 250  # the latest period is the one that people read
MOST_PLACED = 100  # leads in a period whose places are looked up
COMPARED = 8  # latest leads with a word in common that a post is compared with
SAFE_WORDS = r"(?i-u)safe|rescued|alive|freed|reunited|(?:been|was|were) evacuated|made it out|salvo|rescatad|aparec"
ADDRESSED = re.compile(ADDRESS_AS_WRITTEN)


class Call(NamedTuple):
    """A passage that calls for help, or one that says help has come."""

    period: int
    text: str
    told: str  # the text, with a neighbouring sentence if that holds the address
    sources: list[str]
    time: datetime | None
    first: datetime | None
    cut: bool
    groups: list[str]
    author: str | None
    urgency: float
    need: str
    identity: Identity

    @property
    def weight(self) -> float:
        return SEVERITY[self.need] * self.urgency

    @property
    def as_quotation(self) -> tuple[bool, bool, float]:
        """How well it stands for its case: first by an address, then by being whole, grave and naming someone."""
        return bool(self.identity.addresses), not self.cut, round(self.weight + 0.2 * bool(self.identity.names), 1)

    @property
    def vague(self) -> bool:
        """Whether it has only the words that appeals use too, gives no address, and the tagger doubts it."""
        return self.need in ("rescue", "food or water", "help") and self.urgency < FIRM and not self.identity.addresses

    @property
    def is_search(self) -> bool:
        """Whether it is news of a missing person, which outlets retell in many wordings."""
        return self.need == "missing" and self.identity.is_news

    def follows(self, other: "Call") -> bool:
        """Whether one person wrote both, about the same street or building."""
        return bool(self.author and self.author == other.author and self.identity.spots & other.identity.spots)


@dataclass
class Case:
    """All that has been said of the same people."""

    calls: list[Call]
    all_clear: Call | None = None  # a later post that seems to say that they are safe
    closed: bool = False  # that post surely means them
    story: Identity | None = None  # all that the news has said of the search
    changed: int = 0  # the last period in which anything was said

    @property
    def urgency(self) -> float:
        """Of its surest call, raised where responders know where to go or the people are vulnerable."""
        best = max(call.weight for call in self.calls)
        located = any(call.identity.addresses or call.identity.spots for call in self.calls)
        vulnerable = any(call.groups for call in self.calls)
        return round(best * (0.7 + 0.2 * located + 0.1 * vulnerable) * (0.1 if self.all_clear else 1), 3)


def _with_address(scene: Scene, urgent: pl.DataFrame) -> list[str]:
    """Each text, joined to the sentence after or before it in a long post if only that one gives an address."""
    quoted = urgent.select("text", id=pl.col("sources").list.first())
    long = scene.posts.join(quoted, on="id", how="semi").filter(pl.col("text").str.len_bytes() > 2 * LIMIT)
    parts = {id: sentences(body) for id, body in long.select("id", clean(pl.col("text"))).iter_rows()}
    own = set(quoted["text"])

    def told(text: str, around: Sequence[str]) -> str:
        if text not in around or ADDRESSED.search(text):
            return text
        at = around.index(text)
        for other in (at + 1, at - 1):
            if 0 <= other < len(around) and around[other] not in own and ADDRESSED.search(around[other]):
                return " ".join(around[min(at, other) : max(at, other) + 1])
        return text

    return [told(text, parts.get(id, ())) for text, id in quoted.iter_rows()]


def _calls(scene: Scene, passages: pl.DataFrame, told: Sequence[str], ordinary: pl.Series) -> list[Call]:
    table = passages.with_columns(told=pl.Series(told, dtype=pl.String), id=pl.col("sources").list.first())
    authors = scene.posts.select("id", "author")
    table = table.join(authors, on="id", how="left", maintain_order="left").with_row_index("row")
    plains = table.select(plain(wording(pl.col("text")))).to_series()
    hits = cue_phrases(table["text"], plains, lexicon_of("danger:", "except:"))
    kind = pl.col("kind").str.strip_prefix("danger:").cast(pl.Enum(list(SEVERITY)), strict=False)
    table = table.join(hits.group_by("row").agg(need=kind.min()), on="row", how="left", maintain_order="left")
    need = pl.col("need").cast(pl.String).fill_null("in danger")  # a call without a cue phrase
    is_medical = need.is_in(["help", "in danger"]) & pl.col("groups").list.contains("medical")
    rows = (
        table.with_columns(need=pl.when(is_medical).then(pl.lit("medical care")).otherwise(need))
        .select(Call._fields[:-1])
        .iter_rows()
    )
    return [
        Call._make([*row, identity]) for row, identity in zip(rows, identities(table["told"], ordinary), strict=True)
    ]


def _all_clears(scene: Scene, calls: Sequence[Call], ordinary: pl.Series) -> list[Call]:
    """Passages that say someone is safe, and name a person or place that a call does."""
    keys = {key for call in calls for key in call.identity.names | call.identity.spots | call.identity.addresses}
    if not keys:
        return []
    hopeful = scene.passages.filter(pl.col("text").str.contains(SAFE_WORDS), ~pl.col("urgent"), ~pl.col("foreign"))
    named = hopeful.filter(pl.col("text").str.to_lowercase().str.contains_any(sorted(keys))).drop_nulls("time")
    clear = named.filter(pl.Series([scene.recall(says_safe, text) for text in named["text"]], dtype=pl.Boolean))
    return _calls(scene, clear, clear["text"].to_list(), ordinary)


class Cases:
    """The cases so far, found again by their addresses, names and rarest words."""

    def __init__(self, calls: Sequence[Call]) -> None:
        self.all: list[Case] = []
        self._frequency = Counter(word for call in calls for word in call.identity.words)
        self._index: dict[str, list[int]] = defaultdict(list)
        self._stories: set[int] = set()

    def _near(self, keys: Sequence[str]) -> Iterator[int]:
        yield from dict.fromkeys(at for key in keys for at in self._index.get(key, [])[-COMPARED:])

    def add(self, call: Call) -> None:
        known = call.identity
        shared = sorted((self._frequency[word], word) for word in known.words if self._frequency[word] > 1)
        marks = sorted(known.addresses | known.names | known.spots | known.phones)
        news = [f"news of {call.need}"] * known.is_news
        keys = [call.text, f"post {call.sources[0]}", *marks, *(word for _, word in shared[:4]), *news]
        near: Iterable[int] = self._near(keys)
        if call.is_search:  # the stories most told come first
            near = [*nlargest(COMPARED, self._stories, key=lambda at: (len(self.all[at].calls), -at)), *near]
        at = next((at for at in near if self._belongs(call, self.all[at])), len(self.all))
        if at == len(self.all):
            self.all.append(Case([]))
        case = self.all[at]
        if call.text not in {earlier.text for earlier in case.calls}:  # a new call, not a repost, reopens the case
            case.all_clear, case.closed = None, False
        case.calls.append(call)
        if call.is_search:
            self._stories.add(at)
            case.story = with_item(case.story or known, known)
        case.changed = call.period
        for key in keys:
            if at not in self._index[key][-COMPARED:]:
                self._index[key].append(at)

    def clear(self, news: Call) -> None:
        known = news.identity
        for case in (self.all[at] for at in self._near(sorted(known.addresses | known.names | known.spots))):
            if not case.closed and not any(conflict(known, call.identity) for call in case.calls):
                case.all_clear, case.changed = news, news.period
                case.closed = any(news.follows(call) or certainly_same(known, call.identity) for call in case.calls)

    @staticmethod
    def _belongs(call: Call, case: Case) -> bool:
        story = case.story if call.is_search else None
        if story and continues(call.identity, story):
            return True
        alike = certainly_same if story else same  # headlines about different people differ in a word or two
        linked = any(
            call.text == other.text
            or call.sources[0] == other.sources[0]  # sentences of one post
            or call.follows(other)
            or alike(call.identity, other.identity)
            or (call.need == other.need == "trapped" and retold(call.identity, other.identity))
            for other in case.calls[:COMPARED]
        )
        return linked and not any(conflict(call.identity, other.identity) for other in case.calls)


def _quotation(text: str) -> str:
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


def _lead(scene: Scene, case: Case, period: int, placed: bool) -> Lead:
    quoted = max(case.calls, key=lambda call: call.as_quotation)
    cited = [quoted, *filter(None, [case.all_clear]), *case.calls]
    first_heard = {call.text: call.period for call in reversed(case.calls)}
    need = min((call.need for call in case.calls if call.urgency >= quoted.urgency), key=list(SEVERITY).index)
    return Lead(
        text=scene.recall(_quotation, quoted.told),
        sources=tuple(dict.fromkeys(source for call in cited for source in call.sources)),
        time=min((call.first for call in case.calls if call.first), default=None),
        places=scene.atlas.places(quoted.told) if placed else (),
        carried=period not in first_heard.values(),
        need=f"{need}, possibly resolved" if case.all_clear else need,
        urgency=case.urgency,
        groups=tuple(name for name in scene.tagger.names if any(name in call.groups for call in case.calls)),
    )


def _notices(not_carried: int, doubted: int) -> Iterator[str]:
    if not_carried:
        yield f"Open life-safety leads listed under earlier periods only: {not_carried:,}."
    if doubted:
        yield f"Vague or doubtful calls for help not listed as leads: {doubted:,}. `crisisbrief tag` marks them."


def leads(scene: Scene) -> Iterator[tuple[tuple[Lead, ...], set[str], tuple[str, ...]]]:
    """For each period: its leads, the texts of the passages that they stand for, and notices."""
    confidence = scene.tagger.confidence("urgent")
    # Telling incidents apart by name is too rough to silence a plain call for help.
    urgent = scene.passages.filter("urgent").with_columns(foreign=pl.col("foreign") & (confidence < DOUBT))
    urgent = urgent.filter(counts(confidence + UNPROMPTED))
    if urgent.is_empty():
        yield from (((), set(), ()) for _ in scene.spans)
        return
    ordinary = ordinary_words(scene.passages["text"])
    calls = _calls(scene, urgent, _with_address(scene, urgent), ordinary)
    doubted: Counter[int] = Counter()
    if len(calls) < COMMON * len(scene.passages):
        doubted.update(call.period for call in calls if call.vague)
        calls = [call for call in calls if not call.vague]
    events = [(call, False) for call in calls] + [(news, True) for news in _all_clears(scene, calls, ordinary)]
    events.sort(key=lambda event: (event[0].period, event[0].time, event[1], event[0].text))
    cases = Cases(calls)
    for period in range(len(scene.spans)):
        for call, is_clear in events:
            if call.period == period:
                (cases.clear if is_clear else cases.add)(call)
        ranked = sorted(cases.all, key=lambda case: -case.urgency)
        standing = [case for case in ranked if case.changed < period and not case.closed]
        kept = {id(case) for case in standing[: MOST_CARRIED_LAST if period == len(scene.spans) - 1 else MOST_CARRIED]}
        listed = [case for case in ranked if case.changed == period or id(case) in kept]
        yield (
            tuple(_lead(scene, case, period, rank < MOST_PLACED) for rank, case in enumerate(listed)),
            {call.text for case in listed for call in case.calls},
            tuple(_notices(len(standing) - len(kept), doubted[period])),
        )
