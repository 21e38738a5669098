"""The named fires and storms in a stream, and which of the names mean the same one."""

import re
from collections import Counter
from difflib import get_close_matches
from typing import NamedTuple

import polars as pl

from crisisbrief.claims.hazards import EDGE, regions
from crisisbrief.tagging.places.names import is_ordinary

STORM = r"hurricane|typhoon|tropical storm|superstorm|cyclone|hurac[aá]n|tif[oó]n|bagyong"
MENTION = (
    rf"(?:the )?[A-Z][a-z]+(?:[A-Z][a-z]+)? (?:[Ww]ildf|[Ff])ire{EDGE}(?: [A-Za-z]+)?|#[A-Za-z]+(?i:fire){EDGE}"
    rf"|(?i:{STORM}) ['\"‘“#]?[A-Z][a-z]+{EDGE}|#(?i:hurricane|typhoon)[A-Za-z]+"
)
FIRE_NAME = re.compile(r"(?P<sure>the |#)?(?P<name>\w+?) ?(?:wild)?fire(?: (?P<next>\w+))?")
STORM_NAME = re.compile(rf"#?(?:{STORM})\W*(?P<name>\w+)")
AGENCY = re.compile(r"dep|auth|chief|capt|dist|stat|resc|prot|marsh|serv|spokes|cent|safe|weather|season|batt|div")
# Words that stand where a name would. Other ordinary words give themselves away by their endings or by lower case.
NOT_NAMES = frozenset(
    "the this that another one each every any our your their his her its and but for from with after before when while "
    "new big huge large small major second third latest current wild brush bush forest grass house home structure "
    "vegetation spot back cease gun bon open cal calif socal norcal county city state local area north south east west "
    "northern southern red fast fierce extreme severe monster deadliest largest worst battle fight stop see watch live "
    "update map video photo what why how where who center centre season force relief aid help damage death toll path "
    "track alert prep party day news victims hits kills survivors response recovery aftermath category cat strength "
    "preparedness evacuation shelter safety forecast advisory statement conditions emergency disaster hunter hunters "
    "has was will may could now near over into info tips supplies problems warnings watches winds cali warning "
    "monday tuesday wednesday thursday friday saturday sunday".split()
)
ORDINARY = re.compile(r"\w{3}(?:ing|ed|ly|ive|ous|ful|tion|ic)$")
GLOSS = rf"\W{{0,3}}(?:\(|[^.]{{0,20}}\b(?:known|called|named?|aka|locally)\b[^.]{{0,16}})\W*(?:(?:{STORM})\W*)?"


def in_full(words: list[str], *, storm: bool) -> str:
    """A pattern for the storms or fires of these names, hashtags included."""
    either = f"(?:{'|'.join(words)})"
    return f"(?:{STORM})[ #'\"‘“]{{0,2}}{either}{EDGE}" if storm else f"{either} ?(?:wild)?fire{EDGE}"


class Name(NamedTuple):
    word: str  # in lower case, without "fire" or "hurricane"; of a fire's words, the last
    storm: bool
    mentions: int

    @property
    def pattern(self) -> str:
        return in_full([self.word], storm=self.storm)


class Sample:
    """A few thousand passages, from which to learn how the stream uses its words."""

    SIZE = 4000

    def __init__(self, texts: pl.Series) -> None:
        self.texts = texts.gather_every(len(texts) // self.SIZE + 1).rename("text")
        self.lower = self.texts.str.to_lowercase()
        self._matches: dict[str, pl.Series] = {}
        self.words = self.texts.str.extract_all(r"[A-Za-zÀ-ÿ]+")
        counts = self.words.explode().drop_nulls().value_counts().sort("text")
        self.uses: Counter[str] = Counter(dict(counts.iter_rows()))

    def has(self, pattern: str) -> pl.Series:
        if pattern not in self._matches:
            self._matches[pattern] = self.lower.str.contains(pattern)
        return self._matches[pattern]

    def count(self, pattern: str) -> int:
        return int(self.has(pattern).sum())

    def is_proper(self, word: str) -> bool:
        """Whether the stream treats the word as a name."""
        word = word.lower()
        return word not in NOT_NAMES and self.uses[word] <= self.uses[word.title()] / 3

    def proper_words(self, rows: pl.Series) -> Counter[str]:
        """In how many of the marked passages each capitalised name stands."""
        counts = self.words.filter(rows).list.unique().explode().drop_nulls().value_counts().sort("text")
        capitalised = counts.filter(pl.col("text").str.contains(r"^\p{Lu}\p{Ll}{2}"))
        return Counter({word.lower(): count for word, count in capitalised.iter_rows() if self.is_proper(word)})


def _name(mention: str, count: int, sample: Sample) -> tuple[str, bool] | None:
    storm = STORM_NAME.fullmatch(mention)
    match = storm or FIRE_NAME.fullmatch(mention)
    if not match or len(word := match["name"]) < 3 or word in NOT_NAMES:
        return None
    if storm and is_ordinary(word) and word.endswith("s"):  # a headline's verb
        return None
    if storm and count > max(2, sample.uses[word] / 2):
        return word, True
    if not storm and AGENCY.match(match["next"] or ""):
        return None
    if not storm and match["sure"]:
        return (
            None
            if word.endswith(("county", "wild", "cal", "brush", "structure", "house", "vegetation", "grass"))
            else (word, False)
        )
    return (word, bool(storm)) if sample.is_proper(word) and not ORDINARY.search(word) else None


def find_names(texts: pl.Series, sample: Sample) -> list[Name]:
    """The commonest first."""
    mentions = texts.str.extract_all(MENTION).explode().drop_nulls().str.to_lowercase()
    counts: Counter[tuple[str, bool]] = Counter()
    for mention, count in mentions.rename("text").value_counts().sort("count", "text").tail(1000).iter_rows():
        if name := _name(mention, count, sample):
            counts[name] += count
    places = {spelling for region in regions() for spelling in (region.replace(" ", ""), region.split()[-1])}
    names = [Name(word, storm, count) for (word, storm), count in counts.items() if word not in places]
    return sorted(names, key=lambda name: (-name.mentions, name.word))


def bare(name: Name, sample: Sample) -> pl.Series:
    """The passages that use the word without "fire" or "hurricane"."""
    return sample.has(rf"{EDGE}{name.word}{EDGE}") & ~sample.has(name.pattern)


def same_storm(own: Name, other: Name, sample: Sample) -> bool:
    """Whether posts give one as the other's local name: "Bopha (Pablo)", or the Philippine "#PabloPH"."""
    both = sample.lower.filter(sample.has(own.word) & sample.has(other.word))
    either = f"(?:{own.word}|{other.word})"
    gloss = re.compile(rf"{either}(?:ph)?{GLOSS}{either}")
    glossed = sum(bool(gloss.search(text)) for text in both.head(100))
    return glossed > len(both) / 50 or sample.count(f"{other.word}ph{EDGE}") > sample.count(own.word) / 10


def misspelt(own: Name, other: Name) -> bool:
    """Whether the other name is this one shortened, lengthened or mistyped."""
    short, long = sorted((own.word, other.word), key=len)
    return long.startswith(short) or long.endswith(short) or bool(get_close_matches(own.word, [other.word], 1, 0.85))


def burns_at(own: Name, other: Name, sample: Sample, rivals: pl.Series) -> bool:
    """Whether the other name is a place beside this fire. `rivals` marks the passages that name any other fire."""
    here, place = sample.has(own.pattern), bare(other, sample)
    beside = (place & here & ~rivals).sum() > (place & rivals & ~here).sum()
    return bool(beside and place.sum() >= sample.count(other.pattern))


def same_fire(own: Name, other: Name, sample: Sample) -> bool:
    """Whether this fire was named for its place, and the other name is what posts call the fire there."""
    place, named = bare(own, sample), sample.has(other.pattern)
    together = (named & (place | sample.has(own.pattern))).sum()
    is_its_tag = named.sum() > 3 * place.sum() and together > place.sum() / 5
    return bool(place.sum() > sample.count(own.pattern) and (is_its_tag or (named & place).sum() > named.sum() / 5))
