"""Whether two posts speak of the same people. In doubt they do not: a lead told twice is safer than one hidden."""

from typing import NamedTuple

import polars as pl

from crisisbrief.situation.people.persons import BUILDING, names_in, usual_spellings
from crisisbrief.situation.people.voices import STEM
from crisisbrief.tagging.features import PHONE, STREET
from crisisbrief.tagging.lexicon import plain
from crisisbrief.tagging.vocabulary import cues
from crisisbrief.text import wording

# Matched in plain text. A street may be named or numbered, and its number may follow it, as in "calle Sol 12".
ADDRESS = (
    rf" [0-9]{{1,5}}[a-z]? (?:[a-z0-9]+ ){{1,3}}?(?:{STREET}) "
    r"| (?:rue|ruelle|calle|avenida|impasse) (?:[a-z]+ ){0,2}[0-9]{1,4} "
    r"| (?:apt|apartment|unit|flat|room|blk|block|lot|purok) [0-9]{1,4}[a-z]? "
)
ADDRESS_AS_WRITTEN = rf"(?i)\b\d{{1,5}}[a-z]?,? (?:[\w.]+ ){{1,3}}?(?:{STREET})\b|\b(?:rue|calle|avenida|blk|block) \w"
SPOT = rf"(?:[A-Z][A-Za-z]+ ){{1,2}}(?i-u:{STREET}|crossing|{BUILDING})(?-u:\b)"
# A word that stands where a place or a person would.
TELLING = (
    r"(?-u:\b)(?i-u:in|at|near|from|off|on|for|find|seen|old) (?:the )?[A-Z][A-Za-zà-ÿ]+"
    r"|[A-Z][A-Za-zà-ÿ]+(?:,? \(?[0-9]{1,2}[,)]| (?:is|was|has|went|remains) )"
)
AGE = r"(?i-u)\b[0-9]{1,2}[ \-]?(?:years?|yrs?)[ \-]old|[a-z], [0-9]{1,2},"
WHO = {
    "man": "man|guardsman|fisherman|father|husband|brother|grandfather|uncle",
    "woman": "woman|lady|mother|wife|sister|grandmother|aunt",
    "boy": "boy|son|nephew",
    "girl": "girl|daughter|niece",
    "child": "child|baby|toddler|teen|teenager",
    "several": "men|women|boys|girls|children|couple|family|people|crew|workers|hikers|fishermen",
    "another": "another|second",
}
OPENING = 8  # words in which a text says whom it is about
VOICE = 80  # characters in which a plea shows as one; after them come remarks on a headline
SAME_WORDS = 0.55  # share of both texts' words, for one to be a copy of the other
RETOLD = 0.4  # share of the shorter text's words
CONTINUED = 0.15  # share of a news item's words that its story already has
FEWEST_SHARED = 4  # words; many people write "we need food and water"
SYMPATHY = "please (?:pray|share|rt|retweet) |my (?:thoughts|prayers|heart) |(?:his|her) family "
PLEADING = ("please", "pls", "plz", "im", "me", "my")  # a plea has these, and so has a bystander's SYMPATHY
SAMPLE = 4_000  # passages that show which words are ordinary


class Identity(NamedTuple):
    names: frozenset[str]  # of people
    addresses: frozenset[str]
    phones: frozenset[str]
    spots: frozenset[str]  # streets and buildings
    proper: frozenset[str]  # capitalised words that are not ordinary ones
    numbers: frozenset[str]
    words: frozenset[str]  # stems
    telling: frozenset[str]  # stems of rare words that stand where a person or place would
    ages: frozenset[str]
    who: frozenset[str]  # the kind of person that it opens with or gives an age for, as in WHO
    personal: bool  # a plea in someone's own voice

    @property
    def is_news(self) -> bool:
        return not (self.personal or self.addresses or self.phones)

    @property
    def marks(self) -> list[str]:
        """What a responder could go by."""
        return sorted(self.addresses | self.names | self.spots | self.phones)


def ordinary_words(texts: pl.Series) -> frozenset[str]:
    """Words that tell no one apart, even in capitals: those seen in lower case, and the incident's own names."""
    sample = texts.gather_every(len(texts) // SAMPLE + 1)
    counted = sample.str.extract_all(r"[A-Za-z]{2,}").explode().drop_nulls().rename("word").value_counts()
    word = pl.col("word").str.to_lowercase()
    usual = (word == pl.col("word")) | (pl.col("count") > max(20, len(sample) / 5))
    return frozenset(counted.filter(usual).select(word).to_series())


def identities(texts: pl.Series, ordinary: frozenset[str]) -> list[Identity]:
    text, flat, item = pl.col("text"), pl.col("plain"), pl.element()
    lower = item.str.to_lowercase()
    word, usual = lower.str.strip_chars(), pl.lit(pl.Series(list(ordinary), dtype=pl.String)).implode()
    kin, own_voice = (
        [f" {phrase} " for phrase in each] for each in (cues()["context:kin"], (*cues()["context:self"], *PLEADING))
    )
    unmoved = flat.str.replace_all(SYMPATHY, "")
    placed = text.str.extract_all(TELLING).list.eval(
        item.str.extract(r"([A-Z][A-Za-zà-ÿ]+)[^A-Z]*$").str.to_lowercase()
    )
    rare = item.filter(~item.is_in(usual) & ~item.str.ends_with("day") & (item.str.len_bytes() > 2))
    aged = flat.str.extract(r" (?:years?|yrs?) old (\w+)")
    opening = flat.str.split(" ").list.head(OPENING).list.concat(aged)
    kinds = {noun: kind for kind, nouns in WHO.items() for noun in nouns.split("|")}
    table = texts.to_frame("text").with_columns(plain=plain(wording(text)))
    columns = table.select(
        addresses=flat.str.extract_all(ADDRESS).list.eval(item.str.replace(f"(?:{STREET}) $", "").str.strip_chars()),
        phones=text.str.extract_all(PHONE).list.eval(item.str.replace_all(r"[^0-9]", "")),
        spots=text.str.extract_all(SPOT).list.eval(lower.str.extract(r"(\S+ \S+)$")),
        proper=text.str.extract_all(r" [A-Z][a-zà-ÿ]{2,}").list.eval(word.filter(~word.is_in(usual))),
        numbers=flat.str.extract_all(r"[0-9]+"),
        words=flat.str.split(" ").list.eval(item.filter(item.str.len_bytes() > 3).str.head(STEM)),
        telling=placed.list.eval(rare.str.head(STEM)),
        ages=text.str.extract_all(AGE).list.eval(item.str.extract(r"([0-9]+)")),
        who=opening.list.eval(item.replace_strict(kinds, default=None).drop_nulls().head(1)),
        personal=unmoved.str.contains_any(kin) | unmoved.str.head(VOICE).str.contains_any(own_voice),
    )
    named = [list(names_in(each, ordinary)) for each in texts]
    spelt = usual_spellings(name for names in named for name in names)
    return [
        Identity._make([frozenset(spelt.get(name, name) for name in names), *map(frozenset, row[:-1]), row[-1]])
        for names, row in zip(named, columns.iter_rows(), strict=True)
    ]


def _each_has_own(first: frozenset[str], second: frozenset[str]) -> bool:
    return not (first <= second or second <= first)


def _apart(first: frozenset[str], second: frozenset[str]) -> bool:
    return bool(first and second and first.isdisjoint(second))


def conflict(first: Identity, second: Identity) -> bool:
    """Whether the two cannot be one lead: they give different addresses, streets or people."""
    if first.addresses and second.addresses:
        return _each_has_own(first.addresses, second.addresses)
    return _apart(first.names, second.names) or _apart(first.spots, second.spots)


def same_address(first: Identity, second: Identity) -> bool:
    """A street address, not only a flat's number."""
    return any(address[0].isdigit() or address.count(" ") > 1 for address in first.addresses & second.addresses)


def certainly_same(first: Identity, second: Identity) -> bool:
    return (same_address(first, second) or bool(first.names & second.names)) and not conflict(first, second)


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
    alike = len(first.words & second.words) >= RETOLD * min(len(first.words), len(second.words))
    return first.is_news and second.is_news and alike and not _each_has_own(first.proper, second.proper)


def continues(item: Identity, story: Identity) -> bool:
    """Whether a news item shares words with a story so far, and brings no person or place of its own.

    Where only one of them has a name, the same age or kind of person must tie them.
    """
    if item.names and story.names:
        return not item.names.isdisjoint(story.names)
    if _apart(item.who, story.who) or _apart(item.ages, story.ages):
        return False
    may_be_another = item.names or (story.names and (item.who or item.ages))
    if may_be_another and not (item.who & story.who or item.ages & story.ages):
        return False
    named = {word[:STEM] for name in item.names for word in name.split()}
    return len(item.words & story.words) >= CONTINUED * len(item.words) and item.telling - named <= story.words


def with_item(story: Identity, item: Identity) -> Identity:
    """Its name, age and kind of person stay as first told, so that it cannot drift to someone else."""
    first_told = {field: getattr(story, field) or getattr(item, field) for field in ("names", "ages", "who")}
    return story._replace(words=story.words | item.words | item.telling, **first_told)
