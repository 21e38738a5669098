"""Whether two posts speak of the same people. In doubt they do not: a lead told twice is safer than one hidden."""

from typing import NamedTuple

import polars as pl

from crisisbrief.tagging.lexicon import plain
from crisisbrief.tagging.vocabulary import cues
from crisisbrief.text import wording

STREET = "st|street|rd|road|ave|avenue|dr|drive|ln|lane|ct|court|way|blvd|place|pl|close|circle|loop|trail|crossing"
BUILDING = "hospital|school|hotel|church|clinic|apartments|tower|factory|library|mall|university|college"
# Matched in plain text. A street may be named or numbered, and its number may follow it, as in "calle Sol 12".
ADDRESS = (
    rf" [0-9]{{1,5}}[a-z]? (?:[a-z0-9]+ ){{1,3}}?(?:{STREET}) "
    r"| (?:rue|ruelle|calle|avenida|impasse|delmas) (?:[a-z]+ ){0,2}[0-9]{1,4} "
    r"| (?:apt|apartment|unit|flat|room|blk|block|lot|purok) [0-9]{1,4}[a-z]? "
)
ADDRESS_AS_WRITTEN = rf"(?i)\b\d{{1,5}}[a-z]?,? (?:[\w.]+ ){{1,3}}?(?:{STREET})\b|\b(?:rue|calle|avenida|blk|block) \w"
PHONE = r"[0-9]{3}[ .\-]?[0-9]{3,4}[ .\-]?[0-9]{4}"
CAPITALISED = r"[A-Z][a-zà-ÿ]+(?: [A-Z][a-zà-ÿ]+)+"
SPOT = rf"(?:[A-Z][A-Za-z]+ ){{1,2}}(?i-u:{STREET}|{BUILDING})(?-u:\b)"
# These begin the names of places and bodies, not of people.
NOT_A_NAME = (
    rf"(?:^| )(?:{STREET}|{BUILDING}|city|county|village|town|park|creek|river|lake|island|beach|ridge|hills?|valley"
    r"|san|santa|sta|sto|los|las|puerto|port|new|north|south|east|west|red|coast|national|hurricane|typhoon|fire|storm"
    r"|please|pls|help|need|needs|missing|rescue|police|sheriff|news|the|my|we|in|of|and|for|subd|brgy|homes)(?: |$)"
)
SAME_WORDS, RETOLD = 0.75, 0.5  # share of the shorter text's words


class Identity(NamedTuple):
    addresses: frozenset[str]
    phones: frozenset[str]
    names: frozenset[str]  # of people, as far as capitals show
    spots: frozenset[str]  # streets and buildings
    proper: frozenset[str]  # capitalised words
    numbers: frozenset[str]
    words: frozenset[str]
    personal: bool  # a plea in someone's own voice, not a news item


def identities(texts: pl.Series) -> list[Identity]:
    text, flat, item = pl.col("text"), pl.col("plain"), pl.element()
    lower = item.str.to_lowercase()
    own_voice = [f" {phrase} " for name in ("kin", "self", "plea") for phrase in cues()[f"context:{name}"]]
    table = texts.to_frame("text").with_columns(plain=plain(wording(text)))
    columns = table.select(
        addresses=flat.str.extract_all(ADDRESS).list.eval(item.str.replace(f"(?:{STREET}) $", "").str.strip_chars()),
        phones=text.str.extract_all(PHONE).list.eval(item.str.replace_all(r"[^0-9]", "")),
        names=text.str.extract_all(CAPITALISED).list.eval(lower.filter(~lower.str.contains(NOT_A_NAME))),
        spots=text.str.extract_all(SPOT).list.eval(lower.str.extract(r"(\S+ \S+)$")),
        proper=text.str.extract_all(r" [A-Z][a-zà-ÿ]{2,}").list.eval(lower.str.strip_chars()),
        numbers=flat.str.extract_all(r"[0-9]+"),
        words=flat.str.split(" ").list.eval(item.filter(item.str.len_bytes() > 3)),
        personal=flat.str.contains_any(own_voice),
    )
    return [Identity._make([*map(frozenset, row[:-1]), row[-1]]) for row in columns.iter_rows()]


def _each_has_own(first: frozenset[str], second: frozenset[str]) -> bool:
    return not (first <= second or second <= first)


def conflict(first: Identity, second: Identity) -> bool:
    """Whether the two cannot be one lead: they give different addresses, streets or people."""
    if first.addresses and second.addresses:
        return _each_has_own(first.addresses, second.addresses)
    apart = [(first.names, second.names), (first.spots, second.spots)]
    return any(mine and theirs and not mine & theirs for mine, theirs in apart)


def certainly_same(first: Identity, second: Identity) -> bool:
    """By a street address or a person's name."""
    shared = any(address[0].isdigit() or address.count(" ") > 1 for address in first.addresses & second.addresses)
    return (shared or bool(first.names & second.names)) and not conflict(first, second)


def same(first: Identity, second: Identity) -> bool:
    if conflict(first, second):
        return False
    if certainly_same(first, second):
        return True
    overlap = len(first.words & second.words) / max(min(len(first.words), len(second.words)), 4)
    if any(spot.partition(" ")[2] in BUILDING.split("|") for spot in first.spots & second.spots):
        return True
    if _each_has_own(first.numbers, second.numbers):
        return False
    if first.phones & second.phones or not (first.personal or second.personal):
        return overlap >= RETOLD and bool(first.proper & second.proper or not first.proper | second.proper)
    return overlap >= SAME_WORDS and not _each_has_own(first.proper, second.proper)
