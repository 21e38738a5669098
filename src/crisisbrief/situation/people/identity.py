"""Whether two posts speak of the same people. In doubt they do not: a lead told twice is safer than one hidden."""

from typing import NamedTuple

import polars as pl

from crisisbrief.tagging.features import PHONE, STREET
from crisisbrief.tagging.lexicon import plain
from crisisbrief.tagging.vocabulary import cues
from crisisbrief.text import wording

BUILDING = "hospital|school|hotel|church|clinic|apartments|tower|factory|library|mall|university|college"
# Matched in plain text. A street may be named or numbered, and its number may follow it, as in "calle Sol 12".
ADDRESS = (
    rf" [0-9]{{1,5}}[a-z]? (?:[a-z0-9]+ ){{1,3}}?(?:{STREET}) "
    r"| (?:rue|ruelle|calle|avenida|impasse|delmas) (?:[a-z]+ ){0,2}[0-9]{1,4} "
    r"| (?:apt|apartment|unit|flat|room|blk|block|lot|purok) [0-9]{1,4}[a-z]? "
)
ADDRESS_AS_WRITTEN = rf"(?i)\b\d{{1,5}}[a-z]?,? (?:[\w.]+ ){{1,3}}?(?:{STREET})\b|\b(?:rue|calle|avenida|blk|block) \w"
CAPITALISED = r"[A-Z][a-zà-ÿ]+(?: [A-Z][a-zà-ÿ]+)+"
SPOT = rf"(?:[A-Z][A-Za-z]+ ){{1,2}}(?i-u:{STREET}|crossing|{BUILDING})(?-u:\b)"
# These begin the names of places and bodies, not of people.
NOT_A_NAME = (
    rf"(?:^| )(?:{STREET}|{BUILDING}|city|county|village|town|park|creek|river|lake|island|beach|ridge|hills?|valley"
    r"|san|santa|sta|sto|los|las|puerto|port|new|north|south|east|west|red|coast|national|hurricane|typhoon|fire|storm"
    r"|please|pls|help|need|needs|missing|rescue|police|sheriff|news|the|my|we|in|of|and|for|subd|brgy|homes)(?: |$)"
)
SAME_WORDS = 0.55  # share of both texts' words, for one to be a copy of the other
RETOLD = 0.4  # share of the shorter text's words
FEWEST_SHARED = 4  # words; many people write "we need food and water"
SAMPLE = 4_000  # passages that show which words are ordinary


class Identity(NamedTuple):
    addresses: frozenset[str]
    phones: frozenset[str]
    names: frozenset[str]  # of people, as far as capitals show
    spots: frozenset[str]  # streets and buildings
    proper: frozenset[str]  # capitalised words that are not ordinary ones
    numbers: frozenset[str]
    words: frozenset[str]
    personal: bool  # a plea in someone's own voice, not a news item


def ordinary_words(texts: pl.Series) -> pl.Series:
    """Words that tell no one apart, even in capitals: those seen in lower case, and the incident's own names."""
    sample = texts.gather_every(len(texts) // SAMPLE + 1)
    counted = sample.str.extract_all(r"[A-Za-z]{3,}").explode().drop_nulls().rename("word").value_counts()
    word = pl.col("word").str.to_lowercase()
    usual = (word == pl.col("word")) | (pl.col("count") > max(20, len(sample) / 20))
    return counted.filter(usual).select(word.unique()).to_series()


def identities(texts: pl.Series, ordinary: pl.Series) -> list[Identity]:
    text, flat, item = pl.col("text"), pl.col("plain"), pl.element()
    lower = item.str.to_lowercase()
    word, usual = lower.str.strip_chars(), pl.lit(ordinary).implode()
    is_phrase = lower.str.extract(r"^(\S+)").is_in(usual) & lower.str.extract(r"(\S+)$").is_in(usual)
    own_voice = [f" {phrase} " for name in ("kin", "self", "plea") for phrase in cues()[f"context:{name}"]]
    table = texts.to_frame("text").with_columns(plain=plain(wording(text)))
    columns = table.select(
        addresses=flat.str.extract_all(ADDRESS).list.eval(item.str.replace(f"(?:{STREET}) $", "").str.strip_chars()),
        phones=text.str.extract_all(PHONE).list.eval(item.str.replace_all(r"[^0-9]", "")),
        names=text.str.extract_all(CAPITALISED).list.eval(lower.filter(~lower.str.contains(NOT_A_NAME) & ~is_phrase)),
        spots=text.str.extract_all(SPOT).list.eval(lower.str.extract(r"(\S+ \S+)$")),
        proper=text.str.extract_all(r" [A-Z][a-zà-ÿ]{2,}").list.eval(word.filter(~word.is_in(usual))),
        numbers=flat.str.extract_all(r"[0-9]+"),
        words=flat.str.split(" ").list.eval(item.filter(item.str.len_bytes() > 3).str.head(6)),
        personal=flat.str.contains_any(own_voice),
    )
    return [Identity._make([*map(frozenset, row[:-1]), row[-1]]) for row in columns.iter_rows()]


def _each_has_own(first: frozenset[str], second: frozenset[str]) -> bool:
    return not (first <= second or second <= first)


def conflict(first: Identity, second: Identity) -> bool:
    """Whether the two cannot be one lead: they give different addresses, streets or people."""
    if first.addresses and second.addresses:
        return _each_has_own(first.addresses, second.addresses)
    mine, theirs = ({word for name in known.names for word in name.split()} for known in (first, second))
    apart = [(mine, theirs), (first.spots, second.spots)]
    return any(one and other and one.isdisjoint(other) for one, other in apart)


def certainly_same(first: Identity, second: Identity) -> bool:
    """By a street address or a person's name."""
    shared = any(address[0].isdigit() or address.count(" ") > 1 for address in first.addresses & second.addresses)
    return (shared or bool(first.names & second.names)) and not conflict(first, second)


def same(first: Identity, second: Identity) -> bool:
    if conflict(first, second):
        return False
    if certainly_same(first, second):
        return True
    if any(spot.partition(" ")[2] in BUILDING.split("|") for spot in first.spots & second.spots):
        return True
    if _each_has_own(first.numbers, second.numbers):
        return False
    shared = len(first.words & second.words)
    if first.phones & second.phones:
        return bool(first.proper & second.proper) and shared >= FEWEST_SHARED
    copied = shared >= FEWEST_SHARED and shared >= SAME_WORDS * len(first.words | second.words)
    return copied and not _each_has_own(first.proper, second.proper)


def retold(first: Identity, second: Identity) -> bool:
    """Whether two news items, neither with an address or a number to call, tell the same story."""
    if any(known.personal or known.addresses or known.phones for known in (first, second)):
        return False
    alike = len(first.words & second.words) >= RETOLD * min(len(first.words), len(second.words))
    return alike and not _each_has_own(first.proper, second.proper)
